"""Rates from pooled predictions, in percent."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def confusion(truth: ArrayLike, predicted: ArrayLike, size: int | None = None) -> NDArray[np.int64]:
    """True classes by predicted classes, in sorted order. With `size`, they are codes below it."""
    rows, columns = np.asarray(truth), np.asarray(predicted)
    if size is None:
        names, (rows, columns) = np.unique([rows, columns], return_inverse=True)
        size = len(names)
    return np.bincount(rows * size + columns, minlength=size**2).reshape(size, size)


def class_rates(counts: NDArray[np.int64]) -> dict[str, NDArray[np.float64]]:
    """Each class against the rest. A rate with nothing to divide by is 0."""
    hits, members, calls = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    others = counts.sum() - members
    return {
        "sensitivity": 100 * hits / members.clip(min=1),
        "specificity": 100 * (others - calls + hits) / others.clip(min=1),
        "precision": 100 * hits / calls.clip(min=1),
        "f_measure": 200 * hits / (members + calls).clip(min=1),
    }


def macro_rates(counts: NDArray[np.int64]) -> dict[str, float]:
    """The plain means of `class_rates` over the classes that have members."""
    present = counts.sum(axis=1) > 0
    return {name: float(rates[present].mean()) for name, rates in class_rates(counts).items()}


def fold_accuracy(hits: NDArray[np.bool_], fold_of: NDArray[np.int64]) -> dict[str, float]:
    """The pooled accuracy, and the standard deviation between folds."""
    by_fold = [hits[fold_of == fold].mean() for fold in np.unique(fold_of)]
    spread = np.std(by_fold, ddof=1) if len(by_fold) > 1 else np.nan
    return {"accuracy": 100 * float(hits.mean()), "sd": 100 * float(spread)}


def auc(scores: NDArray[np.floating], is_member: NDArray[np.bool_]) -> float:
    """How often a member scores above another sample, with a tie as half."""
    members, others = scores[is_member], np.sort(scores[~is_member])
    twice = others.searchsorted(members, "left") + others.searchsorted(members, "right")
    return 50 * float(twice.mean()) / len(others)


def roc_curve(scores: NDArray[np.floating], is_member: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The false positive rates and the sensitivities, as the threshold falls through the scores."""
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    sides = np.sort(scores[~is_member]), np.sort(scores[is_member])
    return np.array([100 - 100 * side.searchsorted(thresholds) / len(side) for side in sides])
