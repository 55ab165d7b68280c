"""Exact edit distances to similar genes, in which an IUPAC code matches the bases that it allows.

A base is four bits, one for each of A, C, G and T that it may be, so one AND compares 16 pairs.
The search follows each diagonal as far as it matches, with one more edit in each round (Ukkonen
1985). Its time grows with the square of the distance, which for a species is small.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import borrowing_kernel, kernel

Masks = NDArray[np.uint8]
Windows = NDArray[np.uint64]  # at each position, the masks of the 16 bases from there on

NOT_COMPARED = -1
ANY_BASE = 15
_LETTERS = b"-ACMGRSVTWYHKDBN"  # each at the place of its mask
_MASK_OF = bytes(_LETTERS.find(letter) % 16 for letter in range(256))  # any other letter is N

_WINDOW = 16
_BAND = 24  # an alignment may start this far off the diagonal of the first shared window
_PATIENCE = 24  # a shortlist is ranked, so after this many far references no near one is likely
_HASH_BITS = 14
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
_ONE, _LOWEST_BITS = np.uint64(1), np.uint64(0x1111111111111111)
_UNREACHED = -2


class Alignments(NamedTuple):
    """A row for each reference."""

    edits: NDArray[np.int16]  # at each base of the read; `NOT_COMPARED` if either has none, or N
    deletions: NDArray[np.int64]  # how many of the edits are bases that the read lacks


def to_masks(sequence: bytes) -> Masks:
    return np.frombuffer(sequence.translate(_MASK_OF), np.uint8)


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
    fronts = np.empty((limit + 1, 2 * (limit + _BAND + 2) + 1), np.int32)
    _align_all(read, genes, offsets, rows, fronts, np.zeros(1 << _HASH_BITS, np.int32), *found)
    return found


@kernel
def _windows(masks: Masks) -> Windows:
    """Nothing matches past the end."""
    windows, window = np.empty(len(masks) + 1, np.uint64), np.uint64(0)
    windows[-1] = window
    for position in range(len(masks) - 1, -1, -1):
        window = window << np.uint64(4) | np.uint64(masks[np.uint64(position)])
        windows[np.uint64(position)] = window
    return windows


@borrowing_kernel
def _hash(window: np.uint64) -> np.uint64:
    return np.multiply(window, _SCRAMBLER) >> np.uint64(64 - _HASH_BITS)


@borrowing_kernel
def _matching_run(read: Windows, i: int, gene: Windows, j: int) -> int:
    run = 0
    while True:
        shared = read[np.uint64(i + run)] & gene[np.uint64(j + run)]
        shared |= shared >> np.uint64(2)
        differ = ~(shared | shared >> _ONE) & _LOWEST_BITS
        if differ:
            return run + popcount(~differ & differ - _ONE) // 4
        run += _WINDOW


@borrowing_kernel
def _advance(
    read: Windows, gene: Windows, first: int, fronts: NDArray[np.int32]
) -> tuple[int, int]:
    """The edits and the column with which either sequence first ends; -1 edits if neither does.

    `fronts[e, c]` gets how far along the read e edits reach, on the diagonal `first + c`.
    """
    read_end, gene_end, middle = len(read) - 1, len(gene) - 1, fronts.shape[1] // 2
    for edits in range(len(fronts)):
        low, high = middle - _BAND - edits, middle + _BAND + edits + 1
        front, last = fronts[edits], fronts[edits - 1]
        front[low - 2] = front[low - 1] = front[high] = front[high + 1] = _UNREACHED
        best, longest = -1, 0
        for column in range(low, high):
            here, diagonal = np.uint64(column), first + column
            if edits:
                i = max(last[here] + 1, last[here + _ONE] + 1, last[here - _ONE])
            else:
                i = max(0, -diagonal)
            if not (0 <= i <= read_end and 0 <= i + diagonal <= gene_end):
                front[here] = _UNREACHED
                continue
            front[here] = i = i + _matching_run(read, i, gene, i + diagonal)
            if (i == read_end or i + diagonal == gene_end) and 2 * i + diagonal > longest:
                best, longest = column, 2 * i + diagonal
        if best >= 0:
            return edits, best
    return -1, -1


@borrowing_kernel
def _trace_back(
    fronts: NDArray[np.int32], edits: int, column: int, first: int, marks: NDArray[np.int16],
    read: Masks, gene: Masks,
) -> int:  # fmt: skip
    """Write the edits at each base to `marks`, and return the number of deletions."""
    stop, deletions, pending = fronts[edits, column], 0, 0
    for left in range(edits, -1, -1):
        start, step = max(0, -first - column), 0
        if left:
            last = fronts[left - 1]
            start = max(last[column] + 1, last[column + 1] + 1, last[column - 1])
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
    fronts: NDArray[np.int32], places: NDArray[np.int32],
    marks: NDArray[np.int16], deletions: NDArray[np.int64],
) -> None:  # fmt: skip
    ours, last_near = _windows(read), 0
    for i in range(len(read) - _WINDOW, -1, -1):
        places[_hash(ours[i])] = i
    for row in range(len(shortlist)):
        if row > last_near + _PATIENCE:
            break
        gene = genes[offsets[shortlist[row]] : offsets[shortlist[row] + 1]]
        theirs = _windows(gene)
        for j in range(len(gene) - _WINDOW + 1):
            i = places[_hash(theirs[j])]
            if ours[i] == theirs[j]:
                first = j - i - fronts.shape[1] // 2
                edits, column = _advance(ours, theirs, first, fronts)
                if edits >= 0:
                    last_near = row
                    deletions[row] = _trace_back(
                        fronts, edits, column, first, marks[row], read, gene
                    )
                break
