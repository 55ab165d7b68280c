"""Ranking references by how many of their minimal absent words occur in a read.

A read is part of a reference exactly when it holds none of the reference's minimal absent words
(Crochemore, Mignosi and Restivo 1998), and each difference brings in a few. Unlike the sMAW
distance, that count needs no knowledge of the region that the read covers. Words of up to six
letters are kept, a bit each, so a comparison is an AND and a popcount over 700 bytes.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import borrowing_kernel
from roughmaw.compute.prefetch import prefetch
from roughmaw.compute.threads import spans, thread_map
from roughmaw.words.alphabet import Encoded
from roughmaw.words.rolling import known_run, next_word

LONGEST = 6

# The words of k letters have the bits from _FIRST[k] on, in alphabetical order.
_FIRST = (0, 0, 4, 20, 84, 340, 1364, 5460)
_BITS = 88 * 64
_HITS_PER_OVERHANGING_BASE = 0.3
_AHEAD = 3  # references whose words are on their way from memory


def antidictionaries(references: Encoded, threads: int | None = None) -> NDArray[np.uint64]:
    """A row of bits for each reference: its minimal absent words of 2 to `LONGEST` letters."""

    def of_span(span: tuple[int, int]) -> NDArray[np.uint64]:
        bits = words_present(Encoded(references.codes, references.offsets[span[0] : span[1] + 1]))
        present = np.unpackbits(bits.view(np.uint8), axis=1, bitorder="little").view(np.bool_)
        minimal = np.zeros_like(present)
        for length in range(2, LONGEST + 1):
            shorter = present[:, _FIRST[length - 1] : _FIRST[length]]
            prefix_and_suffix = np.repeat(shorter, 4, axis=1) & np.tile(shorter, 4)
            minimal[:, _FIRST[length] : _FIRST[length + 1]] = prefix_and_suffix
        return np.packbits(minimal & ~present, axis=1, bitorder="little").view(np.uint64)

    pieces = spans(0, len(references.offsets) - 1, 256)
    return np.concatenate(list(thread_map(of_span, pieces, threads)))


def words_present(sequences: Encoded) -> NDArray[np.uint64]:
    """A row of bits for each sequence."""
    present = np.zeros((len(sequences.offsets) - 1, _BITS // 64), np.uint64)
    _mark_words(*sequences, present)
    return present


def rank_by_absent_words(
    absent: NDArray[np.uint64],
    lengths: NDArray[np.int64],
    reads: Encoded,
    shortlists: NDArray[np.int64],
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each shortlist from best to worst, padded with -1; and how many words of each are hit."""
    keys = np.full_like(shortlists, np.iinfo(np.int64).max)  # hits << 32 | reference
    _count_hits(absent, lengths, words_present(reads), reads.offsets, shortlists, keys)
    keys.sort(axis=1)
    return keys.astype(np.int32), (keys >> 32).astype(np.int32)


@borrowing_kernel
def _mark_words(
    codes: NDArray[np.uint8], starts: NDArray[np.int64], present: NDArray[np.uint64]
) -> None:
    for row in range(len(present)):
        sequence, bits = codes[starts[row] : starts[row + 1]], present[row]
        word = clean = 0
        for position in range(len(sequence)):
            code = sequence[position]
            word, clean = next_word(word, code, LONGEST), known_run(clean, code)
            for length in range(1, LONGEST + 1):
                if clean >= length:
                    bit = np.uint64(_FIRST[length] + (word & (1 << 2 * length) - 1))
                    bits[bit >> np.uint64(6)] |= np.uint64(1) << (bit & np.uint64(63))


@borrowing_kernel
def _count_hits(
    absent: NDArray[np.uint64],
    lengths: NDArray[np.int64],
    present: NDArray[np.uint64],
    starts: NDArray[np.int64],
    shortlists: NDArray[np.int64],
    keys: NDArray[np.int64],
) -> None:
    for read in range(len(shortlists)):
        for slot in range(shortlists.shape[1]):
            reference = shortlists[read, slot]
            if reference < 0:
                break
            if slot + _AHEAD < shortlists.shape[1]:
                for word in range(0, _BITS // 64, 8):
                    prefetch(absent, max(shortlists[read, slot + _AHEAD], 0) * (_BITS // 64) + word)
            hits = 0
            for word in range(_BITS // 64):
                hits += popcount(absent[reference, word] & present[read, word])
            # A reference that is too short for the read is not to blame for what it cannot cover.
            overhang = max(0, starts[read + 1] - starts[read] - lengths[reference])
            excused = min(int(_HITS_PER_OVERHANGING_BASE * overhang), hits // 2)
            keys[read, slot] = (hits - excused) << 32 | reference
