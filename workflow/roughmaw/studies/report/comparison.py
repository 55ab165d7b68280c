"""The report's account of diversity, the taxa that differ and the panel."""

import pandas as pd

from roughmaw.report.section import Section
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.files import METRICS
from roughmaw.studies.findings.differential import FALSE_DISCOVERY_RATE, Difference
from roughmaw.studies.findings.diversity import ALPHA_MEASURES
from roughmaw.studies.findings.results import Comparison, Findings
from roughmaw.studies.findings.taxa import feature_names, usual_rank
from roughmaw.studies.report.figures import alpha_figure, differences_figure, ordination_figure
from roughmaw.studies.report.wording import p_text, plural_rank, species_text
from roughmaw.wording import counted

_FEWEST_ORDINATED = 3
_MANY_LONE = 0.25  # of the features; so many single reads set the richness
_MOST_DRAWN = 20
_MOST_ROWS = 500


def diversity_section(findings: Findings, table: FeatureTable) -> Section:
    section = Section("Diversity")
    if not findings.rarefied:
        section.text("No sample has reads enough to measure diversity.")
        return section
    if len(findings.rarefied) > 1:
        section.text(
            f"{findings.depth:,} reads were drawn from each of {len(findings.rarefied):,} samples, "
            "so that a deeper sample does not look richer, or unlike the others."
        )
    lone = int((table.counts.sum(axis=1) == 1).sum())
    if lone > _MANY_LONE * len(table.ids):
        section.text(
            f"{lone:,} of the {counted(len(table.ids), table.kind)} have only one read, and may be "
            "errors. Trust the measures that weigh by reads over those that count features."
        )
    section.figure(
        alpha_figure(findings, table.samples),
        None,
        "Diversity within samples. A rarefaction curve that levels off had reads enough to find "
        "most of its sample's features; the dotted line is the depth drawn. Elsewhere a point is "
        "a sample" + ("." if findings.metadata.is_numeric else ", and a bar is a median."),
    )
    if len(findings.ordinated) >= _FEWEST_ORDINATED:
        section.figure(
            ordination_figure(findings, table.samples),
            None,
            "Principal coordinates: samples that lie close have similar communities. The left "
            "two weigh features by their reads, and the right two only by their presence. "
            "UniFrac counts related features as partly the same.",
        )
    if findings.comparison:
        tests = pd.DataFrame(findings.comparison.tests).rename(columns={"r_squared": "R²"})
        section.table(
            tests.assign(measure=tests.measure.map(METRICS | ALPHA_MEASURES)),
            "tests",
            "PERMANOVA asks whether communities differ, and PERMDISP whether they vary more in "
            "one class. R² is the share explained. These p are not adjusted for their number.",
            digits=3,
        )
    return section


def taxa_section(
    findings: Findings, comparison: Comparison, table: FeatureTable, names: Names
) -> Section:
    section, found = Section("Taxa that differ"), comparison.discoveries()
    section.text(
        f"{len(found):,} of {len(comparison.differences):,} taxa of all ranks differ at a false "
        f"discovery rate of {FALSE_DISCOVERY_RATE:.0%}. Changes are relative to the typical "
        f"{table.kind}, since reads do not tell absolute amounts. differential.tsv has every test."
    )
    if not found:
        return section
    called = dict(zip(table.ids, feature_names(names), strict=True))

    def name(row: Difference) -> str:
        if row.rank == table.kind:
            return f"{row.taxon}: {species_text(called[row.taxon])}"
        return species_text(row.taxon)

    rank = usual_rank([rank for rank in comparison.ranks if any(r.rank == rank for r in found)])
    drawn = [row for row in found if row.rank == rank][:_MOST_DRAWN]
    drawn.sort(key=lambda row: -row.log2_fold_change)
    contrast, labels = drawn[0].contrast, list(map(name, drawn))
    if len(comparison.classes) > 2:
        contrast = "a class vs the rest"
        labels = [f"{name(row)}, {row.contrast.removesuffix(' vs the rest')}" for row in drawn]
    elif not comparison.classes:
        contrast += f" of {findings.metadata.compare}"
    section.figure(
        differences_figure(drawn, labels, f"log₂ fold change, {contrast}"),
        None,
        f"The {plural_rank(rank)} that differ most surely, with one standard error. A change of 1 "
        "is twice as much, and of −1 half.",
    )
    rows = [
        (row.rank, name(row), row.contrast, row.log2_fold_change, p_text(row.p), p_text(row.q))
        for row in found[:_MOST_ROWS]
    ]
    section.table(
        pd.DataFrame(rows, columns=["rank", "taxon", "contrast", "log₂ fold change", "p", "q"]),
        "differing_taxa",
        f"{counted(len(rows), 'taxon', 'taxa')}, surest first. q is p adjusted for all the tests.",
        digits=2 if comparison.classes else 4,
        folded=len(rows) > _MOST_DRAWN,
    )
    return section


def panel_section(comparison: Comparison) -> Section:
    section, panel = Section("A panel of taxa"), comparison.panel
    if panel is None:
        section.text(f"No panel was chosen: {comparison.why_no_panel}.")
        return section
    section.text(
        f"The {plural_rank(panel.rank)} below were chosen to tell the classes apart together. "
        f"With the choice made anew in each of {panel.folds} folds, the AUC on held-out samples "
        f"was {panel.auc:.2f} (95% interval {panel.auc_low:.2f} to {panel.auc_high:.2f}), where "
        "0.5 is chance and 1 is perfect."
        + " The interval reaches chance, so do not rely on this list."
        * (panel.auc_low <= 0.5)
    )
    section.table(
        pd.DataFrame(panel.taxa).rename(columns={"chosen_percent": "percent of folds"}),
        "taxa_panel",
        "The panel, with the class that each taxon marks and how often the folds chose it too.",
        digits=0,
    )
    return section
