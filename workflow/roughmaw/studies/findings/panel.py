"""A few taxa that tell the classes apart, and how well they do on samples that were held out."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from roughmaw.errors import InputError
from roughmaw.studies.findings.taxa import Taxa

FEWEST_IN_CLASS = 10
_FEWEST_SUBJECTS = 5  # in each class, so that every fold can hold one out
_FEWEST_GENERA = 10  # with fewer, the features themselves are the candidates
_MOST_CANDIDATES = 5000


class TaxaPanel(NamedTuple):
    rank: str
    taxa: list[dict[str, Any]]  # taxon, marks, direction, chosen_percent
    auc: float  # from 0 to 1, as are its bounds
    auc_low: float
    auc_high: float
    folds: int


def why_no_panel(labels: list[str], subjects: list[str]) -> str:
    if min(Counter(labels).values()) < FEWEST_IN_CLASS:
        return f"it needs {FEWEST_IN_CLASS} samples in each class"
    units = set(zip(labels, _owners(subjects), strict=True))
    if min(Counter(label for label, _ in units).values()) < _FEWEST_SUBJECTS:
        return f"it needs {_FEWEST_SUBJECTS} subjects in each class"
    return ""


def choose_panel(
    ranks: list[Taxa],
    samples: list[str],
    labels: list[str],
    subjects: list[str],
    threads: int | None,
) -> TaxaPanel:
    """From the genera, or else the last of `ranks`. The counts are of one depth."""
    from roughmaw.io.expression import LabelledTable
    from roughmaw.panels.depth.units import COUNTS
    from roughmaw.panels.evaluation.study import study_panel

    genera = (t for t in ranks if t.rank == "genus" and len(t.names) >= _FEWEST_GENERA)
    rank, names, counts = next(genera, ranks[-1])
    prevalence = (counts > 0).sum(axis=1)
    rows = np.argsort(-prevalence, kind="stable")[: min(np.sum(prevalence > 1), _MOST_CANDIDATES)]
    if len(rows) < 2:
        raise InputError("the samples share fewer than two taxa")
    table = LabelledTable(
        values=counts[rows].toarray().T.astype(float),
        labels=np.array(labels),
        genes=[names[row] for row in rows],
        samples=samples,
        groups=np.array(_owners(subjects)) if any(subjects) else None,
    )
    study = study_panel(table, threads=threads, units=COUNTS, equal_depth=True)
    taxa = study.panel.rename(columns={"gene": "taxon"})
    records = taxa[["taxon", "marks", "direction", "chosen_percent"]].to_dict("records")
    return TaxaPanel(
        rank, records, study.auc / 100, study.auc_low / 100, study.auc_high / 100, study.folds
    )


def _owners(subjects: list[str]) -> list[str]:
    return [subject or f"sample {place + 1}" for place, subject in enumerate(subjects)]
