"""A study's folder. Its files are known by their digests, as given features may look like any."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from roughmaw.errors import InputError
from roughmaw.io.files import DRAFT_PREFIX, Drafts, PathLike
from roughmaw.io.outputs import check_output
from roughmaw.studies.files import INTERMEDIATE

_DIGESTS = ".written.json"


def check_folder(folder: Path, names: Iterable[str], inputs: Sequence[PathLike | None]) -> None:
    """Raise now if writing one of these files would fail, or lose one of the user's."""
    ours = _as_written(folder)
    for name in names:
        check_output(folder / name, ours.__contains__, inputs)


@contextmanager
def rewriting(folder: Path, names: Sequence[str], drafts: Drafts) -> Iterator[None]:
    """While `drafts` gets these files, which then replace the whole of an earlier run's."""
    with _alone_in(folder), drafts:
        for place in {folder / INTERMEDIATE, *((folder / name).parent for name in names)}:
            for killed_runs in place.glob(f"{DRAFT_PREFIX}*"):
                shutil.rmtree(killed_runs, ignore_errors=True)
        record = drafts.of(folder / _DIGESTS)
        yield
        record.write_text(json.dumps({name: _digest(drafts.of(folder / name)) for name in names}))
        for earlier in _as_written(folder):
            drafts.of(earlier)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """The system frees the lock however a run ends."""
    try:
        lock = FileLock(folder / INTERMEDIATE / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"another study is running in {folder}; wait for it, or choose another folder"
        ) from None
    with lock:
        yield


def _as_written(folder: Path) -> set[Path]:
    record = folder / _DIGESTS
    try:
        digests = dict(json.loads(record.read_bytes())) if record.is_file() else {}
        files = {folder / name: digest for name, digest in digests.items()}
    except (ValueError, TypeError):
        raise InputError(
            f"{record} is damaged, so the earlier results cannot be told from your own files; "
            "delete it and those results, or choose another folder"
        ) from None
    return {file for file, digest in files.items() if file.is_file() and _digest(file) == digest}


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
