"""The ranks of lineages whose names carry them, as in `g__Vibrio` and `suborder__Frankineae`."""

import re
from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from roughmaw.errors import InputError
from roughmaw.io.references.lineages import (
    NAMED_RANKS,
    RANK_OF_LETTER,
    RANK_PATTERN,
    RANKS,
    is_placeholder,
    unnamed_rank,
)

_PREFIXED = re.compile(rf"((?i:{'|'.join(NAMED_RANKS)}|superkingdom|[a-z])|{RANK_PATTERN})__(.*)")
_SYNONYMS = RANK_OF_LETTER | {"sk": "domain", "superkingdom": "domain"}
_NO_RANKS = ("root", "rootrank", "clade", "no_rank", "norank")  # they have no fixed place
_RANK_AFTER = dict(pairwise(("", *RANKS))) | {"kingdom": "phylum"}


def rank_called(word: str) -> str:
    """The rank that a prefix or a column's heading stands for."""
    word = word.lower().replace(" ", "_")
    return _SYNONYMS.get(word, word)


def has_prefix(name: str) -> bool:
    return bool(_PREFIXED.fullmatch(name))


def place_by_prefix(lineages: list[list[str]]) -> tuple[list[list[str]], tuple[str, ...]]:
    """Each lineage with a name or "" for every rank, and the ranks in the order of the file."""
    named = list(map(_by_rank, lineages))
    if not any("domain" in names and "kingdom" in names for names in named):
        # Both then stand for the top rank, as in files joined from two sources.
        top = "domain" if any("domain" in names for names in named) else "kingdom"
        named = [
            {top if rank == "kingdom" else rank: name for rank, name in names.items()}
            for names in named
        ]
    filled = {rank for names in named for rank, name in names.items() if name}
    in_order = _in_order(dict.fromkeys(map(tuple, named)))
    ranks = tuple(rank for rank in in_order if rank in filled or rank in RANK_OF_LETTER.values())
    return [[names.get(rank, "") for rank in ranks] for names in named], ranks


def _by_rank(fields: list[str]) -> dict[str, str]:
    """A name without a prefix has the rank after the one before it, if that is free."""
    matches = list(map(_PREFIXED.fullmatch, fields))
    stated = [rank_called(match[1]) for match in matches if match]
    names: dict[str, str] = {}
    rank = ""
    for place, (field, match) in enumerate(zip(fields, matches, strict=True)):
        if match:
            rank, name = rank_called(match[1]), match[2].strip()
        else:
            rank, name = _RANK_AFTER.get(rank, ""), field.removeprefix("__")
            if not rank or rank in stated:
                rank = unnamed_rank(place)
        if rank in _NO_RANKS or not (match or name):
            continue
        if names.get(rank) and not is_placeholder(name) and name != names[rank]:
            raise InputError(f"the lineage {';'.join(fields)!r} has two names for its {rank}")
        names[rank] = names.get(rank) or name
    return names


def _in_order(orders: Collection[tuple[str, ...]]) -> list[str]:
    """One order of ranks that agrees with each of `orders`; where they leave it open, the usual."""
    used = dict.fromkeys(rank for order in orders for rank in order)
    sorter = TopologicalSorter[str](dict.fromkeys(used, ()))
    for order in (*orders, [rank for rank in RANKS if rank in used]):
        for above, below in pairwise(order):
            sorter.add(below, above)
    try:
        sorter.prepare()
    except CycleError as error:
        if used.keys() <= set(NAMED_RANKS):
            return _as_usual(used)
        clash = ", ".join(dict.fromkeys(error.args[1]))
        raise InputError(f"the lineages disagree on the order of the ranks {clash}") from None
    ranks: list[str] = []
    ready: list[str] = []
    while sorter.is_active():
        first, *ready = _as_usual([*ready, *sorter.get_ready()])
        ranks.append(first)
        sorter.done(first)
    return ranks


def _as_usual(ranks: Iterable[str]) -> list[str]:
    """Unknown ranks come first, which keeps each next to the rank that it follows."""
    return sorted(ranks, key=lambda rank: NAMED_RANKS.index(rank) if rank in NAMED_RANKS else -1)
