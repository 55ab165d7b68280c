"""The k-mer under a window that moves along a sequence.

A word of `length` bases is a number with two bits for each, and the first base is the highest. A
code that is no base counts as its two lowest bits; `known_run` tells which words have none.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel


@borrowing_kernel
def next_word(word: int, code: int, length: int) -> int:
    """Drop the first base, and put `code` after the last."""
    return (word << 2 | int(code) & 3) & (1 << 2 * length) - 1


@borrowing_kernel
def previous_word(word: int, code: int, length: int) -> int:
    """Drop the last base, and put `code` before the first."""
    return word >> 2 | (int(code) & 3) << 2 * length - 2


@borrowing_kernel
def known_run(run: int, code: int) -> int:
    """How many codes in a row are A, C, G or T, if `code` follows a `run` of those."""
    return run + 1 if code < 4 else 0


def antisense_words(words: NDArray[np.int64], length: int) -> NDArray[np.int64]:
    """The reverse complement of each word.

    >>> antisense_words(np.array([0b000001]), 3).tolist() == [0b101111]  # AAC and GTT
    True
    """
    last_base_first = words[:, None] >> 2 * np.arange(length) & 3
    return (3 - last_base_first) @ 4 ** np.arange(length)[::-1]
