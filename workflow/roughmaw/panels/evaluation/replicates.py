"""Copies and near copies of a sample, such as technical replicates, found from their values.

Being close is not enough, as the samples of a class or a batch are close too. Replicates are a few
samples that are each far nearer to one another than to the next sample.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from roughmaw.compute.threads import spans
from roughmaw.panels.genes.ranks import GeneOrder

# How near, as a share of the distance to the next sample, and for what share of the table that must
# hold. Any table has a few loose pairs, but only one that was run in replicate is full of them.
_NEARNESS = ((0.85, 0.6), (0.7, 0.2), (0.5, 0.0))
# A larger set may be a class or a batch, so it must be nearer: the most samples in it, their
# largest share of the table, and how near.
_SETS = ((6, 1 / 6, 1.0), (12, 1 / 6, 0.6), (32, 1 / 4, 0.35))
_BEYOND_DOUBT = 0.2  # so near that they are one sample, even if they are all of their class
_FEWEST_GENES, _MOST_GENES = 500, 2000  # of the higher half, as faint genes are mostly noise
_GENES_FOR_CORRELATION = 20  # among fewer, unlike samples correlate by chance
_GENES_PER_DIMENSION = 3
_CHANCE = 1e-3  # that a sample of a narrow table has a near copy by accident
_SAME = 1e-3  # a distance within rounding of 0; unrelated samples are over 1 apart
_ROWS_AT_ONCE = 512


def replicate_sets(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each sample, the place of the first among it and its replicates.

    The classes in `codes` join no samples. They only release a set that is most of one class: ten
    tissues of five mice each look just like ten mice run five times.
    """
    likely, certain = (_components(pairs, len(values)) for pairs in _replicate_pairs(values))
    makeup = coo_array((np.ones(len(codes)), (likely, codes))).toarray()
    is_class = np.any(makeup > np.bincount(codes) / 2, axis=1) & (np.sum(makeup > 0, axis=1) == 1)
    return np.where(is_class[likely], certain, likely)


def joined(sets: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`replicate_sets`, merged wherever their samples share one of `groups`."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    return _components(np.array([sets, first[group_of]]), len(sets))[sets]


def _components(pairs: np.ndarray, samples: int) -> np.ndarray:
    links = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(samples, samples))
    component = connected_components(links, directed=False)[1]
    return np.unique(component, return_index=True)[1][component]


def _replicate_pairs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of samples that are likely replicates, and the certain ones, each as 2 × pairs."""
    ranks = high_genes_ranks(values)
    samples, genes = ranks.shape
    # Where few different rows are possible, as with a few 0/1 columns, equal ones are no copies.
    levels = 1 + np.count_nonzero(np.diff(np.sort(ranks, axis=0), axis=0), axis=0)
    if samples < 3 or np.log(levels).sum() < 2 * np.log(samples):
        return np.empty((2, 0), int), np.empty((2, 0), int)

    nearest, distances = _neighbours(_points(ranks), min(_SETS[-1][0], samples - 1))
    sizes = np.arange(2, nearest.shape[1] + 1)
    widest = np.max(
        [ratio * (sizes <= max(2, min(most, share * samples))) for most, share, ratio in _SETS], 0
    )
    # In d dimensions, a neighbour is nearer than r times the next with probability r to the d.
    widest = widest.clip(max=_CHANCE ** (_GENES_PER_DIMENSION / genes))
    for ratio, least_share in _NEARNESS:
        pairs = _mutual_pairs(nearest, distances, widest.clip(max=ratio))
        if len(np.unique(pairs)) >= least_share * samples:
            break
    return pairs, _mutual_pairs(nearest, distances, widest.clip(max=_BEYOND_DOUBT))


def _mutual_pairs(nearest: np.ndarray, distances: np.ndarray, widest: np.ndarray) -> np.ndarray:
    """Each sample takes its neighbours up to the last gap, and its exact copies however many."""
    before_gap = distances[:, :-1] < widest * distances[:, 1:]
    chosen = distances < _SAME
    chosen[:, :-1] |= np.logical_or.accumulate(before_gap[:, ::-1], axis=1)[:, ::-1]
    one, other, samples = np.nonzero(chosen)[0], nearest[chosen], len(nearest)
    mutual = np.isin(one * samples + other, other * samples + one) | (distances[chosen] < _SAME)
    return np.array([one[mutual], other[mutual]])


def high_genes_ranks(values: np.ndarray) -> np.ndarray:
    varying = np.flatnonzero(np.fmin.reduce(values) < np.fmax.reduce(values))
    most = np.clip(len(varying) // 2, _FEWEST_GENES, _MOST_GENES)
    highest = varying[np.argsort(-np.nansum(values, axis=0)[varying], kind="stable")[:most]]
    return GeneOrder(values[:, highest]).ranks()


def _points(ranks: np.ndarray) -> np.ndarray:
    """Samples as points about 1 from the middle. With enough genes, only their correlation counts,
    so that a brighter run of a sample is still its replicate."""
    points = ranks - ranks.mean(axis=0)
    if ranks.shape[1] < _GENES_FOR_CORRELATION:
        return points / np.linalg.norm(points, axis=1).mean()
    points -= points.mean(axis=1, keepdims=True)
    return points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=_SAME)


def _neighbours(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest others, in order, and their distances."""
    nearest, distances = np.empty((len(points), count), int), np.empty((len(points), count))
    lengths = np.einsum("ij,ij->i", points, points)
    for start, stop in spans(0, len(points), _ROWS_AT_ONCE):
        squares = lengths[start:stop, None] + lengths - 2 * points[start:stop] @ points.T
        np.fill_diagonal(squares[:, start:], np.inf)
        nearest[start:stop] = squares.argsort(axis=1)[:, :count]
        distances[start:stop] = np.take_along_axis(squares, nearest[start:stop], axis=1)
    return nearest, np.sqrt(distances.clip(min=_SAME**2 / 4))
