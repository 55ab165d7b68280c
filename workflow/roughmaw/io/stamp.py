"""A digest of files that changes when one is replaced, and that is quick at any size."""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

_READ_WHOLE = 1_000_000  # bytes; Snakemake, too, judges a file of up to this size by its content
_END_BYTES = 4096  # the end of a compressed file holds a checksum of its content


def stamp(paths: Iterable[str | Path]) -> str:
    """Snakemake notices only a newer date, but `mv`, `rsync` and `unzip` bring an older one."""
    digests = [sha256(_telling_bytes(Path(path))).digest() for path in paths]
    return sha256(b"".join(digests)).hexdigest()[:16]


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
