"""Lineages as taxonomies write them, to tuples of names and the ranks of their places."""

import re
from collections.abc import Iterable

from roughmaw.errors import InputError, logger
from roughmaw.io.grid import tidy
from roughmaw.io.references.lineage_positions import Style, place_by_position
from roughmaw.io.references.lineage_prefixes import has_prefix, place_by_prefix
from roughmaw.io.references.lineages import Lineage, is_of_another_genus, is_placeholder, trimmed
from roughmaw.wording import listing

_NUMBERED_PREFIX = re.compile(r"^D_\d+__")
_BOOTSTRAP = re.compile(r"\(\d+(\.\d+)?\)$")
_UNDECODED_BYTE = re.compile(r"\\x[89a-f][0-9a-f]|[\ufffd\udc80-\udcff]")
_ROOTS = ("root", "cellular organisms")


def parse_lineages(
    texts: Iterable[str], style: Style = "positional"
) -> tuple[dict[str, Lineage], tuple[str, ...]]:
    """The lineage of each distinct text, and the ranks of their places.

    `style` matters only without prefixes. Ranks that cannot be known are "level 1" and so on.
    """
    distinct = dict.fromkeys(texts)
    fields = list(map(_split, distinct))
    if any(has_prefix(name) for names in fields for name in names if "__" in name):
        paths, ranks = place_by_prefix(fields)
    else:
        paths, ranks = place_by_position(fields, style)
    if {"genus", "species"} <= set(ranks):
        _clear_foreign_species(paths, ranks.index("genus"), ranks.index("species"))
    lineages = [trimmed(["" if is_placeholder(name) else name for name in path]) for path in paths]
    return dict(zip(distinct, lineages, strict=True)), ranks[: max(map(len, lineages), default=0)]


def _clear_foreign_species(paths: list[list[str]], genus: int, species: int) -> None:
    """SILVA's species are the names that submitters gave, which are often their hosts'."""
    foreign = []
    for path in paths:
        if len(path) > max(genus, species) and is_of_another_genus(path[species], path[genus]):
            foreign.append(path[species])
            path[species] = ""
    if foreign:
        logger.info("Left out species that are not of their genus: %s", listing(sorted({*foreign})))


def _split(text: str) -> list[str]:
    if _UNDECODED_BYTE.search(text):
        raise InputError(f"the lineage {text!r} has a byte that is not UTF-8; save it as UTF-8")
    names = list(map(tidy, tidy(text).removesuffix(";").split(";")))
    if all(_BOOTSTRAP.search(name) for name in names):  # as mothur's classify.seqs writes them
        names = [_BOOTSTRAP.sub("", name) for name in names]
    while names and names[0].lower() in _ROOTS:
        del names[0]
    names = [_NUMBERED_PREFIX.sub("", name) for name in names]
    return names if any(names) else []
