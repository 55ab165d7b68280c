"""Whether new samples lie where a panel's training samples did."""

import numpy as np
from scipy.spatial.distance import cdist

from roughmaw.panels.depth.units import are_logs
from roughmaw.panels.genes.stepwise import class_means
from roughmaw.panels.scales import LogScale, filled

_USUAL, _MARGIN = 0.95, 1.5  # a like sample is within the margin of this quantile of training ones
_HARMLESS = 0.05  # a mean squared offset, in the genes' variances, that changes few calls
_FAR = 4  # times the usual distance, beyond which one sample does not belong with its cohort
_STRAYS = 0.25  # a larger share of far samples casts doubt on the rest
_MOST_PER_GENE = 6  # standard deviations that count, so that one wild gene decides nothing
_LEAST_SPREAD = 0.3  # of the median gene's, as a gene may be all but constant by chance
_REVERSED, _CLEARLY = -0.5, 3  # a correlation with the genes' usual levels, and its t statistic
_FLAT = 0.5  # the standard deviation among genes, in log2, of ratios to a reference
_TINY = 1e-9


class Likeness:
    """Distances are mean squares over the genes, on a log scale and in standard deviations."""

    def __init__(self, training: np.ndarray, codes: np.ndarray, scaled: bool) -> None:
        self._scale = LogScale.of(training, are_logs(training), scaled)
        self.logs = filled(self._scale.logs(training))
        spread = self.logs.std(axis=0)
        self._spread = spread.clip(min=max(_LEAST_SPREAD * np.median(spread), _TINY))
        self._centres = class_means(self.logs, codes) / self._spread
        distances = self._distances(self.logs / self._spread)
        self._usual = _MARGIN * float(np.quantile(distances, _USUAL))

    def misfit(self, values: np.ndarray) -> float:
        """Under 1 if the samples, in the training units, could be any mix of training samples."""
        points, far = self._points(values), self.far(values)
        if far.mean() < _STRAYS:
            points = points[~far]
        mean, middle = points.mean(axis=0), self._centres.mean(axis=0)
        leanings = np.linalg.lstsq((self._centres - middle).T, mean - middle, rcond=_TINY)[0]
        shares = np.clip(leanings + 1 / len(leanings), 0, None)  # the mix that comes nearest
        nearest = np.average(self._centres, axis=0, weights=shares)
        offset = np.mean(np.minimum((mean - nearest) ** 2, _MOST_PER_GENE**2))
        by_chance = self._usual * (1 / len(points) + 1 / len(self.logs))
        typical = np.median(self._distances(points)) / (_HARMLESS + 2 * self._usual)
        return float(max(offset / (_HARMLESS + by_chance), typical))

    def far(self, values: np.ndarray) -> np.ndarray:
        """Which samples are unlike all the classes."""
        return self._distances(self._points(values)) > _FAR * (_HARMLESS + self._usual)

    def is_reversed(self, logs: np.ndarray) -> bool:
        """Whether the genes that were high in training are low here, as in Ct values."""
        old, new = self.logs.mean(axis=0), logs.mean(axis=0)
        if old.std() < np.median(self._spread) or new.std() < _FLAT:
            return False
        correlation = np.corrcoef(old, new)[0, 1]
        is_clear = correlation**2 * (len(old) - 2) > _CLEARLY**2 * (1 - correlation**2) + _TINY
        return bool(correlation < _REVERSED and is_clear)

    def _points(self, values: np.ndarray) -> np.ndarray:
        logs = self._scale.logs(values)
        return np.where(np.isnan(logs), self.logs.mean(axis=0), logs) / self._spread

    def _distances(self, points: np.ndarray) -> np.ndarray:
        gaps = points - self._centres[cdist(points, self._centres).argmin(axis=1)]
        return np.mean(np.minimum(gaps**2, _MOST_PER_GENE**2), axis=1)
