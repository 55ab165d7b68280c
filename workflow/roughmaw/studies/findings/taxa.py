"""Features gathered into taxa, under the names that a reader knows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from roughmaw.io.references.lineages import UNASSIGNED, Lineage, trimmed
from roughmaw.reads.abundance import names_for
from roughmaw.studies.community import FeatureTable, Names

ORGANELLES = ("chloroplast", "mitochondria")


class Taxa(NamedTuple):
    rank: str
    names: list[str]
    counts: csr_array  # taxa × samples


def left_out(names: Names, exclude: Sequence[str]) -> dict[str, NDArray[np.bool_]]:
    """The features of each organelle, and of each name in `exclude`."""
    terms = [names_for(*outcome) for outcome in names.outcomes()]
    asked = {name.strip().casefold(): name.strip() for name in (*exclude, *ORGANELLES)}
    return {
        name: np.array([key in own for own in terms], bool) for key, name in asked.items() if key
    }


def kept_counts(table: FeatureTable, is_kept: NDArray[np.bool_]) -> csc_array:
    """The counts, with none for the features that are left out."""
    counts = csc_array(table.counts, dtype=np.int64, copy=True)
    counts.data *= is_kept[counts.indices]
    counts.eliminate_zeros()
    return counts


def taxon_name(lineage: Lineage, depth: int) -> str:
    """What to call a lineage at the rank `depth`, counted from 1.

    >>> taxon_name(("Bacteria", "Bacillota"), 3)
    'unclassified Bacillota'
    """
    known = trimmed(list(lineage[:depth]))
    if not known:
        return UNASSIGNED
    return known[-1] if len(known) == depth else f"unclassified {known[-1]}"


def feature_names(names: Names) -> list[str]:
    """Each feature's species, or else its genus or whatever is known above that."""
    depth = names.ranks.index("genus") + 1 if "genus" in names.ranks else len(names.ranks)
    return [
        species or taxon_name(taxon, max(depth, len(taxon)))
        for taxon, species in zip(names.taxa, names.species, strict=True)
    ]


def by_rank(counts: csc_array, names: Names) -> list[Taxa]:
    """The counts at each rank below the first, which hardly ever tells samples apart."""
    ranks, lineages = names.ranked_lineages()
    depths = range(min(2, len(ranks)), len(ranks) + 1) if ranks else ()
    return [_gather(counts, lineages, ranks[depth - 1], depth) for depth in depths]


def as_taxa(counts: csc_array, table: FeatureTable) -> Taxa:
    return Taxa(table.kind, table.ids, csr_array(counts))


def usual_rank(ranks: Sequence[str], kind: str = "ASV") -> str:
    """The rank that people speak of: genus, or species if the reads were long."""
    wanted = ("species", "genus") if kind == "organism" else ("genus",)
    return next((rank for rank in wanted if rank in ranks), ranks[-1])


def mean_shares(counts: csr_array) -> NDArray[np.float64]:
    """Each taxon's share of a sample, on average. Deep samples count no more than others."""
    return counts @ (1 / counts.sum(axis=0).clip(min=1)) / max(counts.shape[1], 1)


def _gather(counts: csc_array, lineages: list[Lineage], rank: str, depth: int) -> Taxa:
    # The species is named on its own evidence, so it is one taxon whatever was called above it.
    keys = [
        ("",) * (depth - 1) + lineage[-1:]
        if rank == "species" and len(lineage) == depth and " " in lineage[-1]
        else trimmed(list(lineage[:depth]))
        for lineage in lineages
    ]
    row_of = {key: row for row, key in enumerate(sorted(set(keys)))}
    rows = np.array([row_of[key] for key in keys], int)
    members = csr_array(
        (np.ones(len(keys), np.int64), (rows, np.arange(len(keys)))), (len(row_of), len(keys))
    )
    plain = [taxon_name(key, depth) for key in row_of]
    uses = Counter(plain)
    names = [
        name if uses[name] == 1 else f"{name} ({';'.join(key[:-1])})"
        for name, key in zip(plain, row_of, strict=True)
    ]
    return Taxa(rank, names, csr_array(members @ counts))
