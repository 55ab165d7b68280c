"""The report's account of what the samples hold."""

import numpy as np
import pandas as pd

from roughmaw.report.section import Section
from roughmaw.report.shares import COLOURS, Band, View, add_shares
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.results import Findings
from roughmaw.studies.findings.taxa import Taxa, by_rank, kept_counts, mean_shares, usual_rank
from roughmaw.studies.report.strata import strata
from roughmaw.studies.report.wording import percent, plural_rank, species_text

_MOST_NAMED_BARS = 48
_MOST_ROWS = 100


def composition_section(findings: Findings, table: FeatureTable, names: Names) -> Section:
    section = Section("Composition")
    ranks = {taxa.rank: taxa for taxa in by_rank(kept_counts(table, findings.is_kept), names)}
    classes, others = strata(findings, table.samples)
    if not ranks or not classes:
        section.text("No sample has reads to show.")
        return section
    shown = usual_rank(list(ranks), table.kind)
    views = {rank: _view(taxa, classes, others, table.samples) for rank, taxa in ranks.items()}
    caption = (
        "Shares of the reads, from 0 to 100%"
        + ", with each mean above its samples" * any(len(own) > 1 for own in classes.values())
        + ". Choose a rank, and point at a bar for its taxon. An unclassified taxon is named as "
        "far as is sure."
    )
    add_shares(section, "composition", views, shown, caption)
    for rank in dict.fromkeys([shown, "species"] if "species" in ranks else [shown]):
        if rank == "species":
            section.text(_species_sentence(findings, table, names))
        section.table(
            _share_table(ranks[rank], classes),
            rank.replace(" ", "_"),
            f"The commonest {plural_rank(rank)}, as mean percent of a sample's reads.",
            digits=2,
            folded=table.kind == "ASV",
        )
    return section


def _commonest(
    taxa: Taxa, classes: dict[str, list[int]], most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the commonest taxa, and their mean shares in each class."""
    means = np.array([mean_shares(taxa.counts[:, members]) for members in classes.values()])
    rows = np.argsort(-means.sum(axis=0), kind="stable")[: min(most, means.any(axis=0).sum())]
    return rows, means[:, rows]


def _view(
    taxa: Taxa, classes: dict[str, list[int]], others: dict[str, list[int]], samples: list[str]
) -> View:
    rows, _ = _commonest(taxa, classes, len(COLOURS))
    shares = (taxa.counts[rows].toarray() / taxa.counts.sum(axis=0).clip(min=1)).T
    bands = []
    for name, members in (*classes.items(), *others.items()):
        if len(members) == 1:
            label = samples[members[0]] + f" ({name})" * (name != samples[members[0]])
            bands.append(Band(label, shares[members], True))
            continue
        bands.append(Band(name, shares[members].mean(axis=0, keepdims=True), True))
        if len(samples) <= _MOST_NAMED_BARS:
            bands += [Band(samples[sample], shares[[sample]]) for sample in members]
        else:
            order = np.argsort(-shares[members, 0], kind="stable")
            bands.append(Band(f"{len(members):,} samples", shares[members][order]))
    return View([species_text(taxa.names[row]) for row in rows], bands)


def _share_table(taxa: Taxa, classes: dict[str, list[int]]) -> pd.DataFrame:
    rows, means = _commonest(taxa, classes, _MOST_ROWS)
    shares = pd.DataFrame(100 * means.T, columns=list(classes))
    named = [taxa.names[row].replace("|", " / ") for row in rows]
    shares.insert(0, taxa.rank, named, allow_duplicates=True)
    return shares


def _species_sentence(findings: Findings, table: FeatureTable, names: Names) -> str:
    reads = table.counts.sum(axis=1) * findings.is_kept
    sizes = np.array([len(name.split("|")) if name else 0 for name in names.species])
    if not sizes.any():
        return "Species are those of the reference's own lineages."
    one, several = (reads[which].sum() / reads.sum() for which in (sizes == 1, sizes > 1))
    return (
        f"{percent(one).capitalize()} of the reads have one species, and {percent(several)} a "
        "group that these sequences cannot tell apart. Any others were given no species."
    )
