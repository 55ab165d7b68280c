"""Each sample's fold in a cross-validation."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.errors import InputError
from roughmaw.selection.stratify import weka_folds
from roughmaw.validation.groups import group_folds


def shuffled_folds(size: int, folds: int, seed: int) -> NDArray[np.int64]:
    """Folds of equal size that ignore the classes, as in the bacteria paper."""
    return np.random.default_rng(seed).permutation(size) % folds


def stratified_folds(
    labels: NDArray, folds: int, seed: int, groups: NDArray | None = None
) -> NDArray[np.int64]:
    """Weka's folds or, with `groups`, folds that keep each group whole.

    With fewer samples or groups than `folds`, each is a fold of its own.
    """
    if groups is None:
        return weka_folds(labels, folds, seed)
    if len(np.unique(groups)) == 1:
        raise InputError("all samples are in one group, so none can be held out")
    return group_folds(labels, folds, seed, groups)
