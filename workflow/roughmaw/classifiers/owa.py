"""Ordered weighted averages as fuzzy-rough approximations. A saved panel needs no more."""

import numpy as np
from numpy.typing import NDArray


def owa_scores(
    similarity: NDArray[np.floating], classes: NDArray[np.int64], k: int
) -> NDArray[np.floating]:
    """Soft maxima over the class's k nearest members (upper) and non-members (lower)."""
    columns = [
        _soft_max(similarity[:, classes == c], k) + 1 - _soft_max(similarity[:, classes != c], k)
        for c in range(classes.max() + 1)
    ]
    return np.column_stack(columns) / 2


def _soft_max(values: NDArray[np.floating], k: int) -> NDArray[np.floating]:
    """The mean of each row's k greatest values, with weights that fall linearly."""
    greatest = np.sort(values, axis=1)[:, -k:]
    weights = np.arange(1, greatest.shape[1] + 1)
    return (greatest * weights).sum(axis=1) / max(weights.sum(), 1)
