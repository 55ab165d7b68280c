"""The candidates for a panel: genes that tell the classes apart better than chance.

A search over all genes would find noise that happens to fit the training samples. So a gene must
first pass one of two tests: it shifts between a class and the rest, or it separates samples from
their nearest neighbours of other classes, as the marker of a subtype does.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gammaincc, ndtr

from roughmaw.compute.kernels import kernel
from roughmaw.panels.genes.fitness import class_weights, draw_anchors
from roughmaw.panels.genes.ranks import TOP_RANK

FALSE_DISCOVERY_RATE = 0.2
MOST_PER_TEST = 300
# Where strong markers are to spare, those with the larger fold changes are kept, as a small change
# is lost on another platform however sure it is. Where they are not, every marker is needed.
_MARKERS_KEPT = 100
_STRONG = 0.45  # a marker's rank correlation with its class
_OUTSTANDING = 0.6  # ranks hardly tell such markers apart, so all compete, however many they are
_NEIGHBOURS = 5
_DECOYS = 1000


def screen(
    ranks: np.ndarray,
    codes: np.ndarray,
    max_genes: int,
    rng: np.random.Generator,
    logs_of: Callable[[np.ndarray], np.ndarray] | None = None,
) -> np.ndarray:
    """The columns of `ranks` worth searching, most promising first. None is constant.

    `logs_of` gives the logarithms behind some columns, so that large fold changes are preferred.
    """
    varying = np.flatnonzero(ranks.min(axis=0) < ranks.max(axis=0))
    if len(varying) == 0 or codes.max() == 0:
        return varying[:0]
    if len(varying) < ranks.shape[1]:
        ranks = ranks.take(varying, axis=1)
    most = max(MOST_PER_TEST, 2 * max_genes)

    shifts = np.abs(class_shifts(ranks, codes))
    if len(shifts) == 2:
        shifts = shifts[:1]  # two classes mirror each other
    markers = in_turns(shifts, most)
    passed = _discoveries(2 * ndtr(-shifts)).max(axis=0)
    # If no gene stands out, any signal is spread thinly, and many weak genes beat a few.
    markers = markers[passed[markers]] if passed.any() else markers[:max_genes]

    contrasts, p_values = _local_p_values(ranks, codes, markers, rng)
    local = np.setdiff1d(np.flatnonzero(_discoveries(p_values)), markers, assume_unique=True)
    local = local[np.argsort(-contrasts[local], kind="stable")[:most]]
    strength = shifts.max(axis=0) / np.sqrt(len(codes))
    if logs_of and np.sum(strength[markers] > _STRONG) > (
        kept := max(_MARKERS_KEPT, 2 * max_genes)
    ):
        pool = np.union1d(markers, np.flatnonzero(passed & (strength > _OUTSTANDING)))
        folds = _fold_changes(logs_of(varying[pool]), codes)[: len(shifts)]
        markers = pool[in_turns(shifts[:, pool] * folds, kept)]
        local = np.setdiff1d(local, markers, assume_unique=True)
    return varying[np.concatenate([markers, local])]


def class_shifts(ranks: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Wilcoxon's z for each class against the rest, as classes × genes; positive if higher."""
    samples, sizes = len(codes), np.bincount(codes)[:, None]
    sums = np.array(
        [ranks[codes == code].sum(axis=0, dtype=np.int32) for code in range(len(sizes))]
    )
    mean = sums.sum(axis=0) / samples
    variance = np.einsum("ij,ij->j", ranks, ranks, dtype=np.int64) / samples - mean**2
    spread = np.sqrt(variance * sizes * (samples - sizes) / (samples - 1))
    return (sums - sizes * mean) / np.maximum(spread, 1e-9)


def _fold_changes(logs: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Classes × genes of the size of each class's difference from the rest."""
    members = codes == np.arange(codes.max() + 1)[:, None]
    return np.abs([logs[own].mean(axis=0) - logs[~own].mean(axis=0) for own in members])


def in_turns(scores: np.ndarray, most: int) -> np.ndarray:
    """Each class's best gene, then each one's second best, so that no class goes without."""
    turns = np.argsort(-scores, axis=1, kind="stable")[:, :most].T.ravel()
    return turns[np.sort(np.unique(turns, return_index=True)[1])][:most]


def _discoveries(p_values: np.ndarray) -> np.ndarray:
    """Which tests pass Benjamini and Hochberg's procedure."""
    ordered = np.sort(p_values, axis=None)
    bounds = FALSE_DISCOVERY_RATE * np.arange(1, ordered.size + 1) / ordered.size
    return p_values <= ordered[ordered <= bounds].max(initial=-1)


def _local_p_values(
    ranks: np.ndarray, codes: np.ndarray, markers: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """ReliefF's score of each gene, with neighbours found by `markers`, and its p-value."""
    anchors = draw_anchors(codes, rng)
    distances = cdist(ranks[np.ix_(anchors, markers)], ranks[:, markers], "cityblock")
    distances[np.arange(len(anchors)), anchors] = np.inf
    same_class = codes[anchors, None] == codes
    friends, foes = (
        _nearest(np.where(side, distances, np.inf)) for side in (same_class, ~same_class)
    )
    sizes = same_class.sum(axis=1)
    counts = np.minimum(sizes - 1, len(codes) - sizes).clip(max=_NEIGHBOURS)
    weights = class_weights(codes[anchors]).astype(np.float32)

    in_order = np.linspace(0, TOP_RANK, len(codes)).astype(ranks.dtype)
    decoys = rng.permuted(np.tile(in_order[:, None], _DECOYS), axis=0)
    real, by_chance = (
        _contrasts(genes, anchors, friends, foes, counts, weights).astype(float)
        for genes in (ranks, decoys)
    )
    # Chance has a long upper tail here, so fit a gamma curve to the decoys, not a normal one.
    spread = max(by_chance.std(), 1e-9)
    shape = 4 / max(np.mean((by_chance / spread) ** 3), 0.1) ** 2
    return real, gammaincc(shape, np.maximum(shape + np.sqrt(shape) * real / spread, 0))


def _nearest(distances: np.ndarray) -> np.ndarray:
    """The columns of each row's least distances, which are overwritten. So few need no sort."""
    found = np.empty((len(distances), _NEIGHBOURS), np.intp)
    for place in range(_NEIGHBOURS):
        found[:, place] = distances.argmin(axis=1)
        distances[np.arange(len(distances)), found[:, place]] = np.inf
    return found


@kernel
def _contrasts(
    ranks: np.ndarray,
    anchors: np.ndarray,
    friends: np.ndarray,
    foes: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """How much further, in each gene, samples lie from their foes than from their friends."""
    genes = ranks.shape[1]
    contrasts = np.zeros(genes, np.float32)
    for anchor in range(len(anchors)):
        own, weight = ranks[anchors[anchor]], weights[anchor]
        for neighbour in range(counts[anchor]):
            friend, foe = ranks[friends[anchor, neighbour]], ranks[foes[anchor, neighbour]]
            for gene in range(genes):
                rank = np.float32(own[gene])
                gap = abs(rank - np.float32(foe[gene])) - abs(rank - np.float32(friend[gene]))
                contrasts[gene] += weight * gap
    return contrasts
