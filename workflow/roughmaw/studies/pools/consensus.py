"""The sequence that a group of reads agrees on, between its primers."""

import numpy as np

from roughmaw.compute.kernels import kernel
from roughmaw.studies.pools.matching import SHORTEST_OVERLAP
from roughmaw.studies.pools.piles import GAP, SLOTS, Codes, Pile, pile_up
from roughmaw.studies.primers import FORWARD_SITES, REVERSE_SITES, primer_ends
from roughmaw.studies.segments import UNKNOWN, Places, gather
from roughmaw.words.alphabet import Encoded

MOST_VOTERS = 100  # the errors that so many reads leave are systematic

_PASSES = 4
_FIRST_VOTERS = 16  # enough to mend most errors of the read that is the first template
_OVERHANG = np.full(24, UNKNOWN, np.uint8)  # that read may lack its first and last bases
_LEAST_COVER = 0.4  # at the ends, as a share of the deepest column's reads
# Nanopore reads lose bases more often than they gain them, so a minority can keep one.
_KEEPS_BASE = 0.4
_WINDOW, _STRIDE = 64, 48  # in which primers are sought


def consensus(first: Codes, reads: Encoded, rows: Places) -> Codes:
    """Align the reads to `first` and take their vote, until it stays the same."""
    template = np.concatenate([_OVERHANG, first, _OVERHANG])
    template = vote(pile_up(template, reads, rows[:_FIRST_VOTERS]))
    return without_primers(polished(template, reads, rows))


def polished(template: Codes, reads: Encoded, rows: Places) -> Codes:
    for _ in range(_PASSES - 1):
        before, template = template, vote(pile_up(template, reads, rows[:MOST_VOTERS]))
        if np.array_equal(before, template):
            break
    return template


def vote(pile: Pile) -> Codes:
    winners = np.full(pile.shape[1:], GAP, np.uint8)
    cover = np.zeros(len(winners), np.int64)
    _vote(pile, winners, cover)
    inside = np.flatnonzero(cover > _LEAST_COVER * cover.max(initial=0))
    winners = winners[inside[0] : inside[-1] + 1] if len(inside) else winners[:0]
    return winners[winners != GAP]


def without_primers(sequence: Codes) -> Codes:
    """Cut at 27F and 1492R, the gene's ends, however much adapter or operon lies beyond them."""
    starts = np.arange(0, len(sequence), _STRIDE)
    stops = np.minimum(starts + _WINDOW, len(sequence))
    windows = gather(sequence, starts, stops)
    heads = primer_ends(windows, FORWARD_SITES[0], 0)
    tails = primer_ends(windows, REVERSE_SITES[-1], 1)
    start = min((starts + heads)[heads > 0], default=0)
    ends = (stops - tails)[tails > 0]
    return sequence[start : min(ends[ends > start + SHORTEST_OVERLAP], default=len(sequence))]


@kernel
def _vote(pile: Pile, winners: Codes, cover: Places) -> None:
    votes = np.zeros((len(winners), SLOTS, GAP + 1), np.int32)
    for calls in pile:
        for column in range(len(winners)):
            votes[column, 0, calls[column, 0]] += 1
            if calls[column, 1] != GAP:
                for slot in range(1, SLOTS):
                    votes[column, slot, calls[column, slot]] += 1
    for column in range(len(winners)):
        cover[column] = len(pile) - votes[column, 0, UNKNOWN]
        for slot in range(SLOTS):
            best = bases = 0
            for base in range(UNKNOWN):
                bases += votes[column, slot, base]
                if votes[column, slot, base] > votes[column, slot, best]:
                    best = base
            if bases > _KEEPS_BASE * cover[column]:
                winners[column, slot] = best
