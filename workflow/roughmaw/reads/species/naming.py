"""From a read's nearest strains to its species: one, a short list, or none.

A strain is seldom identical to its own type strain, and may well be nearer to another. So each
species gets a chance, which falls with its distance as a power law, and all likely ones are listed.
"""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import sqrt
from typing import NamedTuple

import numpy as np

from roughmaw.reads.abundance import OR
from roughmaw.reads.classify import batched, map_distinct
from roughmaw.reads.species.index import SpeciesIndex
from roughmaw.reads.species.neighbours import Neighbours, find_neighbours

_SAME_SPECIES = 0.013  # Kim et al. (2014): genes that differ by more are of different species
_STRICTER_BY = 1.5  # edits; in a short read, one or two say more than their share suggests
# A species' weight is (_USUAL_DISTANCE + distance) ** -_STEEPNESS, as fitted to gold's genomes.
_USUAL_DISTANCE, _STEEPNESS = 0.006, 6
_FAME = 0.5  # the power of its number of records: what was often sequenced is often met
_LEAST_CHANCE = 0.06  # of a listed species; lower gives longer lists for few more right ones
_LEAST_TOTAL = 0.75  # among many close species, the list goes on until it has this chance
MOST_NAMES = 20
_REACH = 0.01  # so much further than the nearest, a species has next to no chance


class SpeciesCall(NamedTuple):
    names: tuple[str, ...] = ()  # the likeliest first; none if it seems new, or too many fit
    identity: float | None = None  # percent, to the nearest named strain


def name_species(
    index: SpeciesIndex, sequences: Sequence[bytes], threads: int | None = None
) -> list[SpeciesCall]:
    """A call for each sequence, which depends on that sequence and the index alone."""
    calls = map_distinct(partial(name_batch, index), batched(sequences), threads)
    return list(chain.from_iterable(calls))


def name_batch(index: SpeciesIndex, sequences: list[bytes]) -> list[SpeciesCall]:
    return [
        SpeciesCall(_likely_names(index, near), float(near.identities[0]))
        if near
        else SpeciesCall()
        for near in find_neighbours(index, sequences, _REACH)
    ]


def _likely_names(index: SpeciesIndex, near: Neighbours) -> tuple[str, ...]:
    errors = min(near.errors, near.edits[0])
    allowed = max(_SAME_SPECIES * near.length - _STRICTER_BY, 0)
    if near.edits[0] - errors > allowed + sqrt(errors):  # the root is the doubt in that count
        return ()
    first_of: dict[str, int] = {}
    for place, row in enumerate(near.rows.tolist()):
        first_of.setdefault(index.species[row], place)
    places = list(first_of.values())
    rows, edits = near.rows[places], near.edits[places]
    distances = (edits - errors) / near.length
    weights = (_USUAL_DISTANCE + distances) ** -_STEEPNESS * index.records[rows] ** _FAME
    order = np.argsort(-weights, kind="stable")
    chances = weights[order] / weights.sum()
    last_needed = chances[np.searchsorted(chances.cumsum(), _LEAST_TOTAL)]
    is_listed = (chances >= min(_LEAST_CHANCE, last_needed)) | (edits[order] == edits[0])
    listed = (index.species[row] for row in rows[order][is_listed])
    names = dict.fromkeys(name for several in listed for name in several.split(OR))
    return tuple(names) if len(names) <= MOST_NAMES else ()
