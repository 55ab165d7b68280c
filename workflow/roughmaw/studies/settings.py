"""A study's settings in one form, however they were typed. The workflow reads this too."""

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from roughmaw.decisions import NONE
from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.sheets.read_files import sheet_among

_SHORTEST_LENGTH = 50  # bases; a shorter feature cannot be named
_NUMBER = re.compile(r"\d{1,9}")


class StudySettings(NamedTuple):
    """Each is described in `run_study`. What is None is inferred."""

    reads: Sequence[PathLike] = ()
    counts: PathLike | None = None
    primers: str | None = None
    length: tuple[int, ...] | None = None  # empty for no cut
    denoiser: str | None = None
    reference: PathLike = "rdp19"
    taxonomy: PathLike | None = None
    species: PathLike | None = None
    exclude: Sequence[str] = ()
    metadata: PathLike | None = None
    compare: str | None = None
    groups: str | None = None
    blanks: Sequence[tuple[str, str]] | None = None  # columns and values
    depth: int | None = None
    baseline: str | None = None

    @classmethod
    def of(cls, **typed: Any) -> Self:
        values = {name: value for name, value in typed.items() if value not in (None, "", [], ())}
        settings = cls(**{name: _READERS.get(name, _as_is)(v) for name, v in values.items()})
        for name in ("primers", "length", "denoiser") if settings.counts else ():
            if getattr(settings, name):
                raise InputError(f"the setting {name!r} is for reads, and a count table was given")
        return settings

    def sheet(self) -> PathLike | None:
        """The metadata. If none is given, a sample sheet's other columns serve."""
        return self.metadata or (None if self.counts else sheet_among(self.reads))


def _as_is(value: Any) -> Any:
    return value


def _several(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | int | os.PathLike) else list(value)


def _with_commas(value: Any) -> str:
    return ",".join(NONE if part is None else str(part) for part in _several(value))


def _length(value: Any) -> tuple[int, ...]:
    parts = [part.strip() for part in _with_commas(value).lower().split(",")]
    if parts == [NONE]:
        return ()
    lengths = tuple(int(part) for part in parts if _NUMBER.fullmatch(part))
    if len(lengths) != len(parts) or len(lengths) > 2:
        raise InputError(f"the length {value!r} should be N, or N,M for two mates, or {NONE}")
    if min(filter(None, lengths), default=0) < _SHORTEST_LENGTH:
        raise InputError(f"the length {value!r} should be at least {_SHORTEST_LENGTH} bases")
    return lengths


def _depth(value: Any) -> int:
    if not _NUMBER.fullmatch(str(value).strip()) or not int(value):
        raise InputError(f"the depth {value!r} should be a whole number of reads, such as 5000")
    return int(value)


def _blanks(value: Any) -> list[tuple[str, str]]:
    marks = []
    for text in map(str, _several(value)):
        column, _, cell = map(str.strip, text.partition("="))
        if column and cell:
            marks.append((column, cell))
        elif text.lower() != NONE:
            raise InputError(f"the blanks {text!r} should be COLUMN=VALUE, sample=NAME or {NONE}")
    return marks


_READERS = {
    "reads": _several,
    "exclude": _several,
    "primers": _with_commas,
    "length": _length,
    "denoiser": str.lower,
    "blanks": _blanks,
    "depth": _depth,
    "baseline": str,
}
