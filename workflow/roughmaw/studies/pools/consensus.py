"""The sequence that a group of reads agrees on, between its primers."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from roughmaw.compute.kernels import kernel
from roughmaw.studies.conserved import common_share
from roughmaw.studies.markers import MARKERS, Site, shortest
from roughmaw.studies.pools.matching import SHORTEST_OVERLAP
from roughmaw.studies.pools.piles import GAP, SLOTS, Codes, Pile, pile_up
from roughmaw.studies.primers.matching import primer_ends
from roughmaw.studies.segments import UNKNOWN, Places, gather
from roughmaw.words.alphabet import Encoded

MOST_VOTERS = 100  # the errors that so many reads leave are systematic

_PASSES = 4
_FIRST_VOTERS = 16  # enough to mend most errors of the read that is the first template
_OVERHANG = np.full(24, UNKNOWN, np.uint8)  # that read may lack its first and last bases
_LEAST_COVER = 0.4  # at the ends, as a share of the deepest column's reads
_ENOUGH_COVER = 10  # reads, however many are fragments
_CLIFF = 24  # columns
# Nanopore reads lose bases more often than they gain them, so a minority can keep one.
_KEEPS_BASE = 0.4
_PRIMER = 24  # no primer is longer
_ADAPTER_SHARE = 0.25  # of the common words that as much gene would have
_BEFORE_VARIABLE_END = "1391R"  # the gene is so variable beyond it that it would pass for adapter
_WINDOW, _STRIDE = 64, 48  # in which primers are sought


def consensus(first: Codes, reads: Encoded, rows: Places) -> Codes:
    """Align the reads to `first` and take their vote, until it stays the same."""
    template = np.concatenate([_OVERHANG, first, _OVERHANG])
    template = vote(pile_up(template, reads, rows[:_FIRST_VOTERS]), enough_cover=0)
    return without_primers(polished(template, reads, rows))


def polished(template: Codes, reads: Encoded, rows: Places) -> Codes:
    for _ in range(_PASSES - 1):
        before, template = template, vote(pile_up(template, reads, rows[:MOST_VOTERS]))
        if np.array_equal(before, template):
            break
    return template


def vote(pile: Pile, enough_cover: int = _ENOUGH_COVER) -> Codes:
    winners = np.full(pile.shape[1:], GAP, np.uint8)
    cover = np.zeros(len(winners), np.int64)
    _vote(pile, winners, cover)
    if not cover.any():
        return winners[:0, 0]
    # Fragments thin the cover by degrees. It falls at once where most reads have lost a primer.
    nearby = sliding_window_view(np.pad(cover, _CLIFF), 2 * _CLIFF + 1).max(axis=1)
    least = np.maximum(_LEAST_COVER * nearby, min(_LEAST_COVER * cover.max(), enough_cover))
    outside = np.r_[-1, np.flatnonzero(cover <= least), len(cover)]
    longest = np.diff(outside).argmax()
    winners = winners[outside[longest] + 1 : outside[longest + 1]]
    return winners[winners != GAP]


def without_primers(sequence: Codes) -> Codes:
    """Cut at the primers beyond which there is no gene, but adapter or the rest of the operon."""
    for marker in MARKERS:
        inward = [s for s in marker.reverse_sites[::-1] if s[0].name != _BEFORE_VARIABLE_END]
        sequence = sequence[_cut(sequence, marker.forward_sites, 0) :]
        sequence = sequence[: len(sequence) - _cut(sequence, inward, 1)]
    return sequence


def _cut(sequence: Codes, sites: Sequence[Site], end: int) -> int:
    """The bases to take off that end. `sites` run inward, from the one at the gene's own end."""
    starts = np.arange(0, len(sequence), _STRIDE)
    stops = np.minimum(starts + _WINDOW, len(sequence))
    windows, outside = gather(sequence, starts, stops), len(sequence) - stops if end else starts
    for site in sites:
        found = primer_ends(windows, shortest(site), end)
        cuts = (outside + found)[
            (found > 0) & (outside + found <= len(sequence) - SHORTEST_OVERLAP)
        ]
        if len(cuts):
            cut = int(cuts.max() if end else cuts.min())  # a concatemer keeps its first copy
            spare = max(cut - _PRIMER, 0)
            beyond = sequence[len(sequence) - spare :] if end else sequence[:spare]
            is_adapter = common_share(beyond) < _ADAPTER_SHARE * common_share(sequence)
            return cut if site is sites[0] or is_adapter else 0
    return 0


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
