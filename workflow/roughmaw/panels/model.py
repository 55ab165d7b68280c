"""A fitted panel: its genes, and a fuzzy-rough classifier on them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, softmax

from roughmaw.classifiers.fuzzy_rough import owa_scores
from roughmaw.compute.threads import spans
from roughmaw.panels.genes.fitness import draw_anchors
from roughmaw.panels.genes.ranks import positions

_NEIGHBOURS = (10, 5, 3)  # ties go to the first, which noise sways least
_MANY_NEIGHBOURS = (30, 100, 300)  # for large classes that overlap
_SAMPLES_PER_GENE = 10  # at which measured correlations are trusted by half
_QUERIES_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Panel:
    """OWA fuzzy-rough nearest neighbours on the decorrelated `positions` of a few genes."""

    genes: np.ndarray  # columns of the training table, each adding most to those before it
    training: np.ndarray  # samples × `genes`
    codes: np.ndarray  # each training sample's class, from 0
    class_count: int  # a training fold may lack some of them
    whitening: np.ndarray
    neighbours: int
    confidence: float = 1.0  # the softmax's inverse temperature; see `calibrated`

    @classmethod
    def fit(
        cls, genes: np.ndarray, training: np.ndarray, codes: np.ndarray, class_count: int
    ) -> Self:
        """Learn to classify by `genes`; `training` holds only their columns."""
        compact = without_gaps(codes)
        points = positions(training, training)
        whitening = _whitening(points, compact)
        neighbours = _best_neighbours(points @ whitening, compact)
        return cls(genes, training, codes, class_count, whitening, neighbours)

    def first(self, size: int) -> Self:
        """The panel of the first `size` genes."""
        if size >= len(self.genes):
            return self
        return self.fit(self.genes[:size], self.training[:, :size], self.codes, self.class_count)

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Each class's mean of lower and upper approximation, for values of the panel's genes."""
        if len(self.genes) == 0:  # nothing varied, or there was one class
            shares = np.bincount(self.codes, minlength=self.class_count) / len(self.codes)
            return np.tile(shares, (len(values), 1))
        queries = positions(values, self.training) @ self.whitening
        known, compact = np.unique(self.codes, return_inverse=True)
        found = np.vstack(
            [
                owa_scores(_similarity(queries[start:stop], self._points), compact, self.neighbours)
                for start, stop in spans(0, len(queries), _QUERIES_AT_ONCE)
            ]
        )
        below_all = np.nextafter(found.min(axis=1, keepdims=True), -np.inf)
        scores = np.tile(below_all, self.class_count)
        scores[:, known] = found
        return scores

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        return softmax(self.confidence * self.scores(values), axis=1)

    def calibrated(self, held_out: np.ndarray, codes: np.ndarray) -> Self:
        """Fit `confidence` to the scores of samples in `codes` from panels chosen without them.

        `held_out` is samples × classes, or a stack of such. Scores from this panel itself would
        look sure even of noise. As in Platt's scaling, n samples vouch for at most (n + 1)/(n + 2).
        """
        doubt = 1 / (len(self.codes) + 2)
        own = codes[:, None] == np.arange(self.class_count)
        targets = np.where(own, 1 - doubt, doubt / max(self.class_count - 1, 1))
        best = minimize_scalar(
            lambda log: -np.sum(targets * log_softmax(np.exp(log) * held_out, axis=-1)),
            bounds=(np.log(0.1), np.log(1000)),
        )
        return replace(self, confidence=float(np.exp(best.x)))

    @cached_property
    def _points(self) -> np.ndarray:
        return positions(self.training, self.training) @ self.whitening


def without_gaps(codes: np.ndarray) -> np.ndarray:
    """The classes renumbered, as a training fold may lack some."""
    return np.unique(codes, return_inverse=True)[1]


def _similarity(queries: np.ndarray, points: np.ndarray) -> np.ndarray:
    return 1 - cdist(queries, points, "cityblock") / max(points.shape[1], 1)


def _whitening(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A matrix that damps what genes do together within a class, such as follow a batch.

    The covariance is shrunk to a sphere, and the more so the fewer the samples. Its symmetric
    root is the whitening that keeps each axis closest to one gene.
    """
    samples, genes = points.shape
    means = np.array([points[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
    residuals = points - means[codes]
    variances, axes = np.linalg.eigh(residuals.T @ residuals)
    if variances.sum() < 1e-9:
        return np.eye(genes)
    trust = samples / (samples + _SAMPLES_PER_GENE * genes)
    return axes / np.sqrt(trust * variances / variances.mean() + 1 - trust) @ axes.T


def _best_neighbours(points: np.ndarray, codes: np.ndarray) -> int:
    """The number of neighbours that names most training samples rightly from the others."""
    anchors = draw_anchors(codes, np.random.default_rng(0))
    similarity = _similarity(points[anchors], points)
    # A sample must not vote for itself, so it counts as no nearer than the average sample.
    similarity[np.arange(len(anchors)), anchors] = similarity.mean(axis=1)
    by_class = [np.sort(similarity.compress(codes == code, 1)) for code in range(codes.max() + 1)]

    def hits(neighbours: int) -> int:
        nearest = [members[:, -neighbours:] for members in by_class]  # no others can count
        classes = np.repeat(np.arange(len(nearest)), [members.shape[1] for members in nearest])
        scores = owa_scores(np.hstack(nearest), classes, neighbours)
        return int(np.sum(scores.argmax(axis=1) == codes[anchors]))

    mean_class = len(codes) / len(by_class)
    return max([*_NEIGHBOURS, *(k for k in _MANY_NEIGHBOURS if k <= mean_class)], key=hits)
