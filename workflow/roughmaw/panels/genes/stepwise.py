"""Forward selection for a linear discriminant, which is how a sparse table's panel is chosen."""

import numpy as np

from roughmaw.panels.genes.screen import MOST_PER_TEST, class_shifts, in_turns

_TRUST = 0.2  # in measured correlations; most of those between rare taxa are chance
_SPREAD_FLOOR = 0.2  # share of a feature's whole variance, so that no perfect marker is infinite
_LEAST_GAIN = 0.05  # of the first feature's; beside a strong marker, weak ones are mostly noise


def stepwise(ranks: np.ndarray, codes: np.ndarray, max_genes: int) -> np.ndarray:
    """Columns of `ranks`, each adding most to the Mahalanobis distance between the classes."""
    varying = np.flatnonzero(ranks.min(axis=0) < ranks.max(axis=0))
    if len(varying) == 0 or codes.max() == 0:
        return varying[:0]
    shifts = np.abs(class_shifts(ranks[:, varying], codes))
    candidates = varying[in_turns(shifts, max(MOST_PER_TEST, 2 * max_genes))]
    points = ranks[:, candidates] / within_spread(ranks[:, candidates], codes)
    means = class_means(points, codes)
    unexplained, gaps = shrunk_correlation(points - means[codes]), means - means.mean(axis=0)
    chosen: list[int] = []
    least = _LEAST_GAIN * np.max(np.sum(gaps**2, axis=0) / unexplained.diagonal())
    for _ in range(min(max_genes, len(candidates))):
        gains = np.sum(gaps**2, axis=0) / unexplained.diagonal().clip(min=1e-9)
        gains[chosen] = -np.inf
        if gains[best := int(gains.argmax())] < least:
            break
        chosen.append(best)
        slopes = unexplained[best] / unexplained[best, best]
        gaps = gaps - np.outer(gaps[:, best], slopes)
        unexplained = unexplained - np.outer(unexplained[best], slopes)
    return candidates[chosen]


def class_means(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.array([points[codes == code].mean(axis=0) for code in range(codes.max() + 1)])


def within_spread(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    within = (points - class_means(points, codes)[codes]).var(axis=0)
    return np.sqrt(within + _SPREAD_FLOOR * points.var(axis=0)).clip(min=1e-9)


def shrunk_correlation(residuals: np.ndarray) -> np.ndarray:
    """Of residuals that were divided by their `within_spread`."""
    measured = residuals.T @ residuals / len(residuals)
    return _TRUST * measured + (1 - _TRUST) * np.eye(len(measured))
