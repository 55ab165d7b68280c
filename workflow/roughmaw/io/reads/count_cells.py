"""From the cells of a count table to a sparse matrix."""

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from roughmaw.io.grid import tidy

if TYPE_CHECKING:
    from roughmaw.io.packed_cells import PackedCells

_NO_COUNT = {"", "na", "n/a", "#n/a", "nan", "null", "nd", "n.d.", "-", "."}
_COUNT = re.compile(r"\+?\d{1,15}([.,]0{1,2}|\.0{4,})?|\d(\.\d+)?[eE]\+?(0?\d|1[0-4])")
# 1.000 alone is left out: it may be one, or a thousand.
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:[,' ’]\d{3}){1,4})(?:\.0+)?|([1-9]\d{0,2}(?:\.\d{3}){2,4})")
_MOST_IN_32_BITS = 1 << 29  # with room to add up the rows that name one sequence in several ways


class SparseCounts:
    """A matrix built a row at a time. Nearly all of a large table is zeros, which take no room."""

    def __init__(self) -> None:
        self._counts, self._columns, self._ends = array("i"), array("i"), array("i", [0])

    def add_row(self, counts: NDArray[np.int64]) -> None:
        columns = np.flatnonzero(counts != 0)
        if self._counts.typecode == "i" and counts.max(initial=0) > _MOST_IN_32_BITS:
            self._counts = array("q", self._counts)
        self._columns.frombytes(columns.astype(np.int32).tobytes())
        self._counts.frombytes(counts[columns].astype(self._counts.typecode).tobytes())
        self._ends.append(len(self._counts))

    def matrix(self, width: int) -> csr_array:
        parts = tuple(map(np.asarray, (self._counts, self._columns, self._ends)))
        return csr_array(parts, (len(self._ends) - 1, width))


def plain_counts(cells: Sequence[str]) -> tuple[NDArray[np.int64], list[int]]:
    """A row's counts as far as they are quick to read, and the places left for `count_in`, as 0."""
    if isinstance(cells, list):
        return np.zeros(len(cells), np.int64), [i for i, cell in enumerate(cells) if cell != "0"]
    counts, unread = cast("PackedCells", cells).counts()
    return counts, unread.tolist()


@lru_cache(maxsize=1 << 16)
def count_in(cell: str) -> int | None:
    """0 for a mark of no value, and None for anything else that is no whole number."""
    cell = tidy(cell)
    if cell.lower() in _NO_COUNT:
        return 0
    if grouped := _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", grouped[1] or grouped[2]))
    if _COUNT.fullmatch(cell) and (value := float(cell.replace(",", "."))).is_integer():
        return int(value)
    return None
