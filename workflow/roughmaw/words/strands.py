"""The other strand of DNA, and one sequence from the two reads of a pair."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel

_COMPLEMENT = bytes.maketrans(b"ACGTRYKMBDHV", b"TGCAYRMKVHDB")
_SPACER = b"N" * 10
_LEAST_SCORE, _MISMATCH_COST = 12, 2
_LONGEST_MATE = 1000  # longer mates are joined without a search for their overlap
_SHORTEST_DARK_TAIL = 12  # longer than the runs of G in 16S genes
_STRAY_BASE_COST = 4  # a tail may have one other base in five
_UNKNOWN = ord("N")

Letters = NDArray[np.uint8]


def reverse_complement(sequence: bytes) -> bytes:
    return sequence.translate(_COMPLEMENT)[::-1]


def without_dark_tail(sequence: bytes) -> bytes:
    """Two-colour sequencers write G, with a high quality, once the signal has ended."""
    if sequence.count(b"G", -_SHORTEST_DARK_TAIL) < _SHORTEST_DARK_TAIL - 1:
        return sequence
    score, best, cut = 0, 0, len(sequence)
    for position in range(len(sequence) - 1, -1, -1):
        score += 1 if sequence[position] == ord("G") else -_STRAY_BASE_COST
        if score > best:
            best, cut = score, position
        elif score < best - 2 * _STRAY_BASE_COST:
            break
    return sequence[:cut] if 0 < cut <= len(sequence) - _SHORTEST_DARK_TAIL else sequence


def join_mates(
    first: bytes, first_quality: bytes | None, second: bytes, second_quality: bytes | None
) -> bytes:
    """Merge the mates where they overlap, trusting the better quality; else join them by Ns."""
    first, second = without_dark_tail(first), reverse_complement(without_dark_tail(second))
    if max(len(first), len(second)) <= _LONGEST_MATE:
        qualities = (
            (first_quality or bytes(len(first))),
            (second_quality or bytes(len(second)))[: len(second)][::-1],
        )
        merged = np.empty(len(first) + len(second), np.uint8)
        length = _merge(
            *(np.frombuffer(part, np.uint8) for part in (first, second, *qualities)), merged
        )
        if length:
            return merged[:length].tobytes()
    return first + _SPACER + second


@kernel
def _merge(
    first: Letters, second: Letters, first_quality: Letters, second_quality: Letters, out: Letters
) -> int:
    """Write the merged mates and return their length, which is 0 if they do not overlap."""
    best, best_end = _LEAST_SCORE - 1, 0
    for end in range(1, len(first) + len(second)):  # of `second`, counted along `first`
        start, stop = max(0, end - len(second)), min(end, len(first))
        ours, theirs = first[start:stop], second[start - end + len(second) :]
        score = len(ours)
        for position in range(len(ours)):
            score -= (1 + _MISMATCH_COST) * (ours[position] != theirs[position])
            if score <= best or score < len(ours) - 30 - position:
                score = 0
                break
        if score > best:
            best, best_end = score, end
    for position in range(best_end):  # what a mate has read beyond the other's start is adapter
        other = position - best_end + len(second)
        from_second = position >= len(first) or (
            other >= 0
            and (first[position] == _UNKNOWN or second_quality[other] > first_quality[position])
        )
        out[position] = second[other] if from_second else first[position]
    return best_end
