"""Distances as text. Python's formatting would take ten times as long as computing them."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel

_DECIMALS = 6


@kernel
def format_row(values: NDArray[np.float64], separator: int) -> NDArray[np.uint8]:
    """Each value, which is not negative, with six decimals and `separator` before it."""
    text = np.empty(21 * len(values), np.uint8)
    start = len(text)
    for i in range(len(values) - 1, -1, -1):
        digits, place = np.uint64(values[i] * 10.0**_DECIMALS + 0.5), 0
        while digits or place <= _DECIMALS:
            if place == _DECIMALS:
                start -= 1
                text[start] = ord(".")
            start -= 1
            text[start] = np.uint64(ord("0")) + digits % np.uint64(10)
            digits //= np.uint64(10)
            place += 1
        start -= 1
        text[start] = separator
    return text[start:]
