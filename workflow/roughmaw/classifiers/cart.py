"""Least-squares trees on randomly drawn features, which forests and boosting are made of.

A sample has a `weight`, and an `amount` in one of several `slots`. A split maximises the sum, over
both sides and all slots, of (total amount)² / (total weight). With a slot for each class that is
the Gini index; with one slot and residuals as amounts it is the squared error.

Features are sorted once for all trees, so a node orders its samples by marking their ranks in a
bit set. scikit-learn sorts at every node, which is most of its time on wide tables.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.classifiers.base import Floats
from roughmaw.classifiers.cuts import sort_features
from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel

Numbers = NDArray[np.int64]

_PURE = 1e-15  # a node with no more variance than this is a leaf
_WORD = 64  # bits


class SortedFeatures(NamedTuple):
    """Each is features × samples."""

    columns: Floats
    order: NDArray[np.int32]  # the samples, by rising value
    rank: NDArray[np.int32]  # each sample's place in that order

    @classmethod
    def of(cls, values: Floats) -> Self:
        columns, order = sort_features(values)
        rank = np.empty_like(order)
        np.put_along_axis(rank, order, np.arange(len(values), dtype=np.int32), axis=1)
        return cls(columns, order, rank)


class Targets(NamedTuple):
    slot: Numbers
    amount: NDArray[np.float64]
    weight: NDArray[np.float64]  # a sample of weight 0 is left out


class Tree(NamedTuple):
    """Node 0 is the root. A sample above the threshold goes to node `low_child + 1`."""

    feature: Numbers
    threshold: NDArray[np.float64]
    low_child: Numbers  # 0 in a leaf


@kernel
def grow_tree(
    features: SortedFeatures,
    targets: Targets,
    max_features: int,
    max_depth: int,
    random: np.random.Generator,
) -> Tree:
    samples = np.flatnonzero(targets.weight)
    most = 2 * len(samples)
    feature, threshold = np.zeros(most, np.int64), np.zeros(most)
    low_child = np.zeros(most, np.int64)
    deck = np.arange(len(features.columns))
    waiting = [(samples, 0)]  # each node's samples and depth
    for node, (members, depth) in enumerate(waiting):
        if depth == max_depth:
            continue
        chosen, cut = _best_split(features, targets, members, deck, max_features, random)
        if chosen >= 0:
            feature[node], threshold[node], low_child[node] = chosen, cut, len(waiting)
            is_low = features.columns[chosen][members] <= cut
            waiting.append((members[is_low], depth + 1))
            waiting.append((members[~is_low], depth + 1))
    size = len(waiting)
    return Tree(feature[:size].copy(), threshold[:size].copy(), low_child[:size].copy())


@kernel
def leaves(tree: Tree, values: Floats) -> Numbers:
    """The leaf that each row reaches."""
    nodes = np.zeros(len(values), np.int64)
    for i in range(len(values)):
        node = 0
        while tree.low_child[node]:
            is_high = values[i, tree.feature[node]] > tree.threshold[node]
            node = tree.low_child[node] + is_high
        nodes[i] = node
    return nodes


@kernel
def _best_split(
    features: SortedFeatures,
    targets: Targets,
    members: Numbers,
    deck: Numbers,
    max_features: int,
    random: np.random.Generator,
) -> tuple[int, float]:
    """The feature, or −1, and threshold. More features are drawn only while none can split."""
    slot, amount, weight = targets
    columns, order, rank = features
    totals = np.zeros(slot.max() + 1)
    total_weight = squares = 0.0
    for sample in members:
        totals[slot[sample]] += amount[sample]
        total_weight += weight[sample]
        squares += amount[sample] ** 2 / weight[sample]
    unsplit = np.dot(totals, totals)
    chosen, threshold, best = -1, 0.0, -1.0
    if squares - unsplit / total_weight <= _PURE * total_weight:
        return chosen, threshold

    marks = np.zeros(len(slot) // _WORD + 1, np.uint64)
    in_order, low = np.empty(len(members), np.uint32), np.empty_like(totals)
    for drawn in range(len(deck)):
        if drawn >= max_features and chosen >= 0:
            break
        swap = drawn + int(random.random() * (len(deck) - drawn))
        deck[drawn], deck[swap] = deck[swap], deck[drawn]
        f = deck[drawn]
        _sort(members, order, rank, f, marks, in_order)
        low[:] = 0
        low_weight, low_squares, high_squares = 0.0, 0.0, unsplit
        for i in range(len(members) - 1):
            sample = in_order[i]
            own, moved = np.uint64(slot[sample]), amount[sample]
            low_squares += moved * (moved + 2 * low[own])
            high_squares += moved * (moved - 2 * (totals[own] - low[own]))
            low[own] += moved
            low_weight += weight[sample]
            score = low_squares / low_weight + high_squares / (total_weight - low_weight)
            if score > best:
                below, above = np.float64(columns[f, sample]), columns[f, in_order[i + 1]]
                middle = below / 2 + above / 2
                if below < above:
                    chosen, threshold, best = f, middle if middle < above else below, score
    return chosen, threshold


@kernel
def _sort(
    members: Numbers,
    order: NDArray[np.int32],
    rank: NDArray[np.int32],
    f: int,
    marks: NDArray[np.uint64],
    in_order: NDArray[np.uint32],
) -> None:
    """Put `members` in `in_order` by rising feature `f`. `marks` starts and ends as zeros."""
    one, word_size = np.uint64(1), np.uint64(_WORD)
    for sample in members:
        place = np.uint64(rank[f, np.uint64(sample)])
        marks[place // word_size] |= one << (place % word_size)
    filled = 0
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            lowest = popcount(~bits & (bits - one))
            in_order[np.uint64(filled)] = order[f, np.uint64(word * _WORD + lowest)]
            bits &= bits - one
            filled += 1
