"""A digest of files that changes when one is replaced, and that is quick at any size."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.folder_files import files_under, may_hold_counts

_READ_WHOLE = 1_000_000  # bytes; Snakemake, too, judges a file of up to this size by its content
_END_BYTES = 4096  # the end of a compressed file holds a checksum of its content


def stamp(paths: Iterable[str | Path]) -> str:
    """Snakemake notices only a newer date, but `mv`, `rsync` and `unzip` bring an older one."""
    digests = [sha256(part).digest() for path in paths for part in _parts(Path(path))]
    return sha256(b"".join(digests)).hexdigest()[:16]


def _parts(path: Path) -> Iterator[bytes]:
    """In a folder the names count too, as they are the samples'."""
    if not path.is_dir():
        yield _telling_bytes(path)
        return
    with suppress(InputError):  # the job that reads it says why
        for file in filter(may_hold_counts, files_under(path)):
            yield bytes(file.relative_to(path))
            yield _telling_bytes(file)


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
