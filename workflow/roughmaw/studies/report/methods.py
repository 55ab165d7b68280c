"""How the findings came about, in sentences for a paper that are true of this run."""

from collections.abc import Iterator

from roughmaw.decisions import GIVEN, INFERRED, Decision
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.findings.depth import BLANK, SHALLOW
from roughmaw.studies.findings.design import PERMUTATIONS
from roughmaw.studies.findings.results import Comparison, Findings
from roughmaw.studies.report.wording import plural_rank
from roughmaw.studies.tree import tree_methods
from roughmaw.wording import counted, joined


def findings_methods(findings: Findings, table: FeatureTable) -> str:
    sentences = []
    if findings.left_out:
        sentences.append(f"Reads of {joined(list(findings.left_out), 20)} were then left out.")
    if len(table.ids) > 2:
        sentences.append(tree_methods(len(table.ids)))
    if findings.rarefied:
        limit = ", and counts that fell below the table's detection limit were dropped"
        sentences.append(
            f"Samples were rarefied once to {findings.depth:,} reads"
            f"{limit * bool(findings.undetectable)}. Observed features, Shannon's index (natural "
            "logarithms), Simpson's index and Faith's phylogenetic diversity were computed."
        )
    if len(findings.ordinated) > 2:
        sentences.append(
            "Bray–Curtis, Jaccard, unweighted UniFrac and normalised weighted UniFrac distances "
            "were ordinated by principal coordinates with scikit-bio."
        )
    if findings.comparison:
        sentences += _comparison(findings, findings.comparison)
    return " ".join([*sentences, *_settings(findings.decisions)])


def _settings(decisions: list[Decision]) -> Iterator[str]:
    for source, words in ((GIVEN, "were set"), (INFERRED, "were inferred from the data")):
        if own := [f"{row.setting} {row.value}" for row in decisions if row.source == source]:
            yield f"These settings {words}: {'; '.join(own)}."


def _comparison(findings: Findings, comparison: Comparison) -> list[str]:
    metadata, size = findings.metadata, len(comparison.samples)
    unused = [
        counted(number, *words)
        for kind, words in ((BLANK, ("blank",)), (SHALLOW, ("shallow sample",)))
        if (number := findings.faults.count(kind))
    ]
    tests = (
        "PERMANOVA (Anderson 2001), dispersion about centroids by PERMDISP (Anderson 2006) and "
        "alpha diversity by the Kruskal–Wallis statistic"
        if comparison.classes
        else "PERMANOVA (McArdle and Anderson 2001) and alpha diversity by Spearman's correlation"
    )
    sentences = [
        f"{size:,} samples were compared by {metadata.compare}"
        + (f", without {joined(unused)}." if unused else "."),
        f"Distances were tested by {tests}, each with {PERMUTATIONS} permutations.",
    ]
    if comparison.units < size:
        sentences.append(
            f"Samples with the same {metadata.groups} and {metadata.compare} were averaged, which "
            f"left {comparison.units:,} units."
        )
    if comparison.is_within_subjects:
        sentences.append(
            f"Each {metadata.groups} with several values of {metadata.compare} was a block in the "
            "permutations and the models."
        )
    sentences.append(
        "For differential abundance, rarefied counts were divided by each sample's median ratio "
        "over the common features (Anders and Huber 2010), and log2(x + 1) of each taxon was "
        "fitted by a linear model. Its variance was moderated toward that of taxa of like "
        "abundance (after Smyth 2004), and the HC2 standard error was used where it was larger."
    )
    if len(comparison.classes) > 2:
        sentences.append("Each class was set against the rest, with a Bonferroni correction.")
    sentences.append(
        "P values were adjusted over all ranks together (Benjamini and Hochberg 1995)."
    )
    if panel := comparison.panel:
        whole = f" that held out each {metadata.groups} whole" * bool(metadata.groups)
        sentences.append(
            f"A panel of {plural_rank(panel.rank)} was chosen by fuzzy-rough feature selection, "
            f"and its AUC estimated by repeated, nested {panel.folds}-fold cross-validation{whole}."
        )
    return sentences
