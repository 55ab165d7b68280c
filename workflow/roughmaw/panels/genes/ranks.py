"""Expression as ranks, which outliers cannot dominate and a logarithm does not change."""

import numpy as np

from roughmaw.compute.kernels import kernel
from roughmaw.compute.threads import spans

TOP_RANK = 254  # ranks are small integers, so that sums of their differences are exact
_TAIL = 0.05  # of the values at each end, left out of the central range
_BLOCK_VALUES = 1 << 17  # handled at a time, to stay in the processor's cache


class GeneOrder:
    """Each gene's values sorted once, so that any subset of samples can be ranked by counting."""

    def __init__(self, values: np.ndarray) -> None:
        samples, genes = values.shape
        self._blocks = spans(0, genes, max(32, _BLOCK_VALUES // samples))
        self._levels = np.empty((genes, samples), np.uint32)
        for start, stop in self._blocks:
            block = np.array(values[:, start:stop].T, np.float64, order="C")
            block[np.isnan(block)] = np.inf  # NaN would put NumPy's sort on its slow path
            _number_levels(block, block.argsort(axis=1), self._levels[start:stop])

    def ranks(self, rows: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        """The ranks of these samples among themselves, from 0 to `TOP_RANK`, as samples × genes.

        No other sample has any effect. Ties share their middle rank, and a missing value takes
        the middle of the scale.
        """
        genes, samples = self._levels.shape
        chosen = np.arange(samples, dtype=np.uint32)[rows]
        ranks = np.empty((len(chosen), genes), np.int16)
        for start, stop in self._blocks:
            ranks[:, start:stop] = _middle_ranks(self._levels[start:stop], chosen).T
        return ranks


def quantiles(values: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Where each value lies among its gene's training values, from 0 to 1.

    A value beyond their range counts as the nearest of them, and a missing one as the median.
    """
    counts = np.sum(~np.isnan(training), axis=0)
    clipped = values.clip(np.fmin.reduce(training), np.fmax.reduce(training))
    twice = np.empty(values.shape)
    for gene, (known, new) in enumerate(zip(np.sort(training.T), clipped.T, strict=True)):
        twice[:, gene] = known.searchsorted(new, "left") + known.searchsorted(new, "right")
    return np.where(np.isnan(clipped), 0.5, twice / (2 * counts.clip(min=1)))


def positions(values: np.ndarray, training: np.ndarray) -> np.ndarray:
    """The mean of each value's quantile and its place in its gene's central training range.

    Quantiles alone would close the gap between two classes, and values alone follow outliers.
    A gene is put on a log scale if that brings its median nearer to the middle of the range.
    """
    counts, ordered = np.sum(~np.isnan(training), axis=0), np.sort(training, axis=0).astype(float)
    tail = np.round(_TAIL * counts).astype(int)
    places = np.array([tail, counts // 2, counts - 1 - tail])
    low, median, high = np.take_along_axis(ordered, places, axis=0)
    central = np.vstack([median, values.clip(low, high)])
    with np.errstate(all="ignore"):  # NaN wherever a scale does not apply
        linear, logged = (central - low) / (high - low), np.log(central / low) / np.log(high / low)
    skewed = (low > 0) & (np.abs(logged[0] - 0.5) <= np.abs(linear[0] - 0.5))
    by_rank, by_value = quantiles(values, training), np.where(skewed, logged, linear)[1:]
    return np.where(np.isfinite(by_value), (by_rank + by_value) / 2, by_rank)


@kernel
def _number_levels(block: np.ndarray, order: np.ndarray, levels: np.ndarray) -> None:
    """Number each row's distinct values upwards from 1. A missing one, given as infinity, is 0."""
    for gene in range(len(block)):
        level, previous = 0, -np.inf
        for sample in order[gene]:
            value = block[gene, sample]
            level += value > previous
            levels[gene, sample] = level if value < np.inf else 0
            previous = value


@kernel
def _middle_ranks(levels: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    genes, samples = levels.shape
    ranks = np.empty((genes, len(chosen)), np.int16)
    counts, rank_of = np.zeros(samples + 1, np.int64), np.empty(samples + 1, np.int16)
    rank_of[0] = TOP_RANK // 2
    for gene in range(genes):
        row = levels[gene]
        for position in range(len(chosen)):
            counts[row[chosen[position]]] += 1
        step = TOP_RANK / (2 * max(len(chosen) - counts[0], 1))
        below = counts[0] = 0
        for level in range(1, samples + 1):
            rank_of[level] = int((2 * below + counts[level]) * step + 0.5)
            below += counts[level]
            counts[level] = 0
        for position in range(len(chosen)):
            ranks[gene, position] = rank_of[row[chosen[position]]]
    return ranks
