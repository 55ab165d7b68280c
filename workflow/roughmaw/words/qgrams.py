"""Counts of the words of one length, and the Euclidean distance between them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from roughmaw.compute.kernels import kernel
from roughmaw.compute.threads import spans
from roughmaw.words.alphabet import encode
from roughmaw.words.rolling import known_run, next_word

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
    cells, counts = np.unique(_list_cells(*encode(sequences), q), return_counts=True)
    row_starts = np.searchsorted(cells, np.arange(len(sequences) + 1) * 4**q)
    arrays = (array.astype(np.int32) for array in (counts, cells & 4**q - 1, row_starts))
    return csr_array(tuple(arrays), shape=(len(sequences), 4**q))


@kernel
def _list_cells(codes: NDArray[np.uint8], offsets: NDArray[np.int64], q: int) -> NDArray[np.int64]:
    """For each word without an ambiguous base, its place in the flattened table of counts."""
    cells, found = np.empty(len(codes), np.int64), 0
    for row in range(len(offsets) - 1):
        word = clean = 0
        for code in codes[offsets[row] : offsets[row + 1]]:
            word, clean = next_word(word, code, q), known_run(clean, code)
            cells[found] = row << 2 * q | word
            found += clean >= q
    return cells[:found]
