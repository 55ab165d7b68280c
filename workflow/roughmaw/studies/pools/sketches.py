"""Sequences as sets of bits, to find the few that are worth aligning."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel
from roughmaw.studies.pools.piles import Bits, Codes
from roughmaw.studies.segments import Places
from roughmaw.words.alphabet import Encoded
from roughmaw.words.rolling import next_word

Scores = NDArray[np.float64]

_WORD = 10  # a third of such words are intact in a read with 10% errors
_BITS = 4096  # for half of a gene's words, so that most bits stay clear
_SCRAMBLER = 0x9E3779B1
_TILE = 64  # sets that stay in the processor's cache while all queries pass


def sketch(sequences: Encoded) -> Bits:
    sketches = np.zeros((len(sequences.offsets) - 1, _BITS // 64), np.uint64)
    _set_words(*sequences, sketches)
    return sketches


def most_alike(queries: Bits, sets: Bits, count: int) -> tuple[Places, Scores]:
    """For each query, the `count` sets that share most bits with it beyond chance, and how many.

    The best comes first, and the earlier of equals. Where sets run out, there is −1.
    """
    rows, scores = np.full((len(queries), count), -1), np.zeros((len(queries), count))
    sizes = (np.bitwise_count(bits).sum(axis=1, dtype=np.float64) for bits in (queries, sets))
    _rank(queries, sets, *sizes, rows, scores)
    return rows, scores


@kernel
def _set_words(codes: Codes, offsets: Places, sketches: Bits) -> None:
    for row in range(len(sketches)):
        word = 0
        for code in codes[offsets[row] : offsets[row + 1]]:
            word = next_word(word, code, _WORD)
            bit = (word * _SCRAMBLER & 0xFFFFFFFF) * 2 * _BITS >> 32
            is_kept = np.uint64(bit < _BITS)
            sketches[row, np.uint64(bit % _BITS >> 6)] |= is_kept << np.uint64(bit & 63)


@kernel
def _rank(
    queries: Bits, sets: Bits, query_sizes: Scores, sizes: Scores, rows: Places, scores: Scores
) -> None:
    width, last = sets.shape[1], rows.shape[1] - 1
    for first in range(0, len(sets), _TILE):
        for query in range(len(queries)):
            chance = query_sizes[query] / (64 * width)
            for row in range(first, min(first + _TILE, len(sets))):
                shared = np.uint64(0)
                for block in range(width):
                    shared += popcount(queries[query, block] & sets[np.uint64(row), block])
                score, rank = shared - chance * sizes[row], last
                if score > scores[query, last]:
                    while rank and score > scores[query, rank - 1]:
                        rows[query, rank] = rows[query, rank - 1]
                        scores[query, rank] = scores[query, rank - 1]
                        rank -= 1
                    rows[query, rank], scores[query, rank] = row, score
