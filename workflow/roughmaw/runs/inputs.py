"""Users' files as the inputs of rules."""

import os
import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from roughmaw.errors import InputError

_READ_WHOLE = 1_000_000  # bytes; Snakemake, too, judges a file of up to this size by its content
_END_BYTES = 4096  # the end of a compressed file holds a checksum of its content
_WILDCARD = re.compile(r"\{\s*[.\w]+\s*(,.*)?\}")


def check_inputs(paths: Iterable[str]) -> None:
    """Raise for a file that no rule could read. A missing one may be another rule's output."""
    for path in paths:
        if wildcard := _WILDCARD.search(path):
            raise InputError(
                f"{path}: Snakemake takes {wildcard[0]} in a path for a wildcard; "
                "rename it, or link to it under a name with no braces"
            )
        _refuse_pipe(path)


def check_labels(labels: str) -> None:
    """Raise for a pipe as `FILE` or `FILE:COLUMN`, which would pass for the name of a column."""
    _refuse_pipe(labels)
    _refuse_pipe(labels.rpartition(":")[0])


def stamp(paths: Iterable[str]) -> str:
    """A digest that changes when a file is replaced, and that is quick for files of any size.

    Snakemake notices only a newer date, but `mv`, `rsync` and `unzip` bring an older one.
    """
    digests = [sha256(_telling_bytes(Path(path))).digest() for path in paths]
    return sha256(b"".join(digests)).hexdigest()[:16]


def _refuse_pipe(path: str) -> None:
    try:
        mode = Path(path).stat().st_mode
    except OSError:
        return
    if not (S_ISREG(mode) or S_ISDIR(mode)):
        raise InputError(
            f"{path} is a pipe or a device, and the workflow reads an input more than once; "
            "save it to a file"
        )


def _telling_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            status = path.stat()
            if status.st_size <= _READ_WHOLE:
                return stream.read()
            start = stream.read(_END_BYTES)
            stream.seek(-_END_BYTES, os.SEEK_END)
            # Whole seconds, because archives and some file systems keep no more.
            return b"%d %d " % (status.st_size, status.st_mtime) + start + stream.read()
    except OSError:  # the job that reads it says why
        return b""
