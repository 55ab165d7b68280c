"""Chimeras: pools that start as one commoner pool and end as another organism."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.threads import thread_map
from roughmaw.studies.pools.building import Pool
from roughmaw.studies.pools.matching import ONE_ORGANISM, Mask, joined
from roughmaw.studies.pools.piles import GAP, pile_up
from roughmaw.studies.pools.sketches import most_alike, sketch
from roughmaw.studies.segments import UNKNOWN, Places

# By parent and column: the differences from the child so far.
Differences = NDArray[np.float64]

_SKEW = 4  # one chimera is far rarer than its parents, since they can join in many places
_PIECES = 6  # each of which names the pools that are most like it
_PARENTS_PER_PIECE = 2
_LEAST_COVER = 0.75  # of the child, by a parent
_CLIPPED = 0.2  # differences for each base of an end that one parent reaches, and another not
_GAIN = 3  # the second parent explains so many differences for each that is left
_LOPSIDED = 10  # times as many differences in one half as in the other, which relatives seldom have


def find_chimeras(pools: list[Pool], reads: Places, threads: int | None = None) -> Mask:
    """`pools` come commonest first, and have so many `reads`."""
    sequences = joined([pool.consensus for pool in pools])
    sketches = sketch(sequences)

    def is_chimera(row: int) -> bool:
        child, commoner = pools[row].consensus, np.count_nonzero(reads >= _SKEW * reads[row])
        pieces = sketch(joined(np.array_split(child, _PIECES)))
        parents = np.unique(most_alike(pieces, sketches[:commoner], _PARENTS_PER_PIECE)[0])
        pile = pile_up(child, sequences, parents[parents >= 0])
        pile = pile[np.mean(pile[:, :, 0] != UNKNOWN, axis=1) > _LEAST_COVER]
        if not len(pile):
            return False
        is_covered = pile[:, :, 0] != UNKNOWN
        differs = (pile[:, :, 0] != child) & is_covered | (pile[:, :, 1] != GAP)
        heads = (differs + _CLIPPED * (is_covered.any(axis=0) & ~is_covered)).cumsum(axis=1)
        return _has_two_parents(heads, pools[row].doubt()) or _is_half_a_parent(heads)

    return np.fromiter(thread_map(is_chimera, range(len(pools)), threads), np.bool_, len(pools))


def _has_two_parents(heads: Differences, doubt: float) -> bool:
    length, tails = heads.shape[1], heads[:, -1:] - heads
    by_one, by_two = heads[:, -1].min(), (heads.min(axis=0) + tails.min(axis=0)).min()
    return bool(by_one - by_two > max(_GAIN * (by_two - doubt * length), ONE_ORGANISM * length / 2))


def _is_half_a_parent(heads: Differences) -> bool:
    """Chimeras with one parent in common share a pool, whose other end is a blend."""
    nearest = heads[heads[:, -1].argmin()]
    first, whole = nearest[len(nearest) // 2], nearest[-1]
    fewer, more = sorted([first, whole - first])
    return bool(more > _LOPSIDED * fewer + 2 * ONE_ORGANISM * len(nearest))
