"""Depth in values that hide their counts, such as TPM: a deeper sample detects lower values."""

import numpy as np

from roughmaw.panels.depth.encoding import unlogged
from roughmaw.panels.depth.units import AT_FLOOR, MANY_GENES, some_samples

_ONE_READ = 0.05  # the quantile of a sample's detected values at which a typical gene has one read
_WIDE = 50  # a sample's high counts are over so many times its low ones; clipped ratios are not


def detection_depths(values: np.ndarray, log_base: float) -> np.ndarray | None:
    """Each sample's reads for one unit of the values, if they show a detection limit."""
    if not _has_detection_limit(values, log_base):
        return None
    return 1 / np.array([_one_read(row) for row in above_floor(values, log_base)])


def above_floor(values: np.ndarray, log_base: float) -> np.ndarray:
    """On a linear scale, with each sample's lowest value at 0."""
    linear = unlogged(values, log_base)
    return linear - np.fmin.reduce(linear, axis=1, keepdims=True)


def _has_detection_limit(values: np.ndarray, log_base: float) -> bool:
    """Whether many genes share each sample's lowest value, as those with no reads do."""
    if values.shape[1] < MANY_GENES:
        return False
    floors = np.fmin.reduce(values, axis=1, keepdims=True)
    is_microarrays_floor = floors.min() == np.median(floors) > 0
    if is_microarrays_floor or np.mean(values == floors) <= AT_FLOOR:
        return False
    linear = above_floor(some_samples(values), log_base)
    if not np.any(linear > 0):
        return False
    low, high = np.quantile(linear[linear > 0], [_ONE_READ, 1 - _ONE_READ])
    return bool(high > _WIDE * low)


def _one_read(sample: np.ndarray) -> float:
    detected = sample[sample > 0]
    return float(np.quantile(detected, _ONE_READ)) if len(detected) else np.inf
