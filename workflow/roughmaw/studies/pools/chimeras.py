"""Chimeras: pools that are nearly the start of one commoner pool and the end of another."""

import numpy as np

from roughmaw.compute.threads import thread_map
from roughmaw.studies.pools.building import Pool
from roughmaw.studies.pools.matching import ONE_ORGANISM, Mask, joined
from roughmaw.studies.pools.piles import GAP, pile_up
from roughmaw.studies.pools.sketches import most_alike, sketch
from roughmaw.studies.segments import UNKNOWN, Places

_SKEW = 4  # one chimera is far rarer than its parents, since they can join in many places
_PIECES = 6  # each of which names the pools that are most like it
_PARENTS_PER_PIECE = 2
_GAIN = 4  # two parents leave at most a quarter of the differences that the best one leaves


def find_chimeras(pools: list[Pool], reads: Places, threads: int | None = None) -> Mask:
    """`pools` come commonest first, and have so many `reads`."""
    sequences = joined([pool.consensus for pool in pools])
    sketches = sketch(sequences)

    def is_chimera(row: int) -> bool:
        child, commoner = pools[row].consensus, np.count_nonzero(reads >= _SKEW * reads[row])
        pieces = sketch(joined(np.array_split(child, _PIECES)))
        parents = np.unique(most_alike(pieces, sketches[:commoner], _PARENTS_PER_PIECE)[0])
        pile = pile_up(child, sequences, parents[parents >= 0])
        is_covered = pile[:, :, 0] != UNKNOWN
        differs = (pile[:, :, 0] != child) & is_covered | (pile[:, :, 1] != GAP)
        heads = differs[is_covered.mean(axis=1) > 0.9].cumsum(axis=1)
        if len(heads) < 2:
            return False
        tails = heads[:, -1:] - heads
        by_one, by_two = heads[:, -1].min(), (heads.min(axis=0) + tails.min(axis=0)).min()
        allowed = (ONE_ORGANISM + pools[row].doubt()) * len(child)
        return bool(by_two <= allowed and _GAIN * by_two < by_one)

    return np.fromiter(thread_map(is_chimera, range(len(pools)), threads), np.bool_, len(pools))
