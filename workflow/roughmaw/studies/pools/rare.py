"""Organisms with too few reads for a good consensus."""

import numpy as np

from roughmaw.studies.conserved import conserved_bases, is_gene
from roughmaw.studies.pools.building import Pool, add_pools, distinct, read_at, templates_of
from roughmaw.studies.pools.chimeras import find_chimeras
from roughmaw.studies.pools.consensus import without_primers
from roughmaw.studies.pools.drawing import Draw
from roughmaw.studies.segments import take

_ACCURATE = 0.01  # error rate of a run whose qualities can be believed when they vouch for a read
_USUAL_ERRORS = 0.05  # assumed where no pool shows the run's rate
_WHOLE = 0.5  # share of the usual length; a shorter read could be part of another's gene
# Fewer noisy reads than this share are mostly artefacts, and leaving them out changes little.
_TOO_MANY_TO_LOSE = 0.05


def add_rare_pools(pools: list[Pool], left: Draw, threads: int | None) -> list[Pool]:
    """A read that fits no pool is one if it is accurate, or if such reads are many."""
    rate = float(np.median([pool.error_rate for pool in pools] or [_USUAL_ERRORS]))
    is_accurate = left.is_sound & (rate <= _ACCURATE or not pools)
    is_left = ~templates_of(pools).match(left.reads, threads)[1].are_possible()
    most_lost = _TOO_MANY_TO_LOSE * left.total
    rows = np.flatnonzero(is_left if is_left.sum() > most_lost else is_left & is_accurate)
    lone = {
        row: Pool(without_primers(read_at(left.reads, row)), 1, 0.0 if is_accurate[row] else rate)
        for row in rows
    }
    rows = rows.compress(_are_organisms(list(lone.values()), pools, threads))
    if np.count_nonzero(~is_accurate[rows]) > most_lost:
        pools = add_pools(pools, take(left.reads, rows), threads, keep_thin=True)
    else:
        rows = rows[is_accurate[rows]]
    # Of an organism's reads, the one with most conserved bases is long, and has few errors.
    best_first = sorted(rows, key=lambda row: -conserved_bases(lone[row].consensus).sum())
    return distinct(pools + [lone[row] for row in best_first])


def _are_organisms(lone: list[Pool], pools: list[Pool], threads: int | None) -> list[bool]:
    """Which reads are neither fragments, nor other DNA, nor chimeras of the pools."""
    shortest = _WHOLE * np.median([len(pool.consensus) for pool in pools or lone] or [0])
    depths = np.array([pool.depth for pool in pools + lone], np.int64)
    are_chimeras = find_chimeras(pools + lone, depths, threads)[len(pools) :]
    return [
        len(read.consensus) >= shortest and is_gene(read.consensus) and not is_chimera
        for read, is_chimera in zip(lone, are_chimeras, strict=True)
    ]
