"""Exact edit distances to similar genes, in which an IUPAC code matches the bases that it allows.

Ukkonen's search suits them, since its time grows with the square of the distance, which within a
species is small.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.words.iupac import ANY_BASE, Masks
from roughmaw.words.matching_runs import WINDOW, to_windows
from roughmaw.words.ukkonen import Fronts, after_edit, empty_fronts, follow_diagonals

NOT_COMPARED = -1

_BAND = 24  # an alignment may start this far off the diagonal of the first shared window
_PATIENCE = 24  # a shortlist is ranked, so after this many far references no near one is likely
_HASH_BITS = 14
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


class Alignments(NamedTuple):
    """A row for each reference."""

    edits: NDArray[np.int16]  # at each base of the read; `NOT_COMPARED` if either has none, or N
    deletions: NDArray[np.int64]  # how many of the edits are bases that the read lacks


def align_exactly(
    read: Masks, genes: Masks, offsets: NDArray[np.int64], shortlist: Sequence[int], limit: int
) -> Alignments:
    """Align the read to each listed gene. What overhangs at either end costs nothing.

    A gene that shares no 16 bases with the read, or is over `limit` edits away, is not compared.
    """
    rows = np.asarray(shortlist, np.int64)
    found = Alignments(
        np.full((len(rows), len(read)), NOT_COMPARED, np.int16), np.zeros(len(rows), np.int64)
    )
    fronts = empty_fronts(limit, _BAND)
    _align_all(read, genes, offsets, rows, fronts, np.zeros(1 << _HASH_BITS, np.int32), *found)
    return found


@borrowing_kernel
def _hash(window: np.uint64) -> np.uint64:
    return np.multiply(window, _SCRAMBLER) >> np.uint64(64 - _HASH_BITS)


@borrowing_kernel
def _trace_back(
    fronts: Fronts, edits: int, column: int, first: int, marks: NDArray[np.int16],
    read: Masks, gene: Masks,
) -> int:  # fmt: skip
    """Write the edits at each base to `marks`, and return the number of deletions."""
    stop, deletions, pending = fronts[edits, column], 0, 0
    for left in range(edits, -1, -1):
        start, step = max(0, -first - column), 0
        if left:
            last = fronts[left - 1]
            start = after_edit(last, np.uint64(column))
            step = 0 if start == last[column] + 1 else 1 if start == last[column + 1] + 1 else -1
        for i in range(start, stop):
            ours, theirs = read[np.uint64(i)], gene[np.uint64(i + first + column)]
            marks[np.uint64(i)] = NOT_COMPARED * ((ours == ANY_BASE) | (theirs == ANY_BASE))
        if pending and stop > start:  # deletions go to the base before them
            marks[stop - 1], pending = pending, 0
        if step < 0:
            deletions, pending, stop = deletions + 1, pending + 1, start
        elif left:
            marks[start - 1], pending, stop = pending + 1, 0, start - 1
        column += step
    if pending:
        marks[stop] = max(marks[stop], 0) + pending
    return deletions


@kernel
def _align_all(
    read: Masks, genes: Masks, offsets: NDArray[np.int64], shortlist: NDArray[np.int64],
    fronts: Fronts, places: NDArray[np.int32],
    marks: NDArray[np.int16], deletions: NDArray[np.int64],
) -> None:  # fmt: skip
    ours, last_near = to_windows(read), 0
    for i in range(len(read) - WINDOW, -1, -1):
        places[_hash(ours[i])] = i
    for row in range(len(shortlist)):
        if row > last_near + _PATIENCE:
            break
        gene = genes[offsets[shortlist[row]] : offsets[shortlist[row] + 1]]
        theirs = to_windows(gene)
        for j in range(len(gene) - WINDOW + 1):
            i = places[_hash(theirs[j])]
            if ours[i] == theirs[j]:
                first = j - i - fronts.shape[1] // 2
                lengths = len(read), len(gene)
                edits, column = follow_diagonals(ours, theirs, lengths, first, _BAND, fronts, False)
                if edits >= 0:
                    last_near = row
                    deletions[row] = _trace_back(
                        fronts, edits, column, first, marks[row], read, gene
                    )
                break
