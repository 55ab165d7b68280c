"""Kernels that weigh the words which sequences share.

Common words are bits, compared by AND and popcount. Rare words go through an inverted index.
All sums are integers, so their order, and with it threads and shards, cannot change a result.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel

TILE = 64  # sequences whose bits are interleaved, so that one vector holds several of them
LANES = 4  # bit words compared in one step; they hold words of one length


@kernel
def count_holders(words: NDArray[np.int32], holders: NDArray[np.int32]) -> None:
    for word in words:
        holders[np.uint32(word)] += 1


@kernel
def fill_index(
    words: NDArray[np.int32],
    offsets: NDArray[np.int64],
    weights: NDArray[np.int64],
    bit_of_word: NDArray[np.int32],
    next_holder: NDArray[np.int64],
    totals: NDArray[np.int64],
    tiles: NDArray[np.uint64],
    holders: NDArray[np.int32],
    rare_words: NDArray[np.int32],
    rare_offsets: NDArray[np.int64],
) -> None:
    """Enter each sequence's words in the bit tiles, or in the inverted index if they are rare."""
    rare = 0
    for i in range(len(totals)):
        tile, column, total = tiles[i // TILE], i % TILE, 0
        for signed_word in words[offsets[i] : offsets[i + 1]]:
            word = np.uint32(signed_word)
            total += weights[word]
            bit = bit_of_word[word]
            if bit >= 0:
                tile[bit >> 6, column] |= np.uint64(1) << np.uint64(bit & 63)
            elif next_holder[word] >= 0:
                holders[next_holder[word]] = i
                next_holder[word] += 1
                rare_words[rare] = word
                rare += 1
        totals[i], rare_offsets[i + 1] = total, rare


@kernel
def fill_rows(
    out: NDArray[np.float64],
    origin: int,
    start: int,
    stop: int,
    unit: float,
    totals: NDArray[np.int64],
    tiles: NDArray[np.uint64],
    step_weights: NDArray[np.int64],
    weights: NDArray[np.int64],
    holders: NDArray[np.int32],
    holder_offsets: NDArray[np.int64],
    rare_words: NDArray[np.int32],
    rare_offsets: NDArray[np.int64],
) -> None:
    """Write the distances of sequences `start` to `stop`; row 0 of `out` is sequence `origin`.

    Columns from `stop` to the last row of `out` are left to the calls for those rows, which
    write their mirror images.
    """
    end = origin + len(out)
    shared = np.zeros((stop - start, len(tiles) * TILE), np.int64)
    for i in range(start, stop):
        row = shared[i - start]
        for word in rare_words[rare_offsets[i] : rare_offsets[i + 1]]:
            weight = weights[word]
            for j in holders[holder_offsets[word] : holder_offsets[word + 1]]:
                if j >= stop and end == len(totals):
                    break
                row[np.uint32(j)] += weight

    counts = np.zeros(TILE, np.int64)
    for tile in range(len(tiles)):
        first, last = tile * TILE, min(tile * TILE + TILE, len(totals))
        if stop <= first and last <= end:
            continue
        theirs = tiles[tile]
        for i in range(start, stop):
            mine, row = tiles[i // TILE, :, i % TILE], shared[i - start, first:]
            for step in range(len(step_weights)):
                at = step * LANES
                a, b, c, d = mine[at], mine[at + 1], mine[at + 2], mine[at + 3]
                for j in range(theirs.shape[1]):
                    counts[j] += (
                        popcount(a & theirs[at, j])
                        + popcount(b & theirs[at + 1, j])
                        + popcount(c & theirs[at + 2, j])
                        + popcount(d & theirs[at + 3, j])
                    )
                if step + 1 == len(step_weights) or step_weights[step + 1] != step_weights[step]:
                    for j in range(TILE):
                        row[j] += counts[j] * step_weights[step]
                        counts[j] = 0
            for j in range(first, last):
                if j < stop or j >= end:
                    out[i - origin, j] = (totals[i] + totals[j] - 2 * row[j - first]) * unit
        for j in range(max(first, origin), min(last, start)):
            for i in range(start, stop):
                out[j - origin, i] = out[i - origin, j]
