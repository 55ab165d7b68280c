"""A saved gene panel: arrays and JSON in one zip file, whose checksums reveal damage."""

import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, atomic_path
from roughmaw.panels.files import MODEL_FILE

_FORMAT, _VERSION = "roughmaw gene panel", 2
_ARRAYS = ("training", "codes", "whitening", "depth_profile")
# What zipfile, json and NumPy raise for bytes that are not as they were written.
_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError, zlib.error)


class SavedPanel(NamedTuple):
    genes: list[str]
    classes: list[str]
    neighbours: int
    confidence: float
    training: np.ndarray  # samples × `genes`
    codes: np.ndarray  # each training sample's place in `classes`
    whitening: np.ndarray
    depth_genes: list[str]  # all genes if the table was scaled for depth, and otherwise none
    depth_profile: np.ndarray  # their mean counts at the common depth
    # Format 1 lacks the rest, and these defaults give its predictions.
    profile_mean: float = 1  # the trimmed mean of `depth_profile`
    log_base: float = 0  # these four are the counts' `Units`
    divided: bool = False
    whole: bool = True
    added: float = 0
    most_reads: float | None = None  # to which deeper samples are thinned

    def save(self, path: PathLike) -> None:
        facts = {name: value for name, value in self._asdict().items() if name not in _ARRAYS}
        with atomic_path(path) as draft, ZipFile(draft, "w") as archive:
            text = json.dumps({"format": _FORMAT, "version": _VERSION, **facts}, indent=1)
            archive.writestr(ZipInfo("model.json"), text)  # a bare ZipInfo has a fixed date
            for name in _ARRAYS:
                with archive.open(ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, np.ascontiguousarray(getattr(self, name)), allow_pickle=False)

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
        facts |= {name: np.lib.format.read_array(archive.open(f"{name}.npy")) for name in _ARRAYS}
        model = cls(**facts)
        if not model._is_consistent():
            raise ValueError("its parts do not fit together")
        return model

    def _is_consistent(self) -> bool:
        genes = len(self.genes)
        return bool(
            self.training.shape == (len(self.codes), genes)
            and self.whitening.shape == (genes, genes)
            and self.depth_profile.shape == (len(self.depth_genes),)
            and np.array_equal(np.unique(self.codes), np.arange(len(self.classes)))
            and self.neighbours >= 1
            and self.confidence > 0
            and self.profile_mean > 0
            and self.log_base >= 0
            and (self.most_reads is None or self.most_reads > 0)
        )
