"""A study's folder. Its files are known by their digests, as given features may look like any."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.outputs import check_output

_DIGESTS = ".written.json"


def check_folder(folder: Path, names: Iterable[str], inputs: Sequence[PathLike | None]) -> None:
    """Raise now if writing one of these files would fail, or lose one of the user's."""
    ours = _as_written(folder)
    for name in names:
        check_output(folder / name, ours.__contains__, inputs)


@contextmanager
def rewriting(folder: Path, names: Sequence[str]) -> Iterator[Drafts]:
    """Drafts for these files, which replace the whole of an earlier run's."""
    with Drafts() as drafts:
        record = drafts.of(folder / _DIGESTS)
        for earlier in _as_written(folder):
            drafts.of(earlier)
        yield drafts
        record.write_text(json.dumps({name: _digest(drafts.of(folder / name)) for name in names}))


def _as_written(folder: Path) -> set[Path]:
    record = folder / _DIGESTS
    digests = json.loads(record.read_text()) if record.is_file() else {}
    files = {folder / name: digest for name, digest in digests.items()}
    return {file for file, digest in files.items() if file.is_file() and _digest(file) == digest}


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
