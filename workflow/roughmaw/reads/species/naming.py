"""From a read's nearest strains to its species: one, a short list, or none."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from roughmaw.reads.classify import batched, map_distinct
from roughmaw.reads.species.index import SpeciesIndex
from roughmaw.reads.species.neighbours import Neighbours, find_neighbours

MOST_NAMES = 20
_SAME_SPECIES = 0.013  # Kim et al. (2014): genes that differ by more are of different species
_MARGIN = 0.004
_REACH = 0.008


class SpeciesCall(NamedTuple):
    names: tuple[str, ...] = ()  # the likeliest first; none if the organism seems new
    identity: float | None = None  # percent, to the nearest named strain


def name_species(
    index: SpeciesIndex, sequences: Sequence[bytes], threads: int | None = None
) -> list[SpeciesCall]:
    """A call for each sequence, which depends on that sequence and the index alone."""
    calls = map_distinct(partial(name_batch, index), batched(sequences), threads)
    return list(chain.from_iterable(calls))


def name_batch(index: SpeciesIndex, sequences: list[bytes]) -> list[SpeciesCall]:
    found = find_neighbours(index, sequences, _REACH)
    return [_call(index, near) if near else SpeciesCall() for near in found]


def _call(index: SpeciesIndex, near: Neighbours) -> SpeciesCall:
    identity = float(near.identities[0])
    if near.edits[0] - near.errors > _SAME_SPECIES * near.length:
        return SpeciesCall((), identity)
    fits = near.edits <= near.edits[0] + _MARGIN * near.length
    names = tuple(dict.fromkeys(index.species[row] for row in near.rows[fits]))
    return SpeciesCall(names if len(names) <= MOST_NAMES else (), identity)
