"""Counts of the words of one length, and the Euclidean distance between them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from roughmaw.compute.threads import spans
from roughmaw.words.alphabet import BREAK, encode

_BATCH = 256
_STRIP_CELLS = 1 << 23


def qgram_counts(sequences: Sequence[bytes], q: int) -> csr_array:
    """Sequences by 4**q words. A word with an ambiguous base is not counted."""
    batches = [_count(sequences[start:stop], q) for start, stop in spans(0, len(sequences), _BATCH)]
    return vstack(batches, format="csr")


def euclidean_strips(counts: csr_array, start: int = 0) -> Iterator[NDArray[np.float64]]:
    """The matrix from row `start` on. All sums are whole numbers, so the result is exact."""
    vectors = counts.astype(float).toarray()
    squares = np.einsum("ij,ij->i", vectors, vectors)
    for first, last in spans(start, len(vectors), max(1, _STRIP_CELLS // len(vectors))):
        strip = (-2 * vectors[first:last]) @ vectors.T
        strip += squares
        strip += squares[first:last, None]
        yield np.sqrt(strip, out=strip)


def _count(sequences: Sequence[bytes], q: int) -> csr_array:
    codes, offsets = encode([sequence + b"N" for sequence in sequences])
    codes = np.r_[codes, np.full(q, BREAK, np.uint8)]
    words = np.repeat(np.arange(len(sequences)), np.diff(offsets))
    clean = np.ones(len(words), bool)
    for shift in range(q):
        letters = codes[shift : shift + len(words)]
        words <<= 2
        words |= letters & 3
        clean &= letters != BREAK
    cells, counts = np.unique(words[clean], return_counts=True)
    row_starts = np.searchsorted(cells, np.arange(len(sequences) + 1) * 4**q)
    arrays = (array.astype(np.int32) for array in (counts, cells & 4**q - 1, row_starts))
    return csr_array(tuple(arrays), shape=(len(sequences), 4**q))
