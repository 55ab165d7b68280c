"""A saved gene panel: arrays and JSON in one zip file, whose checksums reveal damage."""

import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, atomic_path
from roughmaw.panels.calibration import Calibration
from roughmaw.panels.depth.encoding import Encoding
from roughmaw.panels.depth.scaling import TRIMMED, Scaling
from roughmaw.panels.depth.training import TrainingDepth
from roughmaw.panels.files import MODEL_FILE
from roughmaw.panels.model import FuzzyRoughPanel, LinearPanel, Panel

_FORMAT, _VERSION = "roughmaw gene panel", 2
_UNSCALED = TrainingDepth([], np.empty(0, np.float32), 1, Scaling(Encoding(0, whole=True)))
# What zipfile, json and NumPy raise for bytes that are not as they were written.
_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError, zlib.error)


class References(NamedTuple):
    """Genes that say nothing of the class, and so show a new sample's level."""

    genes: list[str]
    training: np.ndarray  # samples × `genes`


class SavedPanel(NamedTuple):
    genes: list[str]
    classes: list[str]
    panel: Panel
    depth: TrainingDepth | None  # if the training table was scaled for depth
    references: References
    version: int = _VERSION

    @property
    def needed(self) -> list[str]:
        """The genes to read from a new table."""
        return self.depth.genes if self.depth else self.genes + self.references.genes

    @property
    def columns(self) -> np.ndarray:
        """The places in `needed` of the panel's genes, and then of the reference genes."""
        place_of = {gene: place for place, gene in enumerate(self.needed)}
        return np.array([place_of[gene] for gene in self.genes + self.references.genes], int)

    def save(self, path: PathLike) -> None:
        panel, depth = self.panel, self.depth or _UNSCALED
        facts = {
            "format": _FORMAT,
            "version": _VERSION,
            "genes": self.genes,
            "classes": self.classes,
            "neighbours": None,
            "confidence": panel.calibration.confidence,
            "offsets": panel.calibration.offsets.tolist(),
            "shares": panel.calibration.shares.tolist(),
            "reference_genes": self.references.genes,
            "depth_genes": depth.genes,
            "profile_mean": depth.profile_mean,
            **depth.scaling.encoding._asdict(),
            "most_reads": depth.scaling.most_reads if depth.scaling.most_reads < np.inf else None,
            "trimmed": depth.scaling.trimmed,
        }
        arrays = {
            "training": np.hstack([panel.training, self.references.training]),
            "codes": panel.codes,
            "depth_profile": depth.profile,
        }
        if isinstance(panel, FuzzyRoughPanel):
            facts["neighbours"], arrays["whitening"] = panel.neighbours, panel.whitening
        with atomic_path(path) as draft, ZipFile(draft, "w") as archive:
            # A bare ZipInfo has a fixed date, so the same model has the same bytes.
            archive.writestr(ZipInfo("model.json"), json.dumps(facts, indent=1))
            for name, array in arrays.items():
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
        if facts["version"] > _VERSION:
            raise InputError(f"{file} was saved by a later release; upgrade roughmaw to use it")

        def array(name: str) -> np.ndarray:
            return np.lib.format.read_array(archive.open(f"{name}.npy"))

        genes, classes = facts["genes"], facts["classes"]
        if facts["version"] == 1:
            facts |= _unsaid_in_format_1(len(classes))
        training, reference_values = np.hsplit(array("training"), [len(genes)])
        offsets, shares = (np.array(facts[name], float) for name in ("offsets", "shares"))
        calibration = Calibration(facts["confidence"], offsets, shares)
        parts = np.arange(len(genes)), training, array("codes"), calibration
        panel: Panel = (
            LinearPanel(*parts)
            if facts["neighbours"] is None
            else FuzzyRoughPanel(*parts, array("whitening"), facts["neighbours"])
        )
        encoding = Encoding(*(facts[name] for name in Encoding._fields))
        scaling = Scaling(encoding, facts["most_reads"] or np.inf, facts["trimmed"])
        profile = array("depth_profile")
        depth = TrainingDepth(facts["depth_genes"], profile, facts["profile_mean"], scaling)
        references = References(facts["reference_genes"], reference_values)
        saved = cls(
            genes, classes, panel, depth if depth.genes else None, references, facts["version"]
        )
        if not _fit_together(saved, depth):
            raise ValueError("its parts do not fit together")
        return saved


def _unsaid_in_format_1(class_count: int) -> dict[str, Any]:
    _, offsets, shares = Calibration.plain(class_count)
    depth = {"profile_mean": 1, "most_reads": None, "trimmed": TRIMMED}
    encoding = _UNSCALED.scaling.encoding._asdict()
    return {"offsets": offsets, "shares": shares, "reference_genes": [], **depth, **encoding}


def _fit_together(saved: SavedPanel, depth: TrainingDepth) -> bool:
    panel, genes, samples = saved.panel, len(saved.genes), len(saved.panel.codes)
    confidence, offsets, shares = panel.calibration
    if isinstance(panel, FuzzyRoughPanel) and (
        panel.whitening.shape != (genes, genes) or panel.neighbours < 1
    ):
        return False
    return bool(
        panel.training.shape == (samples, genes)
        and saved.references.training.shape == (samples, len(saved.columns) - genes)
        and np.array_equal(np.unique(panel.codes), np.arange(len(saved.classes)))
        and offsets.shape == shares.shape == (len(saved.classes),)
        and confidence > 0
        and depth.profile.shape == (len(depth.genes),)
        and depth.profile_mean > 0
        and depth.scaling.encoding.log_base >= 0
        and depth.scaling.most_reads > 0
    )
