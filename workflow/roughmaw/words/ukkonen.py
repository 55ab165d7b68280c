"""Ukkonen's (1985) edit distance, whose time grows with the square of the distance.

The search follows each diagonal of the table as far as the two sequences match, with one more edit
in each round. On diagonal d, base i of the one faces base i + d of the other.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.words.matching_runs import Bases, matching_run

# By edits and column, how far along the first sequence they reach. Each column is a diagonal.
Fronts = NDArray[np.int32]

_UNREACHED = -2  # still before the start after a step
_MARGIN = 2  # unreached columns on each side of a front, which the next round reads
_ONE = np.uint64(1)


@kernel
def empty_fronts(most: int, band: int) -> Fronts:
    """Room for `most` edits, from a start up to `band` diagonals off the middle column."""
    return np.empty((most + 1, 2 * (most + band + _MARGIN) + 1), np.int32)


@borrowing_kernel
def edit_distance(one: NDArray[np.uint8], other: NDArray[np.uint8], most: int, room: Fronts) -> int:
    """From end to end; `most` + 1 if it is more. `room` is scratch for at least as many edits."""
    if abs(len(other) - len(one)) > most:
        return most + 1
    lengths, first = (len(one), len(other)), -(room.shape[1] // 2)
    edits, _ = follow_diagonals(one, other, lengths, first, 0, room[: most + 1], True)
    return edits if edits >= 0 else most + 1


@borrowing_kernel
def follow_diagonals(
    one: Bases, other: Bases, lengths: tuple[int, int], first: int, band: int, fronts: Fronts,
    to_both_ends: bool,
) -> tuple[int, int]:  # fmt: skip
    """The edits and the column with which either sequence first ends, or both; else −1 edits.

    Column c of `fronts` is the diagonal `first + c`. Those within `band` of the middle start at no
    cost. Of the columns that end with equally few edits, the one that covers most bases wins.
    """
    (one_end, other_end), middle = lengths, fronts.shape[1] // 2
    for edits in range(len(fronts)):
        low, high = middle - band - edits, middle + band + edits + 1
        front, last = fronts[edits], fronts[edits - 1]
        front[low - 2] = front[low - 1] = front[high] = front[high + 1] = _UNREACHED
        best, longest = -1, 0
        for column in range(low, high):
            here, diagonal = np.uint64(column), first + column
            i = after_edit(last, here) if edits else max(0, -diagonal)
            end = min(one_end, other_end - diagonal)
            if not max(0, -diagonal) <= i <= end:
                front[here] = _UNREACHED
                continue
            front[here] = i = i + matching_run(one, i, other, i + diagonal, end - i)
            if i == end:
                if to_both_ends and diagonal == other_end - one_end:
                    return edits, column
                if not to_both_ends and 2 * i + diagonal > longest:
                    best, longest = column, 2 * i + diagonal
        if best >= 0:
            return edits, best
    return -1, -1


@borrowing_kernel
def after_edit(front: NDArray[np.int32], column: np.uint64) -> int:
    """How far a substitution, an insertion or a deletion leads from `front` into this column."""
    return max(front[column] + 1, front[column + _ONE] + 1, front[column - _ONE])
