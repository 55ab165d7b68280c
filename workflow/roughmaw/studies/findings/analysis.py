"""From a study's counts, names, tree and metadata to its findings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from threadpoolctl import threadpool_limits

from roughmaw.errors import InputError, logger
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.blanks import choose_blanks
from roughmaw.studies.findings.depth import (
    BLANK,
    SHALLOW,
    choose_depth,
    rarefaction_curves,
    rarefy,
    sample_faults,
)
from roughmaw.studies.findings.design import Design, choose_baseline
from roughmaw.studies.findings.differential import differing_taxa
from roughmaw.studies.findings.diversity import diversity, ordinate
from roughmaw.studies.findings.panel import choose_panel, why_no_panel
from roughmaw.studies.findings.permutation import least_p, permanova, permdisp, rank_test
from roughmaw.studies.findings.results import Comparison, DiversityTest, Findings
from roughmaw.studies.findings.taxa import ORGANELLES, as_taxa, by_rank, kept_counts, left_out
from roughmaw.studies.metadata import Metadata
from roughmaw.studies.settings import StudySettings
from roughmaw.wording import listing


def analyse(
    table: FeatureTable,
    names: Names,
    tree: str,
    metadata: Metadata,
    settings: StudySettings,
    threads: int | None = None,
) -> Findings:
    """Diversity of every sample that is deep enough, and a comparison of those with a label.

    Everything is computed on one draw of the same number of reads from each sample, so depth
    cannot pass for a difference. Organelles and the excluded taxa are left out first.
    """
    is_kept, unwanted = _leave_out(table, names, settings.exclude)
    counts = kept_counts(table, is_kept)
    reads = counts.sum(axis=0)
    is_blank, why_blanks = choose_blanks(table.samples, reads, metadata, settings.blanks)
    depth, why_depth = choose_depth(reads, is_blank, metadata, settings.depth)
    faults = sample_faults(reads, is_blank, depth)
    _note_faults(table.samples, faults)
    rarefied = np.flatnonzero(reads >= depth).tolist() if depth else []
    even = rarefy(counts[:, rarefied], [table.samples[sample] for sample in rarefied], depth)
    usable = [sample for sample in rarefied if not faults[sample]]
    ordinated = [sample for sample in usable if metadata.labels[sample]] or usable
    rows = np.searchsorted(rarefied, ordinated)
    with threadpool_limits(1):  # sums keep one order, whatever the cores
        alpha, distances = diversity(even, table.ids, tree) if rarefied else ({}, {})
        ordinations = {name: ordinate(each[np.ix_(rows, rows)]) for name, each in distances.items()}
        findings = Findings(
            metadata=metadata,
            is_kept=is_kept,
            left_out=unwanted,
            reads=reads,
            faults=faults,
            curves=rarefaction_curves(counts),
            depth=depth,
            undetectable=depth * len(rarefied) - int(even.sum()),
            rarefied=rarefied,
            alpha=alpha,
            distances=distances,
            ordinated=ordinated,
            coordinates={metric: points for metric, (points, _) in ordinations.items()},
            explained={metric: shares for metric, (_, shares) in ordinations.items()},
            comparison=None,
            why_no_comparison="",
            decisions=[*table.decisions, *metadata.decisions, *why_blanks, *why_depth],
        )
        if not metadata.compare:
            return findings
        return _compare(findings, even, table, names, settings.baseline, threads)


def _leave_out(
    table: FeatureTable, names: Names, exclude: Sequence[str]
) -> tuple[NDArray[np.bool_], dict[str, list[int]]]:
    is_kept, reads = np.ones(len(table.ids), bool), {}
    for name, features in left_out(names, exclude).items():
        if features.any():
            reads[name] = ((features & is_kept).astype(np.int64) @ table.counts).tolist()
            logger.info(
                "Reads of %s left out of the comparisons: %s", name, f"{sum(reads[name]):,}"
            )
        elif name not in ORGANELLES:
            logger.warning("No read was named %r, so none was left out for it", name)
        is_kept &= ~features
    return is_kept, reads


def _note_faults(samples: list[str], faults: list[str]) -> None:
    for kind, words in ((BLANK, "Taken for blanks"), (SHALLOW, "With too few reads")):
        if named := [name for name, fault in zip(samples, faults, strict=True) if fault == kind]:
            logger.info("%s, so in the tables but not compared: %s", words, listing(named, 20))


def _compare(
    findings: Findings,
    even: csc_array,
    table: FeatureTable,
    names: Names,
    baseline: str | None,
    threads: int | None,
) -> Findings:
    metadata = findings.metadata
    samples = [s for s in findings.rarefied if metadata.labels[s] and not findings.faults[s]]
    if not metadata.is_numeric:  # one sample says nothing of how its class varies
        sizes = Counter(metadata.labels[sample] for sample in samples)
        samples = [sample for sample in samples if sizes[metadata.labels[sample]] > 1]
    labels = [metadata.labels[sample] for sample in samples]
    subjects = [metadata.subjects[sample] for sample in samples]
    if len(set(labels)) < 2:
        reason = "fewer than two classes have two usable samples"
        return findings._replace(why_no_comparison=reason)
    if not metadata.is_numeric:
        findings.decisions.append(choose_baseline(labels, metadata, baseline))
        baseline = findings.decisions[-1].value
    design = Design.of(labels, subjects, metadata.is_numeric, baseline)
    if not 0 < design.basis().shape[1] < design.freedom:
        return findings._replace(why_no_comparison="there are too few independent samples")

    rows, orders = np.searchsorted(findings.rarefied, samples), design.orders()
    features = even[:, rows]
    ranks = [*by_rank(features, names), as_taxa(features, table)]
    panel = None
    reason = why_no_panel(labels, subjects) if design.classes else "it needs classes, not numbers"
    if not reason:
        try:
            ids = [table.samples[sample] for sample in samples]
            panel = choose_panel(ranks, ids, labels, subjects, threads)
        except InputError as error:
            reason = str(error)
    comparison = Comparison(
        samples=samples,
        classes=design.classes,
        units=len(design.values),
        is_within_subjects=len(design.values) > len({s or n for n, s in enumerate(subjects)}),
        least_p=least_p(design, orders),
        tests=_diversity_tests(findings, rows, design, orders),
        ranks=[taxa.rank for taxa in ranks],
        differences=differing_taxa(features, ranks, design),
        panel=panel,
        why_no_panel=reason,
    )
    return findings._replace(comparison=comparison)


def _diversity_tests(
    findings: Findings, rows: NDArray[np.int64], design: Design, orders: NDArray[np.int64]
) -> list[DiversityTest]:
    tests = [
        DiversityTest(metric, *test(matrix[np.ix_(rows, rows)], design, orders))
        for test in ((permanova, permdisp) if design.classes else (permanova,))
        for metric, matrix in findings.distances.items()
    ]
    return tests + [
        DiversityTest(measure, *rank_test(values[rows], design, orders))
        for measure, values in findings.alpha.items()
    ]
