"""One sequence for each read or pair: poly-G tails cut, and mates merged by their qualities.

Overlaps are scored, and merged qualities found, as by Edgar and Flyvbjerg (2015).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.io.reads.batch import PHRED_ZERO, ReadBatch
from roughmaw.words.alphabet import SPACER
from roughmaw.words.rolling import next_word
from roughmaw.words.strands import reverse_complement

Bytes = NDArray[np.uint8]

ERROR_CHANCE = (10 ** ((PHRED_ZERO - np.arange(256)) / 10)).clip(max=0.75)  # by quality character

_G, _N = b"GN"
_COMPLEMENT = np.frombuffer(reverse_complement(bytes(range(256)))[::-1], np.uint8)
_SHORTEST_DARK_TAIL = 12  # longer than the runs of G in 16S genes
_STRAY_BASE_COST = 4  # a tail may have one other base in five
_WORD = 6  # letters of the words that suggest an overlap
_FEWEST_WORDS = 3
_LEAST_BITS = 23  # of evidence for an overlap: 12 sure bases
_LEAST_ERROR = 0.01  # so that no two qualities can veto an overlap alone
_BEST_QUALITY = PHRED_ZERO + 41  # errors of PCR are in both mates
_LOWEST_QUALITY = 2

# The evidence for an overlap from two bases that differ (row 0) or agree, by the lower quality.
_ERROR = ERROR_CHANCE.clip(min=_LEAST_ERROR)
_BITS = np.log2([4 * _ERROR / 3, 4 * (1 - _ERROR)]).astype(np.float32)


class Merged(NamedTuple):
    reads: ReadBatch
    first_lengths: NDArray[np.int64]  # up to the spacer, or of all of a single read; 0 if merged


def merge_mates(first: ReadBatch, second: ReadBatch | None = None) -> Merged:
    """Mates are merged where they overlap, and else joined by Ns. Single reads lose only tails."""
    count, mate = len(first.headers), second or first
    room = len(first.letters) + (len(mate.letters) + SPACER * count) * bool(second)
    (letters, qualities), offsets = np.empty((2, room), np.uint8), np.zeros(count + 1, np.int64)
    first_lengths = np.empty(count, np.int64)
    _merge_all(first[1:], mate[1:], bool(second), (letters, qualities, offsets), first_lengths)
    stop = offsets[-1]
    return Merged(
        ReadBatch(first.headers, letters[:stop], qualities[:stop], offsets), first_lengths
    )


@kernel
def _without_dark_tail(
    batch: tuple[Bytes, Bytes, NDArray[np.int64]], read: int
) -> tuple[Bytes, Bytes]:
    """Two-colour sequencers write G, with a high quality, once the signal has ended."""
    letters, qualities, offsets = batch
    start, stop = offsets[read], offsets[read + 1]
    score, best, cut = 0, 0, stop
    for position in range(stop - 1, start - 1, -1):
        score += 1 if letters[position] == _G else -_STRAY_BASE_COST
        if score > best:
            best, cut = score, position
        elif score < best - 2 * _STRAY_BASE_COST:
            break
    if best >= _SHORTEST_DARK_TAIL and cut > start:
        stop = cut
    return letters[start:stop], qualities[start:stop]


@borrowing_kernel
def _with_letter(word: int, letter: int) -> int:
    return next_word(word, letter >> 1, _WORD)  # the two bits that tell A, C, G and T apart


@borrowing_kernel
def _overlap_end(
    first: tuple[Bytes, Bytes], second: tuple[Bytes, Bytes], places: NDArray[np.int32], votes: Bytes
) -> np.int64:
    """Where `second` ends, counted along `first`, in their best overlap; 0 if there is none.

    `places` and `votes` are scratch, which is given and left as zeros.
    """
    ours, theirs = first[0], second[0]
    word = 0
    for position in range(len(ours)):
        word = _with_letter(word, int(ours[position]))
        places[np.uint64(word)] = position + 1
    best, best_end, word = np.float32(_LEAST_BITS), np.int64(0), 0
    for position in range(len(theirs)):
        word = _with_letter(word, int(theirs[position]))
        place = places[np.uint64(word)]
        end = np.uint64((place + len(theirs) - 1 - position) * (place > 0))
        votes[end] += votes[end] <= _FEWEST_WORDS
        if votes[end] == _FEWEST_WORDS and end:
            bits = _evidence(first, second, np.int64(end))
            if bits > best:
                best, best_end = bits, np.int64(end)
    votes[: len(ours) + len(theirs) + 1] = 0
    word = 0
    for position in range(len(ours)):
        word = _with_letter(word, int(ours[position]))
        places[np.uint64(word)] = 0
    return best_end


@borrowing_kernel
def _evidence(first: tuple[Bytes, Bytes], second: tuple[Bytes, Bytes], end: int) -> np.float32:
    shift, bits = len(second[0]) - end, np.float32(0)
    for position in range(max(0, -shift), min(end, len(first[0]))):
        here, there = np.uint64(position), np.uint64(position + shift)
        agree = np.uint8(first[0][here] == second[0][there])
        bits += _BITS[agree, min(first[1][here], second[1][there])]
        if bits < -2 * _LEAST_BITS:
            break
    return bits


@borrowing_kernel
def _copy(read: tuple[Bytes, Bytes], letters: Bytes, qualities: Bytes) -> None:
    for position in range(len(read[0])):
        letters[position], qualities[position] = read[0][position], read[1][position]


@borrowing_kernel
def _overlay(second: tuple[Bytes, Bytes], letters: Bytes, qualities: Bytes) -> None:
    """Where both mates read a base, the surer one wins, and their qualities add or subtract."""
    for position in range(len(letters)):
        ours, theirs = np.int64(qualities[position]), np.int64(second[1][position])
        if letters[position] == second[0][position]:
            qualities[position] = np.minimum(ours + theirs - PHRED_ZERO, _BEST_QUALITY)
        else:
            qualities[position] = PHRED_ZERO + np.maximum(abs(ours - theirs), _LOWEST_QUALITY)
            if theirs > ours or letters[position] == _N:
                letters[position] = second[0][position]


@kernel
def _merge_all(
    firsts: tuple[Bytes, Bytes, NDArray[np.int64]],
    seconds: tuple[Bytes, Bytes, NDArray[np.int64]],
    are_paired: bool,
    out: tuple[Bytes, Bytes, NDArray[np.int64]],
    first_lengths: NDArray[np.int64],
) -> None:
    offsets, longest = out[2], 0
    for read in range(len(first_lengths)):
        longest = max(longest, firsts[2][read + 1] - firsts[2][read])
        longest = max(longest, seconds[2][read + 1] - seconds[2][read])
    places, votes = np.zeros(4**_WORD, np.int32), np.zeros(2 * longest + 1, np.uint8)
    turned = np.empty((2, longest), np.uint8)
    for read in range(len(first_lengths)):
        letters, qualities = out[0][offsets[read] :], out[1][offsets[read] :]
        first = _without_dark_tail(firsts, read)
        _copy(first, letters, qualities)
        length = first_lengths[read] = len(first[0])
        if are_paired:
            mate = _without_dark_tail(seconds, read)
            size = len(mate[0])
            second = turned[0, :size], turned[1, :size]
            for position in range(size):
                opposite = np.uint64(size - 1 - position)
                second[0][position] = _COMPLEMENT[mate[0][opposite]]
                second[1][position] = mate[1][opposite]
            end = _overlap_end(first, second, places, votes)
            if end:  # what a mate has read beyond the other's start is adapter
                start, stop, shift = max(0, end - size), min(end, length), size - end
                shared = second[0][start + shift :], second[1][start + shift :]
                _overlay(shared, letters[start:stop], qualities[start:stop])
                rest = second[0][stop + shift :], second[1][stop + shift :]
                _copy(rest, letters[stop:], qualities[stop:])
                length, first_lengths[read] = end, 0
            else:
                letters[length : length + SPACER] = _N
                qualities[length : length + SPACER] = PHRED_ZERO
                _copy(second, letters[length + SPACER :], qualities[length + SPACER :])
                length += SPACER + size
        offsets[read + 1] = offsets[read] + length
