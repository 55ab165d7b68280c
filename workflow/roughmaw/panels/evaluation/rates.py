"""How good calls and risks are, with 95% intervals, for held-out samples and new cohorts alike.

A group of related samples counts as one observation. A call of `UNASSIGNED` is never right.
"""

import numpy as np
import pandas as pd

from roughmaw.validation.intervals import auc_interval, effective_size, wilson_interval
from roughmaw.validation.metrics import auc, class_rates, confusion

UNASSIGNED = "Unassigned"  # its code is the one after the last class's


def rates(
    scores: np.ndarray,
    risks: np.ndarray,
    calls: np.ndarray,
    codes: np.ndarray,
    groups: np.ndarray | None = None,
) -> dict[str, float]:
    """Each array has repeats on its first axis. They reuse the samples, so narrow no interval.

    Rates are in percent. The Brier score is from 0 to 1, and of two classes the usual one.
    """
    balanced = np.array([1 / np.bincount(row)[row] for row in codes])
    found: dict[str, float] = {}
    for name, prefix, weights in (
        ("accuracy", "", np.ones(codes.shape)),
        ("balanced_accuracy", "balanced_", balanced),
    ):
        rate = np.average(calls == codes, axis=1, weights=weights).mean()
        size = np.mean([effective_size(row, groups) for row in weights])
        low, high = wilson_interval(rate, float(size))
        found |= {name: 100 * rate, f"{prefix}low": 100 * low, f"{prefix}high": 100 * high}
    errors = risks - np.eye(risks.shape[2])[codes]
    brier = float(np.sum(errors**2, axis=2).mean() / 2)
    return found | _auc_rates(scores, codes, groups) | {"brier": brier}


def class_table(
    classes: list[str], codes: np.ndarray, calls: np.ndarray, groups: np.ndarray | None = None
) -> pd.DataFrame:
    """Each class against the rest. A rate with no samples behind it is empty."""
    counts = confusion(codes, calls, len(classes) + 1)
    found = {name: values[:-1] for name, values in class_rates(counts).items()}
    table = pd.DataFrame({"class": classes, "samples": counts.sum(axis=1)[:-1], **found})
    for rate, is_own in (("sensitivity", True), ("specificity", False)):
        names = [rate, f"{rate}_low", f"{rate}_high"]
        rows = np.full((len(classes), len(names)), np.nan)
        for code, percent in enumerate(table[rate]):
            if np.any(behind := (codes == code) == is_own):
                bounds = wilson_interval(percent / 100, effective_size(1.0 * behind, groups))
                rows[code] = percent, *(100 * bound for bound in bounds)
        table[names] = rows
    return table


def confusion_table(classes: list[str], codes: np.ndarray, calls: np.ndarray) -> pd.DataFrame:
    counts = confusion(codes, calls, len(classes) + 1)[:-1]
    shown = len(classes) + int(counts[:, -1].any())
    table = pd.DataFrame(counts[:, :shown], columns=[*classes, UNASSIGNED][:shown])
    table.insert(0, "true class", classes, allow_duplicates=True)
    return table


def with_fine_risks(table: pd.DataFrame) -> pd.DataFrame:
    """For writing: risks and Brier scores as text of four decimals, where percents need fewer."""
    table = table.copy()
    for place, (name, column) in enumerate(list(table.items())):
        if column.dtype.kind == "f" and str(name).startswith(("p(", "brier")):
            table.isetitem(place, column.map("{:.4f}".format, na_action="ignore"))
    return table


def _auc_rates(
    scores: np.ndarray, codes: np.ndarray, groups: np.ndarray | None
) -> dict[str, float]:
    """The mean AUC of each class against the rest. The smaller side sets the interval."""
    found = []
    for repeat, truth in zip(scores, codes, strict=True):
        for code in np.unique(truth) if np.ptp(truth) else ():
            sizes = (effective_size(1.0 * side, groups) for side in (truth == code, truth != code))
            found.append([auc(repeat[:, code], truth == code), *sorted(sizes)])
    if not found:
        return dict.fromkeys(["auc", "auc_low", "auc_high"], np.nan)
    area, *sizes = np.mean(found, axis=0)
    low, high = auc_interval(area / 100, *sizes)
    return {"auc": area, "auc_low": 100 * low, "auc_high": 100 * high}
