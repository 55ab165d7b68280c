"""Panels on outside data: from one cohort to another, and on tables of microbes.

Every table has its labels in a column or row named `class`.
"""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold

from roughmaw.errors import InputError
from roughmaw.io.expression import LabelledTable, read_labelled_table, read_new_samples
from roughmaw.panels.evaluation.rates import rates
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.panels.transfer.calls import call_samples

LABELS = "class"
_ALONE = 12  # samples of each class are also called one at a time
_SURE = 0.9
_TREES = 300


def measure_folder(folder: Path, threads: int) -> pd.DataFrame:
    """A row for each folder of one disease's cohorts in `cohorts`, and each table in `taxa`."""
    rows = [
        {"data": f"cohorts/{disease.name}", **pd.DataFrame(_transfers(disease, threads)).mean()}
        for disease in sorted(filter(Path.is_dir, folder.glob("cohorts/*")))
    ]
    rows += [
        {"data": f"taxa/{table.name}", **pd.DataFrame(_beside_a_forest(table, threads)).mean()}
        for table in sorted(folder.glob("taxa/*"))
    ]
    if not rows:
        raise InputError(f"{folder} has no tables in cohorts/DISEASE/ or in taxa/")
    return pd.DataFrame(rows)


def _transfers(disease: Path, threads: int) -> Iterator[dict[str, float]]:
    """Balanced accuracy of each cohort's panel on each other cohort, given in three ways."""
    models = {
        cohort: study_panel(read_labelled_table(cohort, LABELS), threads=threads).model
        for cohort in sorted(disease.iterdir())
    }
    for trained, cohort in permutations(models, 2):
        model = models[trained]
        new = read_new_samples(cohort, model.needed, LABELS)
        truth = np.array(new.labels)
        classes = [np.flatnonzero(truth == name) for name in model.classes]
        ways = {
            "whole": [np.concatenate(classes)],
            "one_class": classes,
            "alone": [rows[at : at + 1] for rows in classes for at in range(len(rows[:_ALONE]))],
        }
        found, sure_and_wrong = {}, []
        for way, parts in ways.items():
            calls, sureness = np.hstack([_calls(model, new.values[p], new.found) for p in parts])
            codes = np.searchsorted(model.classes, truth[np.concatenate(parts)])
            is_right = (calls == codes) & ~np.isnan(sureness)
            found[way] = 100 * np.mean([is_right[codes == code].mean() for code in set(codes)])
            sure_and_wrong.append(~is_right & (sureness >= _SURE))
        yield found | {"sure_and_wrong": 100 * np.concatenate(sure_and_wrong).mean()}


def _calls(model: SavedPanel, values: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Two rows: each sample's class, and its probability."""
    called = call_samples(model, values, found, ct=False)
    best = called.evidence.argmax(axis=1)
    return np.array([best, called.risks[np.arange(len(best)), best]])


def _beside_a_forest(path: Path, threads: int) -> Iterator[dict[str, float]]:
    """Five folds twice, beside a random forest on the shares of all taxa."""
    table = read_labelled_table(path, LABELS)
    codes = np.unique(table.labels, return_inverse=True)[1]
    shares = table.values / table.values.sum(axis=1, keepdims=True, dtype=float)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=1)
    for known, unseen in folds.split(shares, codes):
        samples = [table.samples[row] for row in known]
        training = LabelledTable(table.values[known], table.labels[known], table.genes, samples)
        model = study_panel(training, threads=threads).model
        values = table.values[np.ix_(unseen, pd.Index(table.genes).get_indexer(model.needed))]
        panel = call_samples(model, values, np.ones(values.shape[1], bool), ct=False).risks
        forest = RandomForestClassifier(_TREES, random_state=0).fit(shares[known], codes[known])
        found: dict[str, float] = {}
        for name, risks in (("panel", panel), ("forest", forest.predict_proba(shares[unseen]))):
            scored = rates(risks[None], risks[None], risks[None].argmax(2), codes[None, unseen])
            found |= {f"{name}_{rate}": scored[rate] for rate in ("auc", "brier")}
        yield found
