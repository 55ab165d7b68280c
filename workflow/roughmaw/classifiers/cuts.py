"""Kernels that cut sorted features where the classes' entropy falls most.

`order[f]` lists samples by rising `columns[f]`. Entropies are in bits, times the sample count.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from roughmaw.classifiers.base import Floats
from roughmaw.compute.kernels import kernel

_SAME_GAIN = 1e-6


def n_log_n(largest: int) -> NDArray[np.float64]:
    counts = np.arange(largest + 1)
    return xlogy(counts, counts) / np.log(2)


def sort_features(values: Floats) -> tuple[Floats, NDArray[np.int32]]:
    """Samples by features, as `columns` and `order`."""
    columns = np.ascontiguousarray(values.T)
    return columns, np.argsort(columns, axis=1).astype(np.int32)


@kernel
def _entropy(
    samples: NDArray[np.int32],
    classes: NDArray[np.int64],
    counts: NDArray[np.int64],
    logs: NDArray[np.float64],
) -> tuple[float, int]:
    """The samples' entropy and number of classes. Fills `counts`."""
    counts[:] = 0
    for sample in samples:
        counts[classes[sample]] += 1
    entropy, present = logs[len(samples)], 0
    for count in counts:
        entropy -= logs[count]
        present += count > 0
    return entropy, present


@kernel
def _best_cut(
    column: Floats,
    samples: NDArray[np.int32],
    classes: NDArray[np.int64],
    totals: NDArray[np.int64],
    left: NDArray[np.int64],
    logs: NDArray[np.float64],
    least_side: int,
) -> tuple[float, int, int]:
    """The best gain per sample, the samples left of that cut, and the number of cuts tried."""
    size = len(samples)
    left[:] = 0
    best, best_size, tried, change = 0.0, 0, 0, 0.0
    value, skipped = column[samples[0]], 0
    if column[samples[size // 2]] == value:  # as with counts, most are 0: count only the others
        skipped = size - 1
        while column[np.uint32(samples[skipped])] > value:
            left[np.uint64(classes[np.uint32(samples[skipped])])] += 1
            skipped -= 1
        left[classes[samples[skipped]]] += 1
        for c in range(len(left)):
            left[c] = totals[c] - left[c]
            change += logs[left[c]] + logs[totals[c] - left[c]] - logs[totals[c]]
    for i in range(skipped + 1, size - least_side + 1):
        own = np.uint64(classes[np.uint32(samples[i - 1])])
        here, there = np.uint64(left[own]), np.uint64(totals[own] - left[own] - 1)
        left[own] += 1
        one = np.uint64(1)
        change += (logs[here + one] - logs[here]) + (logs[there] - logs[there + one])
        previous, value = value, column[np.uint32(samples[i])]
        is_cut = (i >= least_side) & (previous < value)
        tried += is_cut
        gain = logs[size] - logs[i] - logs[size - i] + change
        if is_cut & (gain > best + _SAME_GAIN * size):
            best, best_size = gain, i
    return best / size, best_size, tried


@kernel
def best_cuts(
    columns: Floats,
    order: NDArray[np.int32],
    classes: NDArray[np.int64],
    totals: NDArray[np.int64],
    logs: NDArray[np.float64],
    least_side: int,
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """For each feature, C4.5's gain less the cost of choosing the cut, and its left size."""
    gains, sizes = np.zeros(len(columns)), np.zeros(len(columns), np.int64)
    left = totals.copy()
    for f in range(len(columns)):
        gain, size, tried = _best_cut(columns[f], order[f], classes, totals, left, logs, least_side)
        gains[f], sizes[f] = gain - np.log2(max(tried, 1)) / order.shape[1], size
    return gains, sizes


@kernel
def keep_samples(order: NDArray[np.int32], kept: NDArray[np.bool_], size: int) -> NDArray[np.int32]:
    """`order` for the `size` samples that are kept."""
    flat = np.empty(len(order) * size + 1, np.int32)
    at = 0
    for sample in order.ravel():
        flat[np.uint64(at)] = sample
        at += kept[np.uint32(sample)]
    return flat[:-1].reshape(len(order), size)


@kernel
def mdl_bins(
    columns: Floats,
    order: NDArray[np.int32],
    classes: NDArray[np.int64],
    class_count: int,
    logs: NDArray[np.float64],
) -> NDArray[np.int32]:
    """Each value's bin, from cuts that pass Fayyad and Irani's (1993) description-length test."""
    bins = np.empty(order.shape, np.int32)
    totals, left = np.empty(class_count, np.int64), np.empty(class_count, np.int64)
    ends = np.empty(order.shape[1], np.int64)  # a stack of the stretches still to cut
    for f in range(len(columns)):
        start, depth, number, ends[0] = 0, 1, 0, order.shape[1]
        while depth:
            samples = order[f, start : ends[depth - 1]]
            whole, k = _entropy(samples, classes, totals, logs)
            gain, size, tried = _best_cut(
                columns[f], samples, classes, totals, left, logs, np.int64(1)
            )
            if size:
                low, k_low = _entropy(samples[:size], classes, left, logs)
                high, k_high = _entropy(samples[size:], classes, left, logs)
                saving = k * whole / len(samples) - k_low * low / size
                saving -= k_high * high / (len(samples) - size)
                if gain * len(samples) > np.log2(tried * (3.0**k - 2)) - saving:
                    ends[depth] = start + size
                    depth += 1
                    continue
            for sample in samples:
                bins[f, sample] = number
            start, depth, number = ends[depth - 1], depth - 1, number + 1
    return bins
