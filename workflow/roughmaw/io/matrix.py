"""Square distance matrices on disk, written and read a strip of rows at a time."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from roughmaw.compute.threads import spans
from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, atomic_path
from roughmaw.io.outputs import begins_like
from roughmaw.io.tsv import tsv_field

Strips = Iterable[NDArray[np.float64]]

_READ_CELLS = 1 << 22

# In each format, the first sequence's distance to itself is 0.
is_matrix = begins_like(
    rb"\x93NUMPY.{4}\{'descr': '<f8'[^\n]*\((\d+), \1\)[^\n]*\n\0{8}"
    rb"|id\t([^\t\n]+)[^\n]*\n\2\t0\.000000\s"
    rb"|\d+\n\S+ +0\.000000\s"
)


def check_matrix_path(path: PathLike) -> None:
    if Path(path).suffix not in (".npy", ".tsv", ".phy"):
        raise InputError(f"{path}: the name must end in .npy, .tsv or .phy")


def write_matrix(strips: Strips, ids: Sequence[str], path: PathLike) -> None:
    """Write NumPy's format, a table with a header, or relaxed PHYLIP, by the name's ending."""
    check_matrix_path(path)
    suffix = Path(path).suffix
    if suffix == ".npy":
        write_strips(strips, (len(ids), len(ids)), path)
        return
    from roughmaw.io.decimals import format_row

    if suffix == ".tsv":
        names = [tsv_field(name) for name in ids]
        header, separator = "\t".join(["id", *names]), ord("\t")
    else:
        names = [name.ljust(10) for name in ids]
        header, separator = str(len(ids)), ord(" ")
    rows = (row for strip in strips for row in strip)
    with atomic_path(path) as draft, draft.open("wb") as out:
        out.write(header.encode() + b"\n")
        for name, row in zip(names, rows, strict=True):
            out.writelines([name.encode(), format_row(row, separator), b"\n"])


def write_strips(strips: Strips, shape: tuple[int, int], path: PathLike) -> None:
    with atomic_path(path) as draft, draft.open("wb") as out:
        needed = 8 * shape[0] * shape[1]
        if shutil.disk_usage(draft).free < needed:
            raise InputError(f"{path} needs {needed / 1e9:.2f} GB, more than the disk has free")
        npy.write_array_header_1_0(out, {"descr": "<f8", "fortran_order": False, "shape": shape})
        for strip in strips:
            out.write(strip.astype("<f8", copy=False).data)


def read_strips(path: PathLike) -> Iterator[NDArray[np.float64]]:
    with Path(path).open("rb") as stream:
        rows, columns = _read_shape(stream)
        for start, stop in spans(0, rows, max(1, _READ_CELLS // columns)):
            yield np.fromfile(stream, "<f8", (stop - start) * columns).reshape(-1, columns)


def stack_shards(shards: Sequence[PathLike], path: PathLike) -> None:
    """Join files of consecutive rows into the square matrix."""
    size = np.load(shards[0], mmap_mode="r").shape[1]
    write_strips((strip for shard in shards for strip in read_strips(shard)), (size, size), path)


def _read_shape(stream: BinaryIO) -> tuple[int, ...]:
    npy.read_magic(stream)
    return npy.read_array_header_1_0(stream)[0]
