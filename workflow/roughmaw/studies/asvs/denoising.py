"""Telling true sequences from their errors, by UNOISE3 (Edgar 2016), and counting reads by them.

UNOISE3 takes any sequence one base from another for its error if it is under an eighth as common.
Here it must also be within the run's own noise, so rarer variants are kept when the run is clean.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.studies.asvs.neighbours import Neighbours, enter, nearest, no_neighbours
from roughmaw.words.alphabet import Encoded

Counts = NDArray[np.int64]

FEWEST_COPIES = 4  # in the whole study, of a sequence that may be true
MOST_DIFFERENCE = 0.03  # between a read and the ASV that it counts for
MOST_EDITS = 12  # in a whole gene, more would let one species count for another

_SKEW = 1 / 8  # UNOISE3's largest share of an error at one edit, for its default alpha of 2
_SKEW_PER_EDIT = 1 / 4
_WITNESSES = 20  # the commonest sequences, whose errors show the run's noise
_TRUE_VARIANTS = 2  # of each, so many of the commonest neighbours may be no errors
_NOISE_MARGIN = 4  # errors that depend on their context stand this far above the next ones
_LEAST_NOISE = 0.005  # from PCR, which no quality shows
_CHANCE_DEVIATIONS = 5  # for a million tests


def true_sequences(candidates: Encoded, copies: Counts) -> NDArray[np.int64]:
    """Which of the distinct `candidates`, which come commonest first, are no errors of others."""
    parents, edits = _find_parents(candidates, copies, _SKEW)
    noise = _noise(copies, parents, edits)
    if noise < _SKEW:
        parents, _ = _find_parents(candidates, copies, noise)
    return np.flatnonzero(parents < 0)


def index_of(asvs: Encoded) -> Neighbours:
    index = no_neighbours(*asvs)
    for member in range(len(asvs.offsets) - 1):
        enter(index, member)
    return index


def nearest_asvs(index: Neighbours, reads: Encoded) -> NDArray[np.int64]:
    """Each read's ASV, or −1. Of equally near ones, it is the commonest."""
    found = np.empty(len(reads.offsets) - 1, np.int64)
    _assign(index, *reads, found)
    return found


def _find_parents(candidates: Encoded, copies: Counts, noise: float) -> tuple[Counts, Counts]:
    parents, edits = np.empty((2, len(copies)), np.int64)
    _descend(no_neighbours(*candidates), copies, noise, parents, edits)
    return parents, edits


def _noise(copies: Counts, parents: Counts, edits: Counts) -> float:
    """The largest share of a sequence's copies that one of its errors is likely to have."""
    witnesses = np.flatnonzero(parents < 0)[:_WITNESSES]
    errors = [copies[(parents == row) & (edits == 1)][_TRUE_VARIANTS:] for row in witnesses]
    share = sum(each.max(initial=0) for each in errors) / max(copies[witnesses].sum(), 1)
    return max(_NOISE_MARGIN * float(share), _LEAST_NOISE)


@kernel
def _reach(parent_copies: int, copies: int, noise: float) -> int:
    """The most edits at which a sequence of so many copies can be an error of the parent."""
    edits, skewed, expected = 0, parent_copies * _SKEW, parent_copies * noise
    while copies <= min(skewed, expected + _CHANCE_DEVIATIONS * (np.sqrt(expected) + 1)):
        edits, skewed, expected = edits + 1, skewed * _SKEW_PER_EDIT, expected * _SKEW_PER_EDIT
    return edits


@kernel
def _descend(
    index: Neighbours, copies: Counts, noise: float, parents: Counts, edits: Counts
) -> None:
    reach, seen = np.zeros(len(copies), np.int64), np.full(len(copies), -1)
    for row in range(len(copies)):
        if row and copies[row] < copies[row - 1]:
            for earlier in range(row):
                reach[earlier] = _reach(copies[earlier], copies[row], noise)
                if not reach[earlier]:
                    break
        sequence = index.codes[index.offsets[row] : index.offsets[row + 1]]
        parents[row], edits[row] = nearest(index, sequence, reach[0], reach, seen, row)
        if parents[row] < 0:
            enter(index, row)


@kernel
def _assign(index: Neighbours, codes: NDArray[np.uint8], offsets: Counts, found: Counts) -> None:
    members = len(index.offsets) - 1
    reach, seen = np.full(members, len(codes)), np.full(members, -1)
    for read in range(len(found)):
        sequence = codes[offsets[read] : offsets[read + 1]]
        most = min(int(MOST_DIFFERENCE * len(sequence)), MOST_EDITS)
        found[read] = nearest(index, sequence, most, reach, seen, read)[0]
