"""Whether an output may be written: roughmaw replaces and deletes only what roughmaw wrote.

Its files are known by their content, which stays with them when a folder is copied or moved.
"""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryFile

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike

Recogniser = Callable[[Path], bool]

_HEAD_BYTES = 1 << 23  # enough for a header that names 100,000 sequences


def begins_like(pattern: bytes) -> Recogniser:
    """Knows a kind of file by a regular expression that matches its start."""

    def recognise(path: Path) -> bool:
        with path.open("rb") as stream:
            return bool(re.match(pattern, stream.read(_HEAD_BYTES), re.DOTALL))

    return recognise


def check_output(path: PathLike, is_ours: Recogniser, inputs: Iterable[PathLike | None]) -> None:
    """Raise now, before the work, if writing `path` would fail or lose something."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{path} is a folder; name a file for the output")
    if target.exists():
        if not target.is_file():
            raise InputError(f"{path} is a device or a pipe; name a file for the output")
        if is_among(target, inputs):
            raise InputError(f"{path} is also an input; choose another name for the output")
        if target.stat().st_size and not is_ours(target):
            raise InputError(
                f"{path} exists and is not an earlier result of this command, so it is kept; "
                "move it, or choose another name for the output"
            )
        if not os.access(target, os.W_OK):
            raise InputError(f"{path} is write-protected; choose another name for the output")
    folder = next(filter(Path.exists, target.resolve().parents))
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{path} cannot be written, as {folder}: {error.strerror}") from error


def is_among(path: Path, others: Iterable[PathLike | None]) -> bool:
    return any(Path(other).exists() and path.samefile(other) for other in filter(None, others))
