"""A panel's held-out accuracy, with intervals, beside its controls."""

import numpy as np
import pandas as pd

from roughmaw.panels.evaluation.nested import Nested

_Z = 1.959964  # for 95% intervals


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
    group_of = (
        np.arange(hits.shape[1]) if groups is None else np.unique(groups, return_inverse=True)[1]
    )
    balanced = np.array([1 / np.bincount(row)[row] for row in np.broadcast_to(codes, hits.shape)])
    found: dict[str, float] = {}
    for name, prefix, weights in (
        ("accuracy", "", np.ones(hits.shape)),
        ("balanced_accuracy", "balanced_", balanced),
    ):
        rate = np.average(hits, axis=1, weights=weights).mean()
        kish_sizes = [row.sum() ** 2 / np.sum(np.bincount(group_of, row) ** 2) for row in weights]
        low, high = wilson_interval(rate, float(np.mean(kish_sizes)))
        found |= {name: 100 * rate, f"{prefix}low": 100 * low, f"{prefix}high": 100 * high}
    return found


def wilson_interval(rate: float, size: float) -> tuple[float, float]:
    centre = rate + _Z**2 / (2 * size)
    reach = _Z * np.sqrt(max(rate * (1 - rate), 0) / size + _Z**2 / (4 * size**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + _Z**2 / size), 0, 1)
    return low, high
