"""Pools from a sample of reads that fits in memory."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from roughmaw.compute.threads import spans, thread_map
from roughmaw.studies.pools.consensus import MOST_VOTERS, consensus, polished
from roughmaw.studies.pools.matching import (
    ONE_ORGANISM,
    SHORTEST_OVERLAP,
    Templates,
    fits_of,
    joined,
)
from roughmaw.studies.pools.piles import Bits, Codes, pile_up
from roughmaw.studies.pools.sketches import most_alike, sketch
from roughmaw.studies.pools.splitting import FEWEST_READS, other_organism
from roughmaw.studies.segments import Places, take
from roughmaw.words.alphabet import Encoded

LARGEST_GROUP = 500  # reads that are searched for a second organism

_READS_PER_ERROR = 100  # a consensus needs one more read for each percent of errors
_ATTEMPTS = 2
_CLOSE_SECOND = 0.85  # share of the nearest neighbour's words that links a read to the next, too
_CONTAINED = 0.8  # share of a consensus that another must cover to stand for it
_RIVALS = 3
_READS_AT_ONCE = 1024


class Pool(NamedTuple):
    consensus: Codes
    depth: int  # the reads that it was made from
    error_rate: float  # their median

    def doubt(self) -> float:
        """Roughly, the share of the consensus that may be wrong."""
        return self.error_rate / self.depth

    def is_deep_enough(self) -> bool:
        return self.depth >= max(FEWEST_READS, 1 + _READS_PER_ERROR * self.error_rate)


def add_pools(
    pools: list[Pool], reads: Encoded, threads: int | None, keep_thin: bool = False
) -> list[Pool]:
    """`pools` and those of `reads`, which come in a random order. The deepest is first."""
    sketches = sketch(reads)

    def resolve(groups: Iterable[Places]) -> list[Pool]:
        large = (rows[:LARGEST_GROUP] for rows in groups if len(rows) >= FEWEST_READS)
        found = thread_map(lambda rows: _organisms(reads, sketches, rows), large, threads)
        return list(chain.from_iterable(found))

    left = np.arange(len(sketches))
    for _ in range(_ATTEMPTS):
        drafts = distinct(pools + resolve(left[rows] for rows in _linked(sketches[left], threads)))
        nearest, fits = templates_of(drafts).match(take(reads, left), threads)
        placed = fits.are_possible()
        rebuilt = resolve(left[placed][rows] for rows in _groups(nearest[placed]))
        pools = distinct(pools + [pool for pool in rebuilt if keep_thin or pool.is_deep_enough()])
        left = left[~templates_of(pools).match(take(reads, left), threads)[1].are_close()]
    return without_fragments(pools)


def templates_of(pools: list[Pool]) -> Templates:
    return Templates.of([pool.consensus for pool in pools])


def read_at(reads: Encoded, row: int | np.integer) -> Codes:
    return reads.codes[reads.offsets[row] : reads.offsets[row + 1]]


def _linked(sketches: Bits, threads: int | None) -> list[Places]:
    """The groups that form when each read is linked to its nearest neighbours."""
    if len(sketches) < FEWEST_READS:
        return []
    pieces = (sketches[slice(*span)] for span in spans(0, len(sketches), _READS_AT_ONCE))
    found = thread_map(lambda piece: most_alike(piece, sketches, 3), pieces, threads)
    neighbours, shared = map(np.concatenate, zip(*found, strict=True))
    reads, ranks = np.nonzero((neighbours >= 0) & (shared >= _CLOSE_SECOND * shared[:, 1:2]))
    links = coo_array((np.ones(len(reads)), (reads, neighbours[reads, ranks])), [len(shared)] * 2)
    return _groups(connected_components(links, directed=False)[1])


def _groups(labels: Places) -> list[Places]:
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _organisms(reads: Encoded, sketches: Bits, group: Places) -> list[Pool]:
    """Split the group until each part is one organism, and leave out the reads of others."""
    pools, parts = [], [group]
    while parts:
        rows = parts.pop()
        # The read that shares most words with others is long, and has few errors.
        shared = most_alike(sketches[rows[:MOST_VOTERS]], sketches[rows], FEWEST_READS)[1]
        template = consensus(read_at(reads, rows[shared[:, -1].argmax()]), reads, rows)
        pile = pile_up(template, reads, rows)
        fits = fits_of(pile, template)
        if (side := other_organism(pile, template, np.median(fits.error_rates()))) is not None:
            parts += [rows[side], rows[~side]]
            continue
        own = fits.are_possible()
        if own.sum() >= FEWEST_READS:
            template = template if own.all() else polished(template, reads, rows[own])
            pools.append(Pool(template, int(own.sum()), float(np.median(fits.error_rates()[own]))))
    return [pool for pool in pools if len(pool.consensus) >= SHORTEST_OVERLAP]


def distinct(pools: list[Pool]) -> list[Pool]:
    """Deepest first, without those that may be the same organism as a deeper one."""
    return _first_of_each(sorted(pools, key=lambda pool: -pool.depth))


def without_fragments(pools: list[Pool]) -> list[Pool]:
    return _first_of_each(sorted(pools, key=lambda pool: -len(pool.consensus)))


def _first_of_each(pools: list[Pool]) -> list[Pool]:
    sequences = joined([pool.consensus for pool in pools])
    sketches, kept = sketch(sequences), np.empty(len(pools), np.int64)
    count = 0
    for row, pool in enumerate(pools):
        rivals = most_alike(sketches[row : row + 1], sketches[:count], _RIVALS)[0][0]
        rivals = kept[rivals[rivals >= 0]]
        fits = fits_of(pile_up(pool.consensus, sequences, rivals), pool.consensus)
        is_same = fits.error_rates() <= ONE_ORGANISM + pool.doubt()
        if pool.depth < FEWEST_READS and pool.error_rate:
            is_same |= fits.are_close(pool.doubt() / 2)  # about half of errors are substitutions
        if not (is_same & (fits.columns > _CONTAINED * len(pool.consensus))).any():
            kept[count], sketches[count] = row, sketches[row]
            count += 1
    return [pools[row] for row in kept[:count]]
