"""A fitted panel: its genes, and a classifier on them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from roughmaw.classifiers.owa import owa_scores
from roughmaw.compute.threads import spans
from roughmaw.panels.calibration import Calibration
from roughmaw.panels.genes.fitness import draw_anchors
from roughmaw.panels.genes.ranks import positions, quantiles
from roughmaw.panels.genes.stepwise import class_means, shrunk_correlation, within_spread

_NEIGHBOURS = (10, 5, 3)  # ties go to the first, which noise sways least
_MANY_NEIGHBOURS = (30, 100, 300)  # for large classes that overlap
_SAMPLES_PER_GENE = 10  # at which measured correlations are trusted by half
_QUERIES_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Panel(ABC):
    genes: np.ndarray  # columns of the training table, each adding most to those before it
    training: np.ndarray  # samples × `genes`
    codes: np.ndarray  # each training sample's class, from 0
    calibration: Calibration

    @classmethod
    @abstractmethod
    def fit(
        cls, genes: np.ndarray, training: np.ndarray, codes: np.ndarray, class_count: int
    ) -> Self:
        """Learn to classify by `genes`; `training` holds only their columns."""

    @abstractmethod
    def _known_scores(self, values: np.ndarray) -> np.ndarray:
        """The scores of those classes that have training samples."""

    @property
    def class_count(self) -> int:
        """A training fold may lack some of the classes."""
        return len(self.calibration.shares)

    def first(self, size: int) -> Self:
        """The panel of the first `size` genes."""
        return replace(self, genes=self.genes[:size], training=self.training[:, :size])

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Samples × classes, for values of the panel's genes. The likeliest class scores most."""
        if len(self.genes) == 0:  # nothing varied, or there was one class
            return np.tile(self._shares, (len(values), 1))
        found = self._known_scores(values)
        below_all = np.nextafter(found.min(axis=1, keepdims=True), -np.inf)
        scores = np.tile(below_all, self.class_count)
        scores[:, np.unique(self.codes)] = found
        return scores

    def evidence(self, values: np.ndarray) -> np.ndarray:
        return self.calibration.evidence(self.scores(values))

    def calibrated(self, held_out: np.ndarray, codes: np.ndarray) -> Self:
        """`held_out` has the scores of samples in `codes`, from panels chosen without them."""
        return replace(self, calibration=Calibration.fit(held_out, codes, self._shares))

    @property
    def _shares(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=self.class_count) / len(self.codes)


@dataclass(frozen=True, eq=False)
class FuzzyRoughPanel(Panel):
    """OWA fuzzy-rough nearest neighbours on the decorrelated `positions` of a few genes."""

    whitening: np.ndarray
    neighbours: int

    @classmethod
    def fit(
        cls, genes: np.ndarray, training: np.ndarray, codes: np.ndarray, class_count: int
    ) -> Self:
        compact = without_gaps(codes)
        points = positions(training, training)
        whitening = _whitening(points, compact)
        neighbours = _best_neighbours(points @ whitening, compact)
        return cls(genes, training, codes, Calibration.plain(class_count), whitening, neighbours)

    def first(self, size: int) -> Self:
        """It keeps this panel's number of neighbours, which is slow to find and matters little."""
        if size >= len(self.genes):
            return self
        training = self.training[:, :size]
        whitening = _whitening(positions(training, training), without_gaps(self.codes))
        return replace(self, genes=self.genes[:size], training=training, whitening=whitening)

    def _known_scores(self, values: np.ndarray) -> np.ndarray:
        queries, codes = positions(values, self.training) @ self.whitening, without_gaps(self.codes)
        return np.vstack(
            [
                owa_scores(_similarity(queries[start:stop], self._points), codes, self.neighbours)
                for start, stop in spans(0, len(queries), _QUERIES_AT_ONCE)
            ]
        )

    @cached_property
    def _points(self) -> np.ndarray:
        return positions(self.training, self.training) @ self.whitening


@dataclass(frozen=True, eq=False)
class LinearPanel(Panel):
    """A shrunken linear discriminant on quantiles, for sparse tables.

    A rare taxon can mark a class by being there at all. Among neighbours it is outvoted by the
    common ones; here each adds its own evidence.
    """

    @classmethod
    def fit(
        cls, genes: np.ndarray, training: np.ndarray, codes: np.ndarray, class_count: int
    ) -> Self:
        return cls(genes, training, codes, Calibration.plain(class_count))

    def _known_scores(self, values: np.ndarray) -> np.ndarray:
        points, codes = quantiles(self.training, self.training), without_gaps(self.codes)
        means, spread = class_means(points, codes), within_spread(points, codes)
        middle = means.mean(axis=0)
        centres = (means - middle) / spread
        weights = np.linalg.solve(shrunk_correlation((points - means[codes]) / spread), centres.T)
        heights = np.sum(centres.T * weights, axis=0)
        scores = (quantiles(values, self.training) - middle) / spread @ weights - heights / 2
        return scores / (heights.mean() or 1)  # so that the scores of different folds compare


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
    residuals = points - class_means(points, codes)[codes]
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
