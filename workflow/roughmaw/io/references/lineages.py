"""Lineages as tuples of names in which a rank never shifts, and how they are spelt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

Lineage = tuple[str, ...]  # "" is a rank without a name; a lineage never ends in one

RANKS = ("domain", "phylum", "class", "order", "family", "genus", "species")
# In their usual order. A reference may order them otherwise, and add ranks of its own.
NAMED_RANKS = (
    *("domain", "kingdom", "subkingdom", "supergroup", "division", "subdivision"),
    *("superphylum", "phylum", "subphylum", "superclass", "class", "subclass", "infraclass"),
    *("superorder", "order", "suborder", "infraorder", "superfamily", "family", "subfamily"),
    *("tribe", "subtribe", "genus", "subgenus", "species_group", "species_subgroup"),
    *("species", "subspecies", "strain"),
)
UNASSIGNED = "Unassigned"

# A rank names a file, so it is one or two short words in lower case, or `unnamed_rank`.
RANK_PATTERN = r"[a-z]{1,20}(?:_[a-z]{1,20})?"
RANK_OF_LETTER = {rank[0]: rank for rank in ("kingdom", *RANKS)} | {"t": "strain"}

_LETTER_OF = {rank: letter for letter, rank in RANK_OF_LETTER.items()}
_PREFIX = re.compile(rf"^(?:{RANK_PATTERN})?__")
_PLACEHOLDER = re.compile(
    r"(uncultured|unidentified|unclassified|unknown|unassigned|ambiguous_taxa)(?![a-z]).*"
    r"|(.*[ _])?metagenome|.*[ _](unclassified|sp\.?)|incertae[ _]sedis"
    r"|.*_(phy|cls|ord|fam|gen)_incertae_sedis|other|#?n/?a|nan|null|none|[-_?.]*",
    re.IGNORECASE,
)
_NO_EPITHETS = (
    "spp?|cf|aff|str|strain|bacterium|archaeon|(?:endo)?symbiont|enrichment"
    "|group|clade|genomosp|genera|genus|sensu|incertae|unclassified"
)
_EPITHET = re.compile(rf"[ _](?!(?:{_NO_EPITHETS})(?![a-z]))[a-z][a-z-]+(?![^ _])")
_LEADING_GENUS = re.compile(r"(?:Candidatus[ _])?([A-Z][a-z]+)[ _][a-z]")


class LabelledSequences(NamedTuple):
    ids: list[str]
    sequences: list[bytes]
    lineages: list[Lineage]
    ranks: tuple[str, ...] = RANKS[:-1]


def unnamed_rank(place: int) -> str:
    """What stands for a rank that the reference does not tell. Places count from 0."""
    return f"level {place + 1}"


def is_unnamed(rank: str) -> bool:
    return rank.startswith("level ")


def spell(lineage: Lineage, ranks: Sequence[str]) -> list[str]:
    """The names with prefixes: QIIME 2's letters, or a whole word for a rank that has none.

    >>> spell(("Bacteria", "", "Bacillidae", "B12"), ("domain", "class", "subclass", "level 4"))
    ['d__Bacteria', 'c__', 'subclass__Bacillidae', 'B12']
    """
    return [_with_prefix(name, rank) for name, rank in zip(lineage, ranks, strict=False)]


def unspell(text: str) -> list[str]:
    """The names in a lineage that roughmaw wrote, without their prefixes."""
    return [_PREFIX.sub("", name) for name in text.split(";")]


def _with_prefix(name: str, rank: str) -> str:
    if is_unnamed(rank):
        return f"__{name}" if _PREFIX.match(name) else name  # or `unspell` would cut the name
    return f"{_LETTER_OF.get(rank, rank)}__{name}"


def is_placeholder(name: str) -> bool:
    """Whether the name only says that the taxon is not known."""
    return bool(_PLACEHOLDER.fullmatch(name))


def binomial(organism: str, genus: str) -> str:
    """The first two words of `organism` if they name a species of `genus`, else nothing."""
    # SILVA writes merged genera as "Escherichia-Shigella" and split ones as "Prevotella 7".
    for name in (genus, *re.split(r"[-/ _]", genus)):
        if name and organism.startswith(name) and (epithet := _EPITHET.match(organism, len(name))):
            return organism[: epithet.end()]
    return ""


def is_of_another_genus(species: str, genus: str) -> bool:
    """Whether `species` starts with a genus that is no word of `genus`, as a host's name does.

    A bare epithet starts with none. NCBI's brackets say that a species is filed elsewhere.

    >>> is_of_another_genus("Triticum_aestivum", "Vibrio")
    True
    >>> is_of_another_genus("Shigella_flexneri", "Escherichia-Shigella")
    False
    """
    named = _LEADING_GENUS.match(species)
    return bool(genus and named and named[1].lower() not in re.findall("[a-z]+", genus.lower()))


def genus_place(names: Sequence[str]) -> int | None:
    """Where the genus stands, or would stand, if the names themselves show it.

    The codes of nomenclature end a family in -aceae and an order in -ales, and start a species
    with its genus.
    """
    bare = [name.strip('"[]') for name in names]
    families = (place + 1 for place, name in enumerate(bare) if name.endswith("aceae"))
    genera = (place for place, name in enumerate(bare[1:]) if binomial(name, bare[place]))
    orders = (place + 2 for place, name in enumerate(bare) if name.endswith("ales"))
    return next((place for clue in (families, genera, orders) for place in clue), None)


def trimmed(names: list[str]) -> Lineage:
    """Without the unnamed ranks at the end."""
    while names and not names[-1]:
        names.pop()
    return tuple(names)
