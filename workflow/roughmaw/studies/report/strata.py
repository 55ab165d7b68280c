"""The sets of samples that figures show together."""

import numpy as np

from roughmaw.studies.findings.depth import BLANK
from roughmaw.studies.findings.design import class_order
from roughmaw.studies.findings.results import Findings

NOT_COMPARED, BLANKS, ALL = "not compared", "blanks", "all samples"
_BINS = 3
_MOST_APART = 8  # as many as there are colours


def strata(
    findings: Findings, samples: list[str]
) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """The usable samples of each class, or third of a numeric column; and the others with reads.

    With no labels, each of a few samples stands for itself.
    """
    labels, usable = findings.metadata.labels, findings.usable()
    labelled = [sample for sample in usable if labels[sample]]
    if not labelled and len(usable) <= _MOST_APART:
        classes = {samples[sample]: [sample] for sample in usable}
    elif not labelled:
        classes = {ALL: usable}
    elif findings.metadata.is_numeric:
        classes = _bins(labelled, labels)
    else:
        baseline = findings.comparison.classes[0] if findings.comparison else None
        order = class_order((labels[sample] for sample in labelled), baseline)
        classes = {name: [s for s in labelled if labels[s] == name] for name in order}
    shown = {sample for members in classes.values() for sample in members}
    rest = [sample for sample in np.flatnonzero(findings.reads).tolist() if sample not in shown]
    others = {
        NOT_COMPARED: [sample for sample in rest if findings.faults[sample] != BLANK],
        BLANKS: [sample for sample in rest if findings.faults[sample] == BLANK],
    }
    return _filled(classes), _filled(others)


def _bins(samples: list[int], labels: list[str]) -> dict[str, list[int]]:
    samples = sorted(samples, key=lambda sample: float(labels[sample]))
    values = np.array([float(labels[sample]) for sample in samples])
    places = np.searchsorted(np.quantile(values, np.arange(1, _BINS) / _BINS), values)
    bins = {}
    for place in np.unique(places):
        members = np.array(samples)[places == place].tolist()
        bins[" to ".join(dict.fromkeys([labels[members[0]], labels[members[-1]]]))] = members
    return bins


def _filled(sets: dict[str, list[int]]) -> dict[str, list[int]]:
    return {name: members for name, members in sets.items() if members}
