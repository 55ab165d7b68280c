"""The indexes of references, in the user's cache folder.

An entry follows the content of its sources, wherever they are. A note for each set of source paths
spares reading them again, and names their latest entry; an entry that no note names is deleted.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, NamedTuple, Self

from numpy.typing import NDArray

from roughmaw.errors import InputError, logger
from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.io.cache import Cache, digest
from roughmaw.io.download import cache_folder
from roughmaw.io.files import PathLike, write_text

Contents = tuple[dict[str, Any], dict[str, NDArray]]  # a header and arrays, as in an array file

_COARSEST_CLOCK = 2  # seconds; a file that changed more lately may change again under one date


class _Built(NamedTuple):
    header: dict[str, Any]
    arrays: dict[str, NDArray]
    sources: list[str]  # as its warnings name them
    warnings: list[str]
    is_new: bool = False
    is_sound: bool = True  # not if a source changed while it was read

    def save(self, path: PathLike) -> None:
        origin = {"sources": self.sources, "warnings": self.warnings}
        with suppress(OSError, InputError):  # an unwritable cache only means that nothing is kept
            if self.is_sound:
                save_arrays(path, self.header | origin, self.arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        header, arrays = load_arrays(path)
        return cls(header, arrays, header.pop("sources"), header.pop("warnings"))


def cached_arrays(
    kind: str, sources: Sequence[PathLike], code: PathLike, build: Callable[[], Contents]
) -> Contents:
    """What `build` makes of the files `sources`, built only if the cache lacks it.

    `kind` names the format, as "index-2" does, and `code` is the module that builds it. The build's
    warnings are given each time.
    """
    paths = [Path(source).resolve() for source in sources]
    if not all(path.is_file() for path in paths):
        return build()  # which says what is wrong
    folder = cache_folder() / "built"
    cache = Cache(_Built, folder, ".bin", code)
    note_path = folder / f"{kind}-{digest(list(map(str, paths)))}.json"
    earlier, dates = _read_note(note_path), _dates(paths)
    note = _describe(paths, earlier)
    entry = cache.entry(kind, note["contents"])
    note["entry"] = entry.name
    if note != earlier:
        with suppress(OSError, InputError):
            write_text(json.dumps(note), note_path)  # before its entry, which is thus never unnamed
            cache.keep_only(lambda: _named_entries(folder))

    def make() -> _Built:
        with _recorded_warnings() as records:
            header, arrays = build()
        names, warnings = list(map(str, sources)), [record.getMessage() for record in records]
        return _Built(header, arrays, names, warnings, is_new=True, is_sound=_dates(paths) == dates)

    built = cache.fetch(entry, make)
    for warning in () if built.is_new else built.warnings:
        for then, now in zip(built.sources, sources, strict=True):
            warning = warning.replace(then, str(now))
        logger.warning("%s", warning)
    return built.header, built.arrays


def _describe(paths: list[Path], earlier: dict[str, Any]) -> dict[str, Any]:
    """The files' digests, which are read anew unless their sizes and dates are as noted."""
    dates = _dates(paths)
    contents = earlier["contents"] if dates == earlier.get("dates") else list(map(_hash, paths))
    is_settled = all(time.time() - path.stat().st_ctime > _COARSEST_CLOCK for path in paths)
    return {"paths": list(map(str, paths)), "dates": is_settled and dates, "contents": contents}


def _dates(paths: list[Path]) -> list[list[int]]:
    """A program can set the time of modification back, but not that of the last change."""
    return [[s.st_size, s.st_ino, s.st_mtime_ns, s.st_ctime_ns] for s in map(Path.stat, paths)]


def _hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _read_note(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        note = json.loads(path.read_bytes())
        if isinstance(note, dict) and note.keys() == {"paths", "dates", "contents", "entry"}:
            return note
    return {}


def _named_entries(folder: Path) -> Iterator[Path]:
    """Notes whose sources are gone are removed on the way."""
    for path in folder.glob("*.json"):
        note = _read_note(path)
        if note and all(Path(source).exists() for source in note["paths"]):
            yield folder / note["entry"]
        else:
            path.unlink(missing_ok=True)


@contextmanager
def _recorded_warnings() -> Iterator[list[logging.LogRecord]]:
    recorder = BufferingHandler(capacity=1000)
    recorder.setLevel(logging.WARNING)
    records = recorder.buffer
    logger.addHandler(recorder)
    try:
        yield records
    finally:
        logger.removeHandler(recorder)
