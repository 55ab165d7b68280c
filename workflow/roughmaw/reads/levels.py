"""The seven levels at which confidence is learned, and the taxa of a reference at each.

References are sorted by lineage, so a taxon is a range of them, and a name under two parents is
two taxa. A level judges one name of a lineage. Any other name, such as a suborder, is right
whenever the next judged name below it is, and takes the confidence of that.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from roughmaw.io.references.lineages import RANKS, Lineage, genus_place, is_unnamed

LEVELS = len(RANKS)
DOMAIN, PHYLUM, CLASS, ORDER, FAMILY, GENUS, SPECIES = range(LEVELS)

_LEVEL_OF = {rank: level for level, rank in enumerate(RANKS)} | {"kingdom": DOMAIN}

Places = dict[int, int]  # by level, from the top: the place in a lineage of the name it judges


@lru_cache(maxsize=1 << 16)
def levels_of(lineage: Lineage, ranks: tuple[str, ...]) -> list[int]:
    """The level whose confidence each name gets. Those past `judged_depth` get the last one."""
    places = _judged_places(lineage, ranks)
    last = max(places, default=DOMAIN)
    return [
        next((level for level, judged in places.items() if judged >= place), last)
        for place in range(len(lineage))
    ]


@lru_cache(maxsize=1 << 16)
def judged_depth(lineage: Lineage, ranks: tuple[str, ...]) -> int:
    """How many of the names a level vouches for. The rest are such as strains."""
    return max(_judged_places(lineage, ranks).values(), default=-1) + 1


def count_taxa(lineages: Iterable[Lineage], ranks: tuple[str, ...], level: int) -> int:
    places = {lineage: _judged_places(lineage, ranks) for lineage in set(lineages)}
    return len({lineage[: its[level] + 1] for lineage, its in places.items() if level in its})


def taxon_ranges(lineages: Sequence[Lineage], ranks: tuple[str, ...]) -> NDArray[np.int32]:
    """By reference and level, the first and the end reference of its taxon.

    A gap in a lineage is filled by the next taxon below it, as if that were the only one of its
    family or order. Below the last name, the range is (0, 0).
    """
    runs = [(lineage, sum(1 for _ in members)) for lineage, members in groupby(lineages)]
    places = [_judged_places(lineage, ranks) for lineage, _ in runs]
    clades: dict[Lineage, list[int]] = {}
    # Where depths are uneven, one path may end in a clade that holds other paths' genera.
    genera: dict[Lineage, list[int]] = {}
    stop = 0
    for (lineage, size), its in zip(runs, places, strict=True):
        first, stop = stop, stop + size
        for depth in range(1, len(lineage) + 1):
            clades.setdefault(lineage[:depth], [first, stop])[1] = stop
        if GENUS in its:
            genera.setdefault(lineage[: its[GENUS] + 1], [first, stop])[1] = stop
    taxa = np.zeros((len(runs), LEVELS, 2), np.int32)
    for run, (lineage, _) in enumerate(runs):
        unfilled = 0
        for level, place in places[run].items():
            ranges = genera if level == GENUS else clades
            taxa[run, unfilled : level + 1], unfilled = ranges[lineage[: place + 1]], level + 1
    return np.repeat(taxa, [size for _, size in runs], axis=0)


def _judged_places(lineage: Lineage, ranks: tuple[str, ...]) -> Places:
    named = [place for place, name in enumerate(lineage) if name]
    places = {level: place for level, place in _places_by_rank(ranks).items() if place in named}
    if places and (max(places) > DOMAIN or not is_unnamed(ranks[named[-1]])):
        return places
    path = [lineage[place] for place in named]
    in_path = _places_in_path(path, len(ranks))
    return {level: named[place] for level, place in in_path.items() if place < len(path)}


@lru_cache
def _places_by_rank(ranks: tuple[str, ...]) -> Places:
    places: Places = {}
    for place, rank in enumerate(ranks):
        if rank in _LEVEL_OF:
            places.setdefault(_LEVEL_OF[rank], place)
    if "division" in ranks:  # the botanists' phylum, and PR2's
        places.setdefault(PHYLUM, ranks.index("division"))
    # A level without a rank takes the place after its parent's, if nothing else is known of that.
    for level in range(PHYLUM, LEVELS):
        place = places.get(level - 1, len(ranks)) + 1
        if place < len(ranks) and (level == SPECIES or is_unnamed(ranks[place])):
            places.setdefault(level, place)
    return dict(sorted(places.items()))


def _places_in_path(path: list[str], deepest: int) -> Places:
    """For names without ranks. No rank's name is inferred from it."""
    genus = genus_place(path)
    if genus is None:  # a shallow taxonomy ends at genera, and a deep one adds ranks in the middle
        genus = max(len(path), min(deepest, GENUS + 1)) - 1
    upper = {level: level for level in (DOMAIN, PHYLUM, CLASS) if level < genus - 1}
    order = {ORDER: genus - 2} if genus >= GENUS else {}
    family = {FAMILY: genus - 1} if genus else {}
    return upper | order | family | {GENUS: genus, SPECIES: genus + 1}
