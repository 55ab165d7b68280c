"""A saved gene panel: arrays and JSON in one zip file, whose checksums reveal damage."""

import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, atomic_path
from roughmaw.panels.depth.scaling import Scaling
from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.depth.units import Units
from roughmaw.panels.files import MODEL_FILE
from roughmaw.panels.model import Panel

_FORMAT, _VERSION = "roughmaw gene panel", 2
_ARRAYS = ("training", "codes", "whitening", "depth_profile")
_UNSCALED = TrainingDepth([], np.empty(0, np.float32), 1, Scaling(Units(0, whole=True)))
# What format 1 left unsaid.
_FORMAT_1 = {"profile_mean": 1, "most_reads": None, **_UNSCALED.scaling.units._asdict()}
# What zipfile, json and NumPy raise for bytes that are not as they were written.
_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError, zlib.error)


class SavedPanel(NamedTuple):
    genes: list[str]
    classes: list[str]
    panel: Panel
    depth: TrainingDepth | None  # if the training table was scaled for depth

    def save(self, path: PathLike) -> None:
        panel, depth = self.panel, self.depth or _UNSCALED
        facts = {
            "format": _FORMAT,
            "version": _VERSION,
            "genes": self.genes,
            "classes": self.classes,
            "neighbours": panel.neighbours,
            "confidence": panel.confidence,
            "depth_genes": depth.genes,
            "profile_mean": depth.profile_mean,
            **depth.scaling.units._asdict(),
            "most_reads": depth.scaling.most_reads if depth.scaling.most_reads < np.inf else None,
        }
        arrays = panel.training, panel.codes, panel.whitening, depth.profile
        with atomic_path(path) as draft, ZipFile(draft, "w") as archive:
            # A bare ZipInfo has a fixed date, so the same model has the same bytes.
            archive.writestr(ZipInfo("model.json"), json.dumps(facts, indent=1))
            for name, array in zip(_ARRAYS, arrays, strict=True):
                with archive.open(ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, np.ascontiguousarray(array), allow_pickle=False)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """`path` is the model's file, or the folder that `roughmaw select` wrote."""
        file = Path(path, MODEL_FILE) if Path(path).is_dir() else Path(path)
        if not file.is_file():
            raise InputError(f"{path} holds no {MODEL_FILE}; make one with `roughmaw select`")
        with file.open("rb") as stream:
            try:
                return cls._read(ZipFile(stream), file)
            except InputError:
                raise
            except _DAMAGE as error:
                raise InputError(
                    f"{file} is damaged, or is no gene panel; run `roughmaw select` again"
                ) from error

    @classmethod
    def _read(cls, archive: ZipFile, file: Path) -> Self:
        if any(member.compress_type for member in archive.infolist()) or archive.testzip():
            raise ValueError("not as written")
        facts: dict[str, Any] = dict(json.loads(archive.read("model.json")))
        if facts.pop("format") != _FORMAT:
            raise ValueError("another kind of file")
        if facts.pop("version") > _VERSION:
            raise InputError(f"{file} was saved by a later release; upgrade roughmaw to use it")
        training, codes, whitening, profile = (
            np.lib.format.read_array(archive.open(f"{name}.npy")) for name in _ARRAYS
        )
        facts = _FORMAT_1 | facts
        genes, classes = facts["genes"], facts["classes"]
        panel = Panel(
            np.arange(len(genes)),
            training,
            codes,
            len(classes),
            whitening,
            facts["neighbours"],
            facts["confidence"],
        )
        units = Units(*(facts[name] for name in Units._fields))
        scaling = Scaling(units, facts["most_reads"] or np.inf)
        depth = TrainingDepth(facts["depth_genes"], profile, facts["profile_mean"], scaling)
        if not _fit_together(panel, depth):
            raise ValueError("its parts do not fit together")
        return cls(genes, classes, panel, depth if depth.genes else None)


def _fit_together(panel: Panel, depth: TrainingDepth) -> bool:
    genes = len(panel.genes)
    return bool(
        panel.training.shape == (len(panel.codes), genes)
        and panel.whitening.shape == (genes, genes)
        and np.array_equal(np.unique(panel.codes), np.arange(panel.class_count))
        and panel.neighbours >= 1
        and panel.confidence > 0
        and depth.profile.shape == (len(depth.genes),)
        and depth.profile_mean > 0
        and depth.scaling.units.log_base >= 0
        and depth.scaling.most_reads > 0
    )
