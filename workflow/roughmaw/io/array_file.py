"""Named arrays and a JSON header in one checksummed file, which opens by memory mapping.

Layout: a magic line; the CRC-32 of all that follows and the header's length, as little-endian
uint32 and uint64; the header; then each array in C order, at a multiple of 64 bytes.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughmaw.errors import DamagedFileError
from roughmaw.io.files import PathLike, atomic_path

MAGIC = b"\x89roughmaw\r\n\x00"
_CHECKSUM, _LENGTH = struct.Struct("<I"), struct.Struct("<Q")
_CHECKED_FROM = len(MAGIC) + _CHECKSUM.size
_ALIGNMENT = 64


def is_array_file(path: PathLike) -> bool:
    """Whether the file starts as one does, allowing for damage to a few bytes."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as stream:
        start = stream.read(len(MAGIC))
    return 2 * sum(a == b for a, b in zip(start, MAGIC, strict=False)) > len(MAGIC) + 6


def save_arrays(path: PathLike, header: Mapping[str, Any], arrays: Mapping[str, NDArray]) -> None:
    layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    text = json.dumps({**header, "arrays": layout}).encode()
    with atomic_path(path) as draft, draft.open("wb") as out:
        out.write(MAGIC + _CHECKSUM.pack(0))
        checksum = 0
        contents = (np.ascontiguousarray(array).data for array in arrays.values())
        for piece in (memoryview(_LENGTH.pack(len(text)) + text), *contents):
            out.write(piece)
            padding = bytes(-out.tell() % _ALIGNMENT)
            out.write(padding)
            checksum = zlib.crc32(padding, zlib.crc32(piece, checksum))
        out.seek(len(MAGIC))
        out.write(_CHECKSUM.pack(checksum))


def load_arrays(path: PathLike) -> tuple[dict[str, Any], dict[str, NDArray]]:
    """The header, and read-only views of the arrays."""
    place = _CHECKED_FROM + _LENGTH.size
    with Path(path).open("rb") as stream:
        start = stream.read(place)
        if len(start) < place or not start.startswith(MAGIC):
            raise DamagedFileError(path)
        data = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    if _CHECKSUM.unpack_from(start, len(MAGIC))[0] != zlib.crc32(data[_CHECKED_FROM:]):
        raise DamagedFileError(path)
    (length,) = _LENGTH.unpack_from(start, _CHECKED_FROM)
    header = json.loads(bytes(data[place : place + length]))
    arrays = {}
    for name, dtype, shape in header.pop("arrays"):
        place += length + -(place + length) % _ALIGNMENT
        arrays[name] = np.frombuffer(data, dtype, int(np.prod(shape)), place).reshape(shape)
        length = arrays[name].nbytes
    return header, arrays
