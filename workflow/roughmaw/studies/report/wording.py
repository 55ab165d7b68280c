"""Numbers and lists as they stand in a sentence."""

from collections.abc import Sequence

SIGNIFICANT = 0.05
_LONGEST_NAME = 44
_SPECIES_SHOWN = 2


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def joined(words: Sequence[str], most: int = 8) -> str:
    """
    >>> joined(["a", "b", "c"]), joined(["a", "b", "c", "d"], 2)
    ('a, b and c', 'a, b and 2 more')
    """
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def p_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def plural_rank(rank: str) -> str:
    irregular = {"phylum": "phyla", "class": "classes", "family": "families", "genus": "genera"}
    if rank.startswith("level "):
        return f"taxa at {rank}"
    return irregular.get(rank, rank if rank.endswith("species") else f"{rank}s")


def species_text(name: str) -> str:
    """A group that the gene cannot split, cut short if it is long."""
    species = name.split("|")
    if len(species) > _SPECIES_SHOWN + 1:
        species[_SPECIES_SHOWN:] = [f"{len(species) - _SPECIES_SHOWN} more"]
    return " / ".join(species)


def shortened(name: str, most: int = _LONGEST_NAME) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
