"""Kernels of the probabilistic neural network, on rows of a distance matrix.

A class scores the mean of exp(−d²/σ²) over its members. Scores are logarithms, because sMAW
distances reach 100.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel

_NEGLIGIBLE = 40.0  # exp(−40) is lost when added to 1


class Members(NamedTuple):
    """Class c is trained on the columns `columns[offsets[c]:offsets[c + 1]]`."""

    columns: NDArray[np.int64]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, classes: NDArray[np.int64], training: NDArray[np.int64]) -> Self:
        sizes = np.bincount(classes[training], minlength=classes.max() + 1)
        return cls(training[np.argsort(classes[training], kind="stable")], np.r_[0, sizes.cumsum()])


@kernel
def _closest(row: NDArray[np.float64], columns: NDArray[np.int64], own: int) -> float:
    least = np.inf
    for column in columns:
        if row[column] < least and column != own:
            least = row[column]
    return least


@kernel
def _log_score(
    row: NDArray[np.float64], columns: NDArray[np.int64], own: int, sharpness: float, closest: float
) -> float:
    total, count = 0.0, 0
    for column in columns:
        if column != own:
            excess = (row[column] ** 2 - closest**2) * sharpness
            total += np.exp(-excess) if excess < _NEGLIGIBLE else 0.0
            count += 1
    return np.log(total / count) - closest**2 * sharpness


@kernel
def log_scores(
    distances: NDArray[np.float64],
    columns: NDArray[np.int64],
    offsets: NDArray[np.int64],
    sigmas: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Every class's score for every row, with one σ for each class."""
    scores = np.empty((len(distances), len(sigmas)))
    nobody = np.int64(-1)
    for i in range(len(distances)):
        for c in range(len(sigmas)):
            members = columns[offsets[c] : offsets[c + 1]]
            closest = _closest(distances[i], members, nobody)
            scores[i, c] = _log_score(distances[i], members, nobody, sigmas[c] ** -2, closest)
    return scores


@kernel
def winners(
    distances: NDArray[np.float64],
    columns: NDArray[np.int64],
    offsets: NDArray[np.int64],
    own: NDArray[np.int64],
    sigmas: NDArray[np.float64],
) -> NDArray[np.int64]:
    """The best class for every row and every σ. Row i leaves column `own[i]` out.

    No class scores more than its closest member would alone, so most are never summed.
    """
    best = np.empty((len(distances), len(sigmas)), np.int64)
    closest = np.empty(len(offsets) - 1)
    rivals = np.empty(len(closest), np.int64)
    widest = 0.0
    for sigma in sigmas:
        widest = max(widest, sigma)
    for i in range(len(distances)):
        row, first = distances[i], 0
        for c in range(len(closest)):
            closest[c] = _closest(row, columns[offsets[c] : offsets[c + 1]], own[i])
            if closest[c] < closest[first]:
                first = c
        members = columns[offsets[first] : offsets[first + 1]]
        reach, count = closest[first] ** 2 + widest**2 * np.log(len(members)), 0
        for c in range(len(closest)):
            if c != first and closest[c] ** 2 <= reach:
                rivals[count] = c
                count += 1
        for s in range(len(sigmas)):
            best[i, s], sharpness = first, sigmas[s] ** -2
            top = _log_score(row, members, own[i], sharpness, closest[first]) if count else 0.0
            for c in rivals[:count]:
                if -(closest[c] ** 2) * sharpness > top:
                    theirs = columns[offsets[c] : offsets[c + 1]]
                    score = _log_score(row, theirs, own[i], sharpness, closest[c])
                    if score > top:
                        best[i, s], top = c, score
    return best
