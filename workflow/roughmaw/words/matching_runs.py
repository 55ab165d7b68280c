"""How far two sequences match from given places on, for use inside kernels.

Codes match where they are equal. Windows of IUPAC masks match where they share a base, and one AND
compares 16 pairs of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel
from roughmaw.words.iupac import Masks

Windows = NDArray[np.uint64]  # at each position, the masks of the `WINDOW` bases from there on
Bases = NDArray[np.uint8] | Windows

WINDOW = 16
_ONE, _LOWEST_BITS = np.uint64(1), np.uint64(0x1111111111111111)


@kernel
def to_windows(masks: Masks) -> Windows:
    """There is one more for the end, where nothing matches."""
    windows, window = np.empty(len(masks) + 1, np.uint64), np.uint64(0)
    windows[-1] = window
    for position in range(len(masks) - 1, -1, -1):
        window = window << np.uint64(4) | np.uint64(masks[np.uint64(position)])
        windows[np.uint64(position)] = window
    return windows


def matching_run(one: Bases, i: int, other: Bases, j: int, room: int) -> int:
    """The bases that match from `one[i]` and `other[j]` on. One of the two ends after `room`."""
    return (_run_of_windows if one.dtype == np.uint64 else _run_of_codes)(one, i, other, j, room)


@overload(matching_run, strict=False, jit_options={"forceinline": True})
def _compiled_matching_run(one: Any, i: Any, other: Any, j: Any, room: Any) -> Callable[..., int]:
    return _run_of_windows if one.dtype == types.uint64 else _run_of_codes


def _run_of_codes(one: Bases, i: int, other: Bases, j: int, room: int) -> int:
    run = 0
    while run < room and one[np.uint64(i + run)] == other[np.uint64(j + run)]:
        run += 1
    return run


def _run_of_windows(one: Bases, i: int, other: Bases, j: int, room: int) -> int:
    run = 0
    while True:
        shared = one[np.uint64(i + run)] & other[np.uint64(j + run)]
        shared |= shared >> np.uint64(2)
        differ = ~(shared | shared >> _ONE) & _LOWEST_BITS
        if differ:
            return run + popcount(~differ & differ - _ONE) // 4
        run += WINDOW
