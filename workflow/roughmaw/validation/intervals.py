"""95% intervals of rates and of the AUC. A group of related samples counts as one observation."""

import numpy as np

_Z = 1.959964
_AUCS = np.linspace(0, 1, 10_001)


def effective_size(weights: np.ndarray, groups: np.ndarray | None) -> float:
    """Kish's number of independent observations behind a mean with these weights."""
    if groups is not None:
        weights = np.bincount(np.unique(groups, return_inverse=True)[1], weights)
    return float(weights.sum() ** 2 / np.sum(weights**2))


def wilson_interval(rate: float, size: float) -> tuple[float, float]:
    centre = rate + _Z**2 / (2 * size)
    reach = _Z * np.sqrt(max(rate * (1 - rate), 0) / size + _Z**2 / (4 * size**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + _Z**2 / size), 0, 1)
    return low, high


def auc_interval(auc: float, members: float, others: float) -> tuple[float, float]:
    """Newcombe's (2006) score interval, which unlike DeLong's keeps a width at an AUC of 1."""
    shape = (1 - _AUCS) / (2 - _AUCS) + _AUCS / (1 + _AUCS)
    variance = _AUCS * (1 - _AUCS) * (1 + ((members + others) / 2 - 1) * shape) / (members * others)
    inside = _AUCS[np.abs(_AUCS - auc) <= _Z * np.sqrt(variance) + _AUCS[1] / 2]
    return inside[0], inside[-1]
