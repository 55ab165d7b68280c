"""Evidence for each class in samples whose genes each have an unknown offset."""

from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import null_space, orth

from roughmaw.panels.genes.stepwise import class_means
from roughmaw.panels.transfer.offset import cohort_offset

FEWEST_FOR_COHORT = 4  # samples; fewer are each judged alone
_TRUST = 0.3  # in the correlations measured in training, which another platform keeps only in part
_WIDEST = 3.5  # standard deviations from the middle to a class; a wider gap is a small study's luck
_KEPT = 0.6  # of the gap between the classes, as genes were chosen where it happened to be wide
_FEWEST_FOR_BASELINE = 8  # genes; fewer cannot spare an axis for it
_LEAST_RELATIVE = 0.4  # of the gap between the classes must show among a sample's own genes
_ANY_OFFSET = 1e4  # the variance of one that nothing bounds
_TINY = 1e-9


class Signature(NamedTuple):
    """A linear discriminant on logs, with axes on which a class is about a unit sphere.

    A platform's offsets are as likely to point one way as another, so the idle axes, which say
    nothing of the class, show how far the telling ones may be off.
    """

    middle: np.ndarray  # of the class means
    telling: np.ndarray  # genes × the axes along which the class means differ
    idle: np.ndarray  # genes × all other axes
    centres: np.ndarray  # classes × telling axes
    stretch: float  # the variance within a class along a telling axis, if an idle one has 1
    relative: bool  # whether comparisons among a sample's own genes tell the classes apart

    @classmethod
    def fit(cls, logs: np.ndarray, codes: np.ndarray) -> Self:
        means = class_means(logs, codes)
        middle, residuals = means.mean(axis=0), logs - means[codes]
        gaps, axes = means - middle, _comparisons(middle)
        relative = bool(np.linalg.norm(gaps @ axes) > _LEAST_RELATIVE * np.linalg.norm(gaps))
        if not relative:  # as when all the genes rise together
            axes = np.eye(len(middle))
        variances, turn = np.linalg.eigh(axes.T @ residuals.T @ residuals @ axes / len(logs))
        typical = max(variances.mean(), _TINY)
        axes = axes @ turn / np.sqrt(_TRUST * variances.clip(min=0) + (1 - _TRUST) * typical)
        between = orth((gaps @ axes).T, rcond=1e-6)
        telling, idle = axes @ between, axes @ null_space(between.T)
        unit = np.sqrt(_mean_square(residuals @ idle))
        telling, idle = telling / unit, idle / unit
        centres = gaps @ telling
        centres *= min(1, _WIDEST / np.sqrt(max(np.sum(centres**2) / len(centres), _TINY)))
        stretch = max(_mean_square(residuals @ telling), 1)
        return cls(middle, telling, idle, centres, stretch, relative)

    def evidence(self, logs: np.ndarray) -> tuple[np.ndarray, bool]:
        """Samples × classes of log-likelihoods, and whether the cohort was recentred for them."""
        along, aside = (logs - self.middle) @ self.telling, (logs - self.middle) @ self.idle
        if len(logs) < FEWEST_FOR_COHORT:
            return np.vstack(list(map(self._alone, along, aside))), False
        unit = np.sqrt(_mean_square(aside - aside.mean(axis=0)))
        bounded = self.relative and aside.size
        offsets = _mean_square(aside.mean(axis=0) / unit) if bounded else _ANY_OFFSET
        offset, doubt = cohort_offset(along / unit, self.centres, self.stretch, offsets)
        return self._likelihoods(along / unit - offset, self.stretch + doubt), bool(offset.any())

    def _alone(self, along: np.ndarray, aside: np.ndarray) -> np.ndarray:
        """One sample cannot tell its noise from the offsets. It is half, or as in training."""
        both = _mean_square(aside)
        noise = min(both / 2, 1)
        return self._likelihoods(along[None] / np.sqrt(noise), self.stretch + both / noise - 1)

    def _likelihoods(self, along: np.ndarray, variance: float) -> np.ndarray:
        centres = _KEPT * self.centres
        return (along @ centres.T - np.sum(centres**2, axis=1) / 2) / variance


def _comparisons(baseline: np.ndarray) -> np.ndarray:
    """Axes that are blind to a sample's overall level, and to how much of the genes' usual levels
    it shows: all of them in intensities, and none in ratios to a reference."""
    level = np.ones_like(baseline)
    return null_space(np.array([level, baseline][: 1 + (len(baseline) >= _FEWEST_FOR_BASELINE)]))


def _mean_square(values: np.ndarray) -> float:
    return max(float(np.mean(values**2)), _TINY) if values.size else 1.0
