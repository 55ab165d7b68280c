"""Array files that take long to build, kept in the cache folder.

An entry is named by the content of its sources and by the code that builds it. A note for each
set of source paths names their latest entry; an entry that no note names is deleted.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from roughmaw.errors import InputError, logger
from roughmaw.fingerprint import fingerprint
from roughmaw.io.array_file import DamagedFileError, load_arrays, save_arrays
from roughmaw.io.download import cache_folder
from roughmaw.io.files import PathLike, write_text

Contents = tuple[dict[str, Any], dict[str, NDArray]]  # a header and arrays, as in an array file

_COARSEST_CLOCK = 2  # seconds; a file that changed more lately may change again under one date


def cached_arrays(
    kind: str, sources: Sequence[PathLike], code: Sequence[Path], build: Callable[[], Contents]
) -> Contents:
    """What `build` makes of the files `sources`, built only if the cache lacks it.

    `kind` names the format, as "index-2" does. `code` is the module that builds it, whose imports
    count too, and any data of the package that it reads. The build's warnings are given each time.
    """
    paths = [Path(source).resolve() for source in sources]
    if not all(path.is_file() for path in paths):
        return build()  # which says what is wrong
    folder = cache_folder() / "built"
    note_path = folder / f"{kind}-{_digest(list(map(str, paths)))}.json"
    earlier = _read_note(note_path)
    note = _describe(paths, earlier)
    note["entry"] = f"{kind}-{_digest([note['contents'], fingerprint(code)])}.bin"
    if note != earlier:
        with suppress(OSError, InputError):  # an unwritable cache only means that nothing is kept
            write_text(json.dumps(note), note_path)
            _delete_stale(folder)

    with suppress(OSError, DamagedFileError):
        header, arrays = load_arrays(folder / note["entry"])
        names = header.pop("sources")
        for warning in header.pop("warnings"):
            for then, now in zip(names, sources, strict=True):
                warning = warning.replace(then, str(now))
            logger.warning("%s", warning)
        return header, arrays

    dates = _dates(paths)
    with _recorded_warnings() as records:
        header, arrays = build()
    origin = {"sources": list(map(str, sources)), "warnings": [r.getMessage() for r in records]}
    with suppress(OSError, InputError):
        if _dates(paths) == dates:
            save_arrays(folder / note["entry"], header | origin, arrays)
    return header, arrays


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


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def _read_note(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        note = json.loads(path.read_bytes())
        if isinstance(note, dict) and note.keys() == {"paths", "dates", "contents", "entry"}:
            return note
    return {}


def _delete_stale(folder: Path) -> None:
    """A note is written before its entry, so another process's new entry is never taken."""
    entries = set(folder.glob("*.bin"))
    for path in folder.glob("*.json"):
        note = _read_note(path)
        if note and all(Path(source).exists() for source in note["paths"]):
            entries.discard(folder / note["entry"])
        else:
            path.unlink(missing_ok=True)
    for entry in entries:
        entry.unlink(missing_ok=True)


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
