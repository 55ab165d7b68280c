"""The ranks of lineages without prefixes, from where their orders, families and species stand."""

from collections import Counter
from typing import Literal

from roughmaw.io.references.lineages import RANKS, binomial, genus_place, unnamed_rank

# A short lineage has lost its lower ranks if "positional" (DADA2, mothur). A "path" may skip any
# (RDP), and an "organism" path ends with the name of one (SILVA).
Style = Literal["positional", "path", "organism"]

_GENUS = RANKS.index("genus")
_PROKARYOTES = ("Bacteria", "Archaea")
_DOMAINS = (*_PROKARYOTES, "Eukaryota", "Eukarya")
_PR2_RANKS = {  # by the place of the genus: releases 4 and 5
    6: ("kingdom", "supergroup", "division", *RANKS[2:]),
    7: ("domain", "supergroup", "division", "subdivision", *RANKS[2:]),
}
# Even where every rank has its column, a few names have the ending of another rank.
_MOST_STRAYS = 0.05


def place_by_position(
    lineages: list[list[str]], style: Style
) -> tuple[list[list[str]], tuple[str, ...]]:
    """Each lineage with its names in the places of their ranks, and those ranks."""
    if style == "organism":
        return _place_organisms(lineages)
    return lineages, _ranks(lineages, _genus_column(lineages, style))


def _place_organisms(lineages: list[list[str]]) -> tuple[list[list[str]], tuple[str, ...]]:
    """SILVA gives bacteria and archaea fixed ranks, and eukaryotes paths of any depth."""
    prokaryotes = [names[:-1] for names in lineages if names[1:] and names[0] in _PROKARYOTES]
    genus = _genus_column(prokaryotes, "positional")
    placed = []
    for names in lineages:
        path = names[:-1] or names
        species = binomial(names[-1], names[-2]) if names[1:] else ""
        if genus is None or not path:
            placed.append([*path, species])
        elif path[0] in _PROKARYOTES:
            placed.append([*path, species] if len(path) == genus + 1 else path)
        else:  # the path follows the named ranks, so that no clade is passed off as one of them
            placed.append([path[0], *[""] * (genus + 1), *path[1:], species])
    return placed, _ranks(placed, genus)


def _genus_column(lineages: list[list[str]], style: Style) -> int | None:
    """The place that the genus has in every lineage, if there is one."""
    depths = {len(names) for names in lineages if names}
    clues = [(place, names) for names in lineages if (place := genus_place(names)) is not None]
    has_usual_depth = max(depths, default=0) - _GENUS in (1, 2)
    if not clues:
        is_even = style == "positional" or len(depths) == 1
        is_deep = max(depths, default=0) > _GENUS and _tops(lineages) <= set(_PROKARYOTES)
        return _GENUS if is_even and (has_usual_depth or is_deep) else None
    ((genus, agreeing),) = Counter(place for place, _ in clues).most_common(1)
    if len(depths) == 1 or (style == "positional" and has_usual_depth):
        return genus
    if style == "path":  # a stray there has skipped or added a rank
        return genus if agreeing == len(clues) else None
    return genus if agreeing >= (1 - _MOST_STRAYS) * len(clues) else None


def _ranks(lineages: list[list[str]], genus: int | None) -> tuple[str, ...]:
    known = {} if genus is None else _known_ranks(lineages, genus)
    deepest = max(map(len, lineages), default=0)
    return tuple(known.get(place) or unnamed_rank(place) for place in range(deepest))


def _known_ranks(lineages: list[list[str]], genus: int) -> dict[int, str]:
    tops = _tops(lineages)
    has_domains = not tops.isdisjoint(_DOMAINS)
    if genus == _GENUS or (genus < _GENUS and not has_domains):
        return dict(enumerate(RANKS[_GENUS - genus :]))
    if genus == _GENUS + 1 and any(names[1].endswith("ati") for names in lineages if names[1:]):
        return dict(enumerate(("domain", "kingdom", *RANKS[1:])))  # as in Bacillati
    if genus in _PR2_RANKS and "Eukaryota" in tops:
        return dict(enumerate(_PR2_RANKS[genus]))
    lowest = RANKS[-4:] if genus > _GENUS else RANKS[-3:]
    known = dict(enumerate(lowest, start=genus + 2 - len(lowest)))
    return known | {0: "domain"} if has_domains else known


def _tops(lineages: list[list[str]]) -> set[str]:
    return {names[0].partition(":")[0] for names in lineages if names}  # PR2 has Eukaryota:plas
