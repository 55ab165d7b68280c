"""Telling two organisms apart in one pile: their differences go together, and errors do not."""

import numpy as np

from roughmaw.compute.kernels import kernel
from roughmaw.studies.pools.matching import ONE_ORGANISM, Mask
from roughmaw.studies.pools.piles import GAP, Bits, Codes, Pile
from roughmaw.studies.pools.sketches import most_alike
from roughmaw.studies.segments import UNKNOWN, Places, read_only

FEWEST_READS = 3  # that can outvote an error

_TRIALS = 4
_STEPS = 4


def other_organism(pile: Pile, template: Codes, error_rate: float) -> Mask | None:
    """Reads that agree on more differences from the rest than one organism's gene copies have.

    Each trial starts from the few reads that share most substitutions. It then takes turns at
    finding the columns that set its reads apart, and the reads that side with it in those columns.
    """
    if len(pile) < 2 * FEWEST_READS:
        return None
    bases = np.ascontiguousarray(pile[:, :, 0])
    substitutions = np.zeros((len(pile), len(template) * UNKNOWN // 64 + 1), np.uint64)
    _set_substitutions(bases, read_only(template), substitutions)
    neighbours, shared = most_alike(substitutions, substitutions, FEWEST_READS)
    promise, everyone = shared[:, -1].copy(), _counts(bases, np.ones(len(pile), np.bool_))
    best, most = None, ONE_ORGANISM
    for _ in range(_TRIALS):
        start = promise.argmax()
        if promise[start] <= 0:
            break
        side = np.zeros(len(pile), np.bool_)
        side[neighbours[start]] = True
        promise[side] = 0
        differences = _settle(bases, everyone, side)
        promise[side], promise[start] = 0, 0
        fewer = min(side.sum(), len(side) - side.sum())
        # A few noisy reads agree on some errors by chance.
        distance = differences / len(template) - FEWEST_READS * error_rate / max(fewer, 1) ** 2
        if distance > most and fewer >= FEWEST_READS:
            best, most = side, distance
    return best


@kernel
def _set_substitutions(bases: Codes, template: Codes, substitutions: Bits) -> None:
    for read in range(len(bases)):
        for column in range(len(template)):
            base = int(bases[read, column])
            if base != template[column] and base < UNKNOWN:
                bit = column * UNKNOWN + base
                substitutions[read, bit >> 6] |= np.uint64(1) << np.uint64(bit & 63)


@kernel
def _counts(bases: Codes, side: Mask) -> Places:
    counts = np.zeros((bases.shape[1], GAP + 1), np.int64)
    for read in range(len(bases)):
        if side[read]:
            for column in range(len(counts)):
                counts[column, bases[read, column]] += 1
    return counts


@kernel
def _majority(counts: Places, column: int) -> int:
    """The base of most of the reads that reach the column, and of two at least; or −1."""
    reads = counts[column, GAP]
    for base in range(UNKNOWN):
        reads += counts[column, base]
    for base in range(UNKNOWN):
        if 2 * counts[column, base] > max(reads, 2):
            return base
    return -1


@kernel
def _settle(bases: Codes, everyone: Places, side: Mask) -> int:
    """Move reads into and out of `side`; return the columns where its majority is another base."""
    differences = 0
    for _ in range(_STEPS):
        inside = _counts(bases, side)
        outside = everyone - inside
        leaning, differences = np.zeros(len(bases), np.int64), 0
        for column in range(len(inside)):
            ours, theirs = _majority(inside, column), _majority(outside, column)
            if ours != theirs and min(ours, theirs) >= 0:
                differences += 1
                for read in range(len(bases)):
                    leaning[read] += int(bases[read, column] == ours)
                    leaning[read] -= int(bases[read, column] == theirs)
        has_moved = False
        for read in range(len(bases)):
            has_moved |= side[read] != (leaning[read] > 0)
            side[read] = leaning[read] > 0
        if not has_moved:
            break
    return differences
