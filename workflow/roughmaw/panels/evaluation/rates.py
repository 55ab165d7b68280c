"""A panel's held-out accuracy, with intervals, beside its controls."""

import numpy as np
import pandas as pd

from roughmaw.panels.evaluation.nested import Nested
from roughmaw.validation.intervals import auc_interval, effective_size, wilson_interval
from roughmaw.validation.metrics import auc


def performance(nested: Nested, codes: np.ndarray, groups: np.ndarray | None) -> pd.DataFrame:
    calls = {
        "panel": (nested.scores.argmax(axis=2), codes),
        "linear SVM on all genes": (nested.svm, codes),
        "panel on shuffled labels": (nested.shuffled, nested.shuffled_codes),
        "majority class": (np.full((1, len(codes)), np.bincount(codes).argmax()), codes),
    }
    return pd.DataFrame(
        [
            {"method": method, **rates(predicted == truth, truth, groups)}
            for method, (predicted, truth) in calls.items()
        ]
    )


def rates(hits: np.ndarray, codes: np.ndarray, groups: np.ndarray | None) -> dict[str, float]:
    """Accuracy and balanced accuracy with their intervals, from repeats × samples of hits.

    `codes` may differ between repeats. Repeats reuse the samples, so they narrow no interval, and
    a group counts as one observation.
    """
    balanced = np.array([1 / np.bincount(row)[row] for row in np.broadcast_to(codes, hits.shape)])
    found: dict[str, float] = {}
    for name, prefix, weights in (
        ("accuracy", "", np.ones(hits.shape)),
        ("balanced_accuracy", "balanced_", balanced),
    ):
        rate = np.average(hits, axis=1, weights=weights).mean()
        kish_sizes = [effective_size(row, groups) for row in weights]
        low, high = wilson_interval(rate, float(np.mean(kish_sizes)))
        found |= {name: 100 * rate, f"{prefix}low": 100 * low, f"{prefix}high": 100 * high}
    return found


def auc_rates(scores: np.ndarray, codes: np.ndarray, groups: np.ndarray | None) -> dict[str, float]:
    """The mean AUC of each class against the rest, from repeats × samples × classes of scores."""
    found = []
    for repeat, truth in zip(scores, np.broadcast_to(codes, scores.shape[:2]), strict=True):
        for code in np.unique(truth):
            sizes = (effective_size(1.0 * side, groups) for side in (truth == code, truth != code))
            found.append([auc(repeat[:, code], truth == code), *sizes])
    area, *sizes = np.mean(found, axis=0) if scores.shape[2] > 2 else _of_two(np.array(found))
    low, high = auc_interval(area / 100, *sizes)
    return {"auc": area, "auc_low": 100 * low, "auc_high": 100 * high}


def _of_two(found: np.ndarray) -> np.ndarray:
    return found[1::2].mean(axis=0)
