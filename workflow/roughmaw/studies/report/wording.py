"""A study's numbers and taxa as they stand in a sentence."""

SIGNIFICANT = 0.05
_LONGEST_NAME = 44
_SPECIES_SHOWN = 6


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
    """A group that the gene cannot split, with each genus once, and cut short if it is long.

    >>> species_text("Escherichia fergusonii|Shigella sonnei|Escherichia coli")
    'Escherichia fergusonii/coli or Shigella sonnei'
    """
    species = name.split("|")
    if len(species) == 1:
        return name
    epithets: dict[str, list[str]] = {}
    for binomial in species[:_SPECIES_SHOWN]:
        genus, _, epithet = binomial.rpartition(" ")
        epithets.setdefault(genus, []).append(epithet)
    more = [f"{len(species) - _SPECIES_SHOWN} more"] * (len(species) > _SPECIES_SHOWN)
    return " or ".join([*(f"{genus} {'/'.join(own)}" for genus, own in epithets.items()), *more])


def shortened(name: str, most: int = _LONGEST_NAME) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
