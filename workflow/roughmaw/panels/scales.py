"""Telling linear values from logarithms, and putting either on a log scale."""

from typing import NamedTuple, Self

import numpy as np

from roughmaw.panels.depth.units import HIGHEST_LOG

_SKEWED = 1.5  # linear expression has a mean of at least so many medians, and logarithms do not
_LOWEST_USUAL_LOG = 2  # positive values that are mostly lower are ratios or shares
_BACKGROUND = 0.1  # the quantile of the positive values that stands for those below 0
_SCALED_PSEUDOCOUNT = 0.01  # of a sample's mean count
_CT_RANGE, _LOWEST_USUAL_CT = (5, 45), 17  # a typical log2 expression is lower


class LogScale(NamedTuple):
    """The way from a table's values to logarithms, in which a platform's effects are offsets."""

    linear: bool = False
    floor: float = 0
    added: float = 0
    scaled: bool = False  # the values are log(1 + count ÷ mean count), as `Depths` leaves them

    @classmethod
    def of(cls, values: np.ndarray, scaled: bool = False) -> Self:
        if scaled:
            return cls(True, added=_SCALED_PSEUDOCOUNT, scaled=True)
        seen = values[~np.isnan(values)]
        if not np.any(seen > 0) or not _are_linear(seen):
            return cls()
        if seen.min() < 0:  # a microarray's background was subtracted
            return cls(True, floor=float(np.quantile(seen[seen > 0], _BACKGROUND)))
        if seen.min() > 0 and np.any(seen % 1):
            return cls(True, floor=float(seen.min()))
        return cls(True, added=1 if seen.max() > HIGHEST_LOG else float(seen[seen > 0].min()))

    def logs(self, values: np.ndarray) -> np.ndarray:
        values = np.expm1(values, dtype=float) if self.scaled else values.astype(float)
        return np.log2(values.clip(min=self.floor) + self.added) if self.linear else values


def as_logs(values: np.ndarray, scaled: bool = False) -> np.ndarray:
    """Logarithms as they are, and linear values in log2."""
    return LogScale.of(values, scaled).logs(values)


def look_like_ct(values: np.ndarray) -> bool:
    """Whether the values lie where qPCR's cycle thresholds do."""
    seen = values[~np.isnan(values)]
    return bool(
        len(seen)
        and _CT_RANGE[0] <= seen.min() <= seen.max() <= _CT_RANGE[1]
        and np.median(seen) >= _LOWEST_USUAL_CT
    )


def is_skewed(values: np.ndarray) -> bool:
    return bool(values.mean() > _SKEWED * np.median(values))


def filled(logs: np.ndarray) -> np.ndarray:
    """With each gap at its gene's mean. A gene with no values at all is 0."""
    present = ~np.isnan(logs)
    means = np.sum(logs, axis=0, where=present) / present.sum(axis=0).clip(min=1)
    return np.where(present, logs, means)


def _are_linear(seen: np.ndarray) -> bool:
    if seen.max() > HIGHEST_LOG:
        return not look_like_ct(seen)
    return bool(seen.min() >= 0 and (np.median(seen) < _LOWEST_USUAL_LOG or is_skewed(seen)))
