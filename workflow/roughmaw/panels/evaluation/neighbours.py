"""How near samples are to one another, by their ranks in the more highly expressed genes."""

import numpy as np

from roughmaw.compute.threads import spans
from roughmaw.panels.genes.ranks import GeneOrder

SAME = 1e-3  # a distance within rounding of 0; unrelated samples are over 1 apart
_FEWEST_GENES, _MOST_GENES = 500, 2000  # of the higher half, as faint genes are mostly noise
_GENES_FOR_CORRELATION = 20  # among fewer, unlike samples correlate by chance
_ROWS_AT_ONCE = 512


def high_genes_ranks(values: np.ndarray) -> np.ndarray:
    varying = np.flatnonzero(np.fmin.reduce(values) < np.fmax.reduce(values))
    most = np.clip(len(varying) // 2, _FEWEST_GENES, _MOST_GENES)
    highest = varying[np.argsort(-np.nansum(values, axis=0)[varying], kind="stable")[:most]]
    return GeneOrder(values[:, highest]).ranks()


def nearest_samples(ranks: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's nearest others, in order, and their distances."""
    points = _points(ranks)
    nearest, distances = np.empty((len(points), count), int), np.empty((len(points), count))
    lengths = np.einsum("ij,ij->i", points, points)
    for start, stop in spans(0, len(points), _ROWS_AT_ONCE):
        squares = lengths[start:stop, None] + lengths - 2 * points[start:stop] @ points.T
        np.fill_diagonal(squares[:, start:], np.inf)
        nearest[start:stop] = squares.argsort(axis=1)[:, :count]
        distances[start:stop] = np.take_along_axis(squares, nearest[start:stop], axis=1)
    return nearest, np.sqrt(distances.clip(min=SAME**2 / 4))


def _points(ranks: np.ndarray) -> np.ndarray:
    """Samples as points about 1 from the middle. With enough genes, only their correlation counts,
    so that a brighter run of a sample is still its replicate."""
    points = ranks - ranks.mean(axis=0)
    if ranks.shape[1] < _GENES_FOR_CORRELATION:
        return points / np.linalg.norm(points, axis=1).mean()
    points -= points.mean(axis=1, keepdims=True)
    return points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=SAME)
