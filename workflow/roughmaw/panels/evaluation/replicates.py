"""Copies and near copies of a sample, such as technical replicates, found from their values.

Exact copies are replicates. So is a set of up to 32 samples, and at most a quarter of the table,
whose members are each under half as far from one another as from the next sample. For sets of up
to 6, that ratio may be 0.8 if a quarter of the table is then in sets, as in a study that was run
in replicate. A set that is most of one class is taken for a tight class instead, unless its ratio
is under 0.2. Tables with few features need smaller ratios, as their samples meet by chance.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from roughmaw.panels.evaluation.neighbours import SAME, high_genes_ranks, nearest_samples

_NEAR, _LARGEST_SET = 0.5, 32  # the samples of a class or a batch are seldom so near
_LOOSE, _LARGEST_LOOSE_SET = 0.8, 6  # any table has a few such sets, and a larger one is a batch
_MUCH_OF_TABLE = 0.25  # more than one sample's replicates are, or than loose sets are by chance
_BEYOND_DOUBT = 0.2  # so near that they are one sample, even if they are all of their class
# In d dimensions, a neighbour is nearer than r times the next with probability r to the d. With
# three genes to a dimension, r to the number of genes is under this for one sample in 1,000.
_CHANCE = 1e-9


def replicate_sets(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each sample, the place of the first among it and its replicates.

    The classes in `codes` join no samples. They only release a set that is most of one class: ten
    tissues of five mice each look just like ten mice run five times.
    """
    likely, certain = (_components(pairs, len(values)) for pairs in _replicate_pairs(values))
    makeup = coo_array((np.ones(len(codes)), (likely, codes))).toarray()
    is_class = np.any(makeup > np.bincount(codes) / 2, axis=1) & (np.sum(makeup > 0, axis=1) == 1)
    return np.where(is_class[likely], certain, likely)


def merged_with_groups(sets: np.ndarray, groups: np.ndarray) -> np.ndarray:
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

    nearest, distances = nearest_samples(ranks, min(_LARGEST_SET, samples - 1))
    sizes = np.arange(2, nearest.shape[1] + 1)
    widest = _CHANCE ** (1 / genes) * (sizes <= max(2, _MUCH_OF_TABLE * samples))

    def pairs_within(ratio: float | np.ndarray) -> np.ndarray:
        return _mutual_pairs(nearest, distances, np.minimum(ratio, widest))

    pairs = pairs_within(np.where(sizes <= _LARGEST_LOOSE_SET, _LOOSE, _NEAR))
    if len(np.unique(pairs)) < _MUCH_OF_TABLE * samples:
        pairs = pairs_within(_NEAR)
    return pairs, pairs_within(_BEYOND_DOUBT)


def _mutual_pairs(nearest: np.ndarray, distances: np.ndarray, widest: np.ndarray) -> np.ndarray:
    """Each sample takes its neighbours up to the last gap, and its exact copies however many."""
    before_gap = distances[:, :-1] < widest * distances[:, 1:]
    chosen = distances < SAME
    chosen[:, :-1] |= np.logical_or.accumulate(before_gap[:, ::-1], axis=1)[:, ::-1]
    one, other, samples = np.nonzero(chosen)[0], nearest[chosen], len(nearest)
    mutual = np.isin(one * samples + other, other * samples + one) | (distances[chosen] < SAME)
    return np.array([one[mutual], other[mutual]])
