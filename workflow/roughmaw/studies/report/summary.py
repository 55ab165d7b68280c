"""What a study found, in a few sentences."""

from collections import Counter

import numpy as np

from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.files import METRICS
from roughmaw.studies.findings.depth import BLANK, SHALLOW
from roughmaw.studies.findings.differential import FALSE_DISCOVERY_RATE
from roughmaw.studies.findings.permutation import PERMANOVA, PERMDISP
from roughmaw.studies.findings.results import ALONE, Comparison, Findings
from roughmaw.studies.findings.taxa import by_rank, kept_counts, mean_shares, usual_rank
from roughmaw.studies.report.wording import SIGNIFICANT, p_text, percent, plural_rank, species_text
from roughmaw.wording import counted, joined

_TAXA_NAMED = 3
_NOT_COMPARED = {
    SHALLOW: "With too few reads",
    BLANK: "Taken for blanks",
    ALONE: "Alone in a class",
}


def headline(findings: Findings, table: FeatureTable, names: Names) -> list[str]:
    """The report's opening sentences: the comparison first, and then what it rests on."""
    sentences, metadata = [], findings.metadata
    if comparison := findings.comparison:
        sentences += [
            _composition(findings, comparison),
            _alpha(findings, comparison),
            _taxa(findings, comparison),
            _panel(comparison),
        ]
    elif metadata.compare:
        sentences.append(f"{metadata.compare} was not compared: {findings.why_no_comparison}.")
    sentences += [_yield(table), _commonest(findings, table, names), *_left_out(findings, table)]
    if not metadata.columns and len(table.samples) > 1:
        sentences.append("No metadata was given, so no groups were compared.")
    return list(filter(None, sentences))


def _composition(findings: Findings, comparison: Comparison) -> str:
    metadata = findings.metadata
    sizes = Counter(metadata.labels[sample] for sample in comparison.samples)
    classes = joined([f"{name} ({sizes[name]})" for name in comparison.classes], 6)
    by = f"by {metadata.compare}, between {classes}" if classes else f"with {metadata.compare}"
    tests = {test.measure: test for test in comparison.tests if test.test == PERMANOVA}
    main = tests.pop("bray_curtis")
    within = f" within each {metadata.groups}" * comparison.is_within_subjects
    evidence = (
        f"it explains {percent(main.r_squared)} of the variation{within} (Bray–Curtis, PERMANOVA "
        f"p = {p_text(main.p)})"
    )
    if comparison.least_p > SIGNIFICANT:
        return (
            f"There are too few independent samples to show that communities differ {by}: "
            f"{evidence}, but even a perfect split would give p = {comparison.least_p:.2f}."
        )
    others = [METRICS[metric] for metric, test in tests.items() if test.p <= SIGNIFICANT]
    if main.p > SIGNIFICANT:
        hint = f" Of the other three distances, {joined(others)} did pass p = {SIGNIFICANT}."
        return f"Communities were not shown to differ {by}: {evidence}.{hint * bool(others)}"
    sentence = f"Communities differ {by}: {evidence}."
    if len(others) == len(tests):
        sentence += " The other three distances agree."
    spread = comparison.test("bray_curtis", PERMDISP)
    if spread and spread.p <= SIGNIFICANT:
        sentence += (
            f" Samples also vary more in some classes than in others (p = {p_text(spread.p)}), "
            "which may be part of that difference."
        )
    return sentence


def _alpha(findings: Findings, comparison: Comparison) -> str:
    test, metadata = comparison.test("shannon"), findings.metadata
    if test is None or comparison.least_p > SIGNIFICANT:
        return ""
    evidence = f"Shannon index, p = {p_text(test.p)}"
    if test.p > SIGNIFICANT:
        return f"Diversity within samples was not shown to differ ({evidence})."
    if not comparison.classes:
        trend = "rises" if test.statistic > 0 else "falls"
        return f"Diversity within samples {trend} with {metadata.compare} ({evidence})."
    values = findings.alpha["shannon"][np.searchsorted(findings.rarefied, comparison.samples)]
    labels = np.array(metadata.labels)[comparison.samples]
    medians = sorted((np.median(values[labels == name]), name) for name in comparison.classes)
    (least, lowest), (most, highest) = medians[0], medians[-1]
    return (
        f"Diversity within samples differs ({evidence}): its median is {most:.2f} in {highest} "
        f"and {least:.2f} in {lowest}."
    )


