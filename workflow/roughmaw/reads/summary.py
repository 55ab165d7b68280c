"""A run in a few lines: its reads, the share named at each rank, and the commonest taxa."""

from collections import Counter

from roughmaw.io.references.lineages import UNASSIGNED, is_unnamed, unspell
from roughmaw.reads.abundance import OR, Abundances
from roughmaw.wording import joined

_COMMONEST = 5
_NAMES_SHOWN = 3


def summarize(abundances: Abundances) -> str:
    """Shares are of the reads that are in the count tables; those of `Species`, of all reads."""
    total, samples = abundances.total(), len(abundances.samples)
    lines = [f"{total:,} read{'s' * (total != 1)} in {samples:,} sample{'s' * (samples != 1)}"]
    if not total:
        return lines[0]
    taxa, named = Counter[str](), Counter[str]()
    for tally in abundances.samples.values():
        for (taxon, _), reads in tally.items():
            taxa[taxon] += reads
    for taxon, reads in taxa.items():
        names = [] if taxon == UNASSIGNED else unspell(taxon)
        named.update({r: reads for r, name in zip(abundances.ranks, names, strict=False) if name})
    ranks = [rank for rank in abundances.ranks if named[rank] or not is_unnamed(rank)]
    shares = (f"{rank} {named[rank] / total:.1%}" for rank in ranks)
    lines += [f"Named: {', '.join(shares) or 'none'}", "Commonest taxa:"]
    lines += [_line(n / total, taxon.rpartition(";")[2]) for taxon, n in _commonest(taxa)]

    if everything := abundances.species.total():
        groups = abundances.species_groups()
        del groups[""]
        alone = sum(reads for group, reads in groups.items() if OR not in group)
        lines.append(
            f"Species: one for {alone / everything:.1%} of reads, "
            f"and a short list for {(groups.total() - alone) / everything:.1%}"
        )
        lines += [_line(n / everything, _shortened(group)) for group, n in _commonest(groups)]
    return "\n".join(lines)


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return (+counts).most_common(_COMMONEST)


def _line(share: float, name: str) -> str:
    return f"  {share:6.1%}  {name}"


def _shortened(group: str) -> str:
    return joined(group.split(OR), _NAMES_SHOWN, "or")
