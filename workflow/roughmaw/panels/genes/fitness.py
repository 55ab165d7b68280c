"""A fuzzy-rough score of a set of genes that does not saturate.

Two samples are similar in one gene by exp(−rate × their difference in rank), and genes
combine by the product t-norm. Unlike Łukasiewicz's, it never reaches 0, so every gene counts.

The approximations are vaguely quantified (Cornelis, De Cock and Radzikowska 2007). Let s be the
share of a sample's similarity to the others that goes to its own class, with classes weighted
equally. It belongs to the lower approximation of its class by s² ("most neighbours") and to the
upper by 1 − (1 − s)² ("some"). The fitness is the positive region plus half the boundary region,
the rule by which FRNN decides, and for these quantifiers that is the mean of s. A mislabelled
sample can cost no more than its own share, where a minimum would spoil all its neighbours.
"""

import numpy as np

from roughmaw.compute.kernels import kernel
from roughmaw.panels.genes.ranks import TOP_RANK

MOST_ANCHORS = 512  # samples whose regions are measured, so that time is linear beyond this
_SMALL_PANEL = 10  # any sharper than for this size, and one neighbour would decide
SHARPNESS = 25  # in a full panel, similarity is exp(−25 × the mean difference in quantile)


class PanelFitness:
    """Scores sets of columns of `ranks`, from 0 to 1.

    It keeps the distances of the last set, and pays only for the genes that changed. They are
    integers, so a score does not depend on the sets that came before it.
    """

    def __init__(
        self, ranks: np.ndarray, codes: np.ndarray, max_genes: int, rng: np.random.Generator
    ) -> None:
        samples, self.candidates = ranks.shape
        self.max_genes = min(max_genes, self.candidates)
        rate = SHARPNESS / (max(self.max_genes, _SMALL_PANEL) * TOP_RANK)
        self._similarity = np.exp(-rate * np.arange(self.max_genes * TOP_RANK + 1)).astype("f4")
        self._rising = np.exp(rate * np.arange(TOP_RANK + 1)).astype("f4")[ranks]
        self._ranks = np.ascontiguousarray(ranks.T)

        self._anchors = draw_anchors(codes, rng)
        anchor_codes = codes[self._anchors]
        self._anchor_weights = class_weights(anchor_codes)
        self._same_class = (anchor_codes[:, None] == codes).astype(np.uint8)
        self._votes = np.tile(class_weights(codes), (len(self._anchors), 1)).astype("f4")
        self._votes[np.arange(len(self._anchors)), self._anchors] = 0  # none for itself

        self._chosen = np.zeros(self.candidates, bool)
        self._distances = np.zeros((len(self._anchors), samples), np.int32)

    def __call__(self, genes: np.ndarray) -> float:
        self._move_to(genes)
        return _score(
            self._distances, self._similarity, self._votes, self._same_class, self._anchor_weights
        )

    def with_each(self, genes: np.ndarray, additions: np.ndarray) -> np.ndarray:
        """The fitness of `genes` with each one of `additions` in turn."""
        self._move_to(genes)
        rising = self._rising.take(additions, axis=1)
        relation = self._similarity.take(self._distances) * self._votes
        return _score_additions(
            relation, rising, 1 / rising, self._anchors, self._same_class, self._anchor_weights
        )

    def _move_to(self, genes: np.ndarray) -> None:
        if len(genes) > self.max_genes:
            raise ValueError(f"{len(genes)} genes are more than the cap of {self.max_genes}")
        chosen = np.zeros(self.candidates, bool)
        chosen[genes] = True
        _update(self._distances, self._ranks, self._anchors, self._chosen, chosen)
        self._chosen = chosen


def class_weights(codes: np.ndarray) -> np.ndarray:
    """Weights of samples that sum to 1 and give each class the same share."""
    weights = 1 / np.bincount(codes)[codes]
    return weights / weights.sum()


def draw_anchors(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """At most `MOST_ANCHORS` samples, from the classes in turn so that small ones stay whole."""
    turn = np.empty(len(codes), int)
    for code, size in enumerate(np.bincount(codes)):
        turn[codes == code] = rng.permutation(size)
    return np.sort(np.argsort(turn, kind="stable")[:MOST_ANCHORS])


@kernel
def _update(
    distances: np.ndarray, ranks: np.ndarray, anchors: np.ndarray, old: np.ndarray, new: np.ndarray
) -> None:
    for gene in range(len(new)):
        if old[gene] != new[gene]:
            sign, row = (1 if new[gene] else -1), ranks[gene]
            for anchor in range(len(anchors)):
                own, sums = row[anchors[anchor]], distances[anchor]
                for sample in range(len(row)):
                    sums[sample] += sign * abs(own - row[sample])


@kernel
def _score(
    distances: np.ndarray,
    similarity: np.ndarray,
    votes: np.ndarray,
    same_class: np.ndarray,
    weights: np.ndarray,
) -> float:
    fitness = 0.0
    for anchor in range(len(weights)):
        own = everyone = 0.0
        for sample in range(distances.shape[1]):
            related = similarity[distances[anchor, sample]] * votes[anchor, sample]
            own += related * same_class[anchor, sample]
            everyone += related
        fitness += weights[anchor] * own / everyone
    return fitness


@kernel
def _score_additions(
    relation: np.ndarray,
    rising: np.ndarray,
    falling: np.ndarray,
    anchors: np.ndarray,
    same_class: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """exp(−|a − b|) is the smaller of exp(a)·exp(−b) and its inverse, so the loop needs no exp."""
    samples, genes = rising.shape
    fitness = np.zeros(genes)
    mass = np.zeros((2, genes), np.float32)  # in other classes, and in the anchor's own
    for anchor in range(len(anchors)):
        up, down = rising[anchors[anchor]], falling[anchors[anchor]]
        for sample in range(samples):
            related, side = relation[anchor, sample], mass[same_class[anchor, sample]]
            other_up, other_down = rising[sample], falling[sample]
            for gene in range(genes):
                side[gene] += related * min(
                    up[gene] * other_down[gene], down[gene] * other_up[gene]
                )
        for gene in range(genes):
            fitness[gene] += weights[anchor] * (mass[1, gene] / (mass[0, gene] + mass[1, gene]))
            mass[0, gene] = mass[1, gene] = 0
    return fitness