def _taxa(findings: Findings, comparison: Comparison) -> str:
    found, rate = comparison.discoveries(), f"a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
    if not found:
        return (
            f"None of the {len(comparison.differences):,} taxa that were tested differs at {rate}."
        )
    per_rank = Counter(row.rank for row in found)
    ranks = [rank for rank in comparison.ranks if rank in per_rank]
    rank = usual_rank(ranks)
    leaders: dict[str, list[str]] = {}
    at_rank = [row for row in found if row.rank == rank]
    at_rank.sort(key=lambda row: row.taxon.startswith("unclassified"))  # names say more
    for row in at_rank[: 2 * _TAXA_NAMED]:
        direction = _direction(findings, comparison, row.contrast, row.log2_fold_change)
        leaders.setdefault(direction, []).append(species_text(row.taxon))
    numbers = [counted(per_rank[rank], rank, plural_rank(rank)) for rank in ranks]
    clearest = " ".join(f"{way}: {joined(taxa)}." for way, taxa in leaders.items())
    verb = "differs" if len(found) == 1 else "differ"
    return f"At {rate}, {joined(numbers)} {verb}. {clearest}"


def _direction(findings: Findings, comparison: Comparison, contrast: str, change: float) -> str:
    if not comparison.classes:
        return f"{'Rising' if change > 0 else 'Falling'} with {findings.metadata.compare}"
    if len(comparison.classes) == 2:
        return f"Higher in {comparison.classes[change > 0]}"
    return f"{'Higher' if change > 0 else 'Lower'} in {contrast.removesuffix(' vs the rest')}"


def _panel(comparison: Comparison) -> str:
    if not (panel := comparison.panel):
        return ""
    size = counted(len(panel.taxa), panel.rank, plural_rank(panel.rank))
    auc = f"AUC {panel.auc:.2f}, 95% interval {panel.auc_low:.2f} to {panel.auc_high:.2f}"
    if panel.auc_low <= 0.5:
        return f"No panel of taxa was shown to beat chance on held-out samples ({auc})."
    return f"A panel of {size} predicts the class of held-out samples ({auc})."


def _yield(table: FeatureTable) -> str:
    kept = int(table.counts.sum())
    given = sum(table.steps.get("reads", [kept]))
    share = f", of which {percent(kept / given)} were kept" if kept < given else ""
    return (
        f"{counted(len(table.samples), 'sample')} gave {counted(given, 'read')}{share}, in "
        f"{counted(len(table.ids), table.kind)}."
    )


def _commonest(findings: Findings, table: FeatureTable, names: Names) -> str:
    samples = findings.comparison.samples if findings.comparison else findings.usable()
    ranks = {t.rank: t for t in by_rank(kept_counts(table, findings.is_kept)[:, samples], names)}
    if not samples or not ranks:
        return ""
    taxa = ranks[usual_rank(list(ranks), table.kind)]
    shares = mean_shares(taxa.counts)
    top = [row for row in np.argsort(-shares, kind="stable")[:_TAXA_NAMED] if shares[row]]
    named = [f"{species_text(taxa.names[row])} ({percent(shares[row])})" for row in top]
    return f"The commonest {'taxa are' if len(top) > 1 else 'taxon is'} {joined(named)}."


def _left_out(findings: Findings, table: FeatureTable) -> list[str]:
    sentences, total = [], table.counts.sum()
    shares = [
        f"{name} ({percent(sum(n) / total)})" for name, n in findings.left_out.items() if any(n)
    ]
    if shares:
        sentences.append(f"Reads of {joined(shares)} were left out of the comparisons.")
    notes = findings.sample_notes()
    for kind, words in _NOT_COMPARED.items():
        named = [
            f"{name} ({counted(reads, 'read')})"
            for name, reads, fault in zip(table.samples, findings.reads, notes, strict=True)
            if fault == kind
        ]
        if named:
            sentences.append(f"{words}, and so not compared: {joined(named, 5)}.")
    return sentences
