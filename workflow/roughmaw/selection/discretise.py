"""Features cut into bins by their classes, and counts over those bins."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.classifiers.base import Floats
from roughmaw.classifiers.cuts import mdl_bins, n_log_n, sort_features
from roughmaw.compute.kernels import kernel


class Discretised:
    """Fayyad–Irani bins. Most genes get one bin; only the others are `informative` and held."""

    def __init__(self, values: Floats, classes: NDArray[np.int64]) -> None:
        self.logs = n_log_n(len(classes))
        bins = mdl_bins(*sort_features(values), classes, classes.max() + 1, self.logs)
        self.informative = np.flatnonzero(bins.any(axis=1))
        self.bins = bins[self.informative]
        self.widths = self.bins.max(axis=1, initial=0) + 1
        self._all_bins = bins

    def __len__(self) -> int:
        return len(self._all_bins)

    def __getitem__(self, feature: int) -> NDArray[np.int64]:
        return self._all_bins[feature].astype(np.int64)

    def joint_entropies(self, other: NDArray[np.int64]) -> NDArray[np.float64]:
        """The entropy of each informative feature jointly with `other`, times the samples."""
        return _joint_entropies(self.bins, self.widths, other, other.max() + 1, self.logs)

    def majorities(self, cells: list[NDArray[np.int64]], classes: NDArray[np.int64]) -> NDArray:
        """For each informative feature: split the cells of samples by its bins, and count the
        samples that are in the majority class of their part."""
        samples, ends = np.concatenate(cells), np.cumsum([len(cell) for cell in cells])
        return _majorities(self.bins, self.widths, samples, ends, classes, classes.max() + 1)


@kernel
def _joint_entropies(
    bins: NDArray[np.int32],
    widths: NDArray[np.int32],
    other: NDArray[np.int64],
    other_width: int,
    logs: NDArray[np.float64],
) -> NDArray[np.float64]:
    entropies = np.empty(len(bins))
    counts = np.zeros((len(other) + 1) * other_width, np.int64)
    for f in range(len(bins)):
        for i in range(len(other)):
            counts[np.uint64(bins[f, i] * other_width + other[i])] += 1
        entropies[f] = logs[len(other)]
        for cell in range(widths[f] * other_width):
            entropies[f] -= logs[counts[cell]]
            counts[cell] = 0
    return entropies


@kernel
def _majorities(
    bins: NDArray[np.int32],
    widths: NDArray[np.int32],
    order: NDArray[np.int64],
    ends: NDArray[np.int64],
    classes: NDArray[np.int64],
    class_count: int,
) -> NDArray[np.int64]:
    totals = np.zeros(len(bins), np.int64)
    counts = np.zeros((len(classes), class_count), np.int64)
    for f in range(len(bins)):
        start = 0
        for end in ends:
            for sample in order[start:end]:
                at = np.uint64(sample)
                counts[np.uint32(bins[f, at]), np.uint64(classes[at])] += 1
            for cell in range(widths[f]):
                most = 0
                for c in range(class_count):
                    most = max(most, counts[cell, c])
                    counts[cell, c] = 0
                totals[f] += most
            start = end
    return totals
