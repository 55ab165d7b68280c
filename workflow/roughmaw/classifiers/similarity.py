"""Kernels for fuzzy similarity between samples whose features are scaled to a range of 1.

Each inner loop runs across samples or features whose sums are separate. It therefore
vectorises without reordering a sum, and gives the same bits on every processor.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.classifiers.base import Floats
from roughmaw.compute.kernels import kernel

_VECTOR = 32
_STEP = 4  # features added to a sum between loading and storing it
_QUERY_BLOCK = 16
_FEATURE_BLOCK = 128


def as_columns(values: Floats) -> Floats:
    """Features by samples, padded so that the kernel's loops have no slow remainder."""
    return _padded(values.T, _STEP, _VECTOR)


def as_blocks(values: Floats) -> Floats:
    """Blocks by samples by features, so that one block of all samples stays in the cache."""
    blocks = _padded(values, 1, _FEATURE_BLOCK).reshape(len(values), -1, _FEATURE_BLOCK)
    return np.ascontiguousarray(blocks.swapaxes(0, 1))


def dissimilarity_sums(queries: Floats, columns: Floats, samples: int, squared: bool) -> Floats:
    """The sum over features of 1 − similarity² or, if not `squared`, of |difference|."""
    sums = np.zeros((len(queries), columns.shape[1]), columns.dtype)
    _add_dissimilarities(_padded(queries, 1, _STEP), columns, squared, sums)
    return np.ascontiguousarray(sums[:, :samples])


def _padded(array: Floats, *multiples: int) -> Floats:
    shape = [size + -size % multiple for size, multiple in zip(array.shape, multiples, strict=True)]
    padded = np.zeros(shape, array.dtype)
    padded[: array.shape[0], : array.shape[1]] = array
    return padded


@kernel
def _least(a: np.floating, b: np.floating) -> np.floating:
    """One instruction, where `min` takes three to handle NaN."""
    return a if a < b else b


@kernel
def _dissimilarity(a: np.floating, b: np.floating) -> np.floating:
    """1 − max(0, 1 − |a − b|)², written so that equal values give exactly 0."""
    gap = _least(abs(a - b), np.float32(1))
    return gap * (np.float32(2) - gap)


@kernel
def _add_dissimilarities(queries: Floats, columns: Floats, squared: bool, sums: Floats) -> None:
    for first in range(0, len(queries), _QUERY_BLOCK):
        for f in range(0, len(columns), _STEP):
            for i in range(first, min(first + _QUERY_BLOCK, len(queries))):
                a, b, c, d = queries[i, f], queries[i, f + 1], queries[i, f + 2], queries[i, f + 3]
                if squared:
                    for j in range(columns.shape[1]):
                        sums[i, j] += (
                            _dissimilarity(a, columns[f, j]) + _dissimilarity(b, columns[f + 1, j])
                        ) + (
                            _dissimilarity(c, columns[f + 2, j])
                            + _dissimilarity(d, columns[f + 3, j])
                        )
                else:
                    for j in range(columns.shape[1]):
                        sums[i, j] += (abs(a - columns[f, j]) + abs(b - columns[f + 1, j])) + (
                            abs(c - columns[f + 2, j]) + abs(d - columns[f + 3, j])
                        )


@kernel
def count_hits_with_each_feature(
    training: NDArray[np.float32],
    training_classes: NDArray[np.int64],
    testing: NDArray[np.float32],
    testing_classes: NDArray[np.int64],
    sums: NDArray[np.float32],
    order: NDArray[np.int64],
    hits: NDArray[np.int64],
) -> None:
    """Add to `hits[f]` the test rows that FRNN gets right when feature f joins a subset.

    The tables come from `as_blocks`. `sums` holds the subset's dissimilarities, and `order` sorts
    each of its rows. FRNN names the class of the most similar sample, and the first on a tie.
    """
    width = training.shape[2]
    # The least sum in an earlier, the own and a later class. The floats' bits order as they do,
    # and a running minimum of integers needs no masked store, which is slow on AMD processors.
    closest = np.empty((3, width), np.int32)
    earlier, own, later = closest[0], closest[1], closest[2]
    for block in range(len(training)):
        for i in range(len(testing_classes)):
            closest[:] = np.iinfo(np.int32).max
            for seen, j in enumerate(order[i]):
                so_far = sums[i, j]
                if seen % 8 == 7:  # the rest start further off, so stop once none can be closest
                    furthest = np.int32(0)
                    for f in range(width):
                        furthest = max(furthest, min(earlier[f], own[f], later[f]))
                    if np.float32(so_far).view(np.int32) > furthest:
                        break
                side = 1 + np.sign(training_classes[j] - testing_classes[i])
                for f in range(width):
                    total = so_far + _dissimilarity(testing[block, i, f], training[block, j, f])
                    closest[side, f] = min(np.float32(total).view(np.int32), closest[side, f])
            for f in range(min(width, len(hits) - block * width)):
                hits[block * width + f] += (own[f] < earlier[f]) & (own[f] <= later[f])
