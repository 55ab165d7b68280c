"""Fuzzy-rough nearest neighbours: a class scores the mean of its two approximations."""

from collections.abc import Iterator
from numbers import Integral
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar

from roughmaw.classifiers.base import Floats, check_queries, check_training, inverse_or_zero
from roughmaw.classifiers.neighbours import nearest
from roughmaw.classifiers.owa import owa_scores
from roughmaw.classifiers.similarity import as_columns, dissimilarity_sums
from roughmaw.compute.threads import spans

_FORMS = ("frnn", "vqnn", "owa")
_QUERIES_AT_ONCE = 512
_MOST, _SOME = (0.2, 1.0), (0.1, 0.6)


class Neighbours(NamedTuple):
    """The most similar training samples. Both broadcast to queries × neighbours × classes."""

    similarity: Floats
    member: NDArray[np.bool_]


def strict_scores(near: Neighbours) -> Floats:
    """Lower = min of max(1 − R, member), upper = max of min(R, member)."""
    lower = np.maximum(1 - near.similarity, near.member).min(axis=1)
    upper = np.minimum(near.similarity, near.member).max(axis=1)
    return (lower + upper) / 2


def vqnn_scores(near: Neighbours) -> Floats:
    """Whether most, and whether some, of the neighbours' similarity belongs to the class."""
    in_class = (near.similarity * near.member).sum(axis=1)
    share = in_class * inverse_or_zero(near.similarity.sum(axis=1))
    return (_quantifier(share, *_MOST) + _quantifier(share, *_SOME)) / 2


class FRNNClassifier(ClassifierMixin, BaseEstimator):
    """The fuzzy-rough nearest neighbour classifier of Jensen and Cornelis (2011).

    Features are scaled by their training range. The defaults give the classifier of Meenachi and
    Ramakrishnan (2018), which with crisp classes always names the nearest neighbour's class.

    Parameters
    ----------
    n_neighbors : int
        How many of the most similar training samples count; for "owa", of each class and the rest.
    form : {"frnn", "vqnn", "owa"}
        "frnn" and "vqnn" take the mean over features of max(0, 1 − |difference|)² as similarity.
        "owa" takes 1 − the mean |difference|, and with `n_neighbors=20` is the default FRNN of
        fuzzy-rough-learn.

    Examples
    --------
    >>> from roughmaw import FRNNClassifier
    >>> FRNNClassifier().fit([[0, 1], [1, 3], [5, 0]], ["a", "a", "b"]).predict([[4, 1]]).tolist()
    ['b']
    """

    def __init__(
        self, n_neighbors: int = 10, form: Literal["frnn", "vqnn", "owa"] = "frnn"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.form = form

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        if self.form not in _FORMS:
            raise ValueError(f"form must be one of {list(_FORMS)}, not {self.form!r}")
        values, self.class_of_sample_ = check_training(self, X, y)
        self.minimum_ = values.min(axis=0)
        self.scale_ = inverse_or_zero(values.max(axis=0) - self.minimum_)
        self.columns_ = as_columns(self._scaled(values))
        return self

    def class_scores(self, X: ArrayLike) -> Floats:
        """The mean of each class's lower and upper approximation, from 0 to 1."""
        if self.form == "owa":
            scores = [
                owa_scores(block, self.class_of_sample_, self.n_neighbors)
                for block in self._similarities(X)
            ]
            return np.vstack(scores)
        return (strict_scores if self.form == "frnn" else vqnn_scores)(self.neighbours(X))

    def neighbours(self, X: ArrayLike) -> Neighbours:
        """What the forms "frnn" and "vqnn" both score the classes from."""
        blocks = [
            _most_similar(block, self.class_of_sample_, self.n_neighbors)
            for block in self._similarities(X)
        ]
        return Neighbours(*map(np.concatenate, zip(*blocks, strict=True)))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The class scores, scaled to sum to 1. They are not calibrated."""
        scores = self.class_scores(X) + np.finfo(float).tiny
        return scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray:
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def _scaled(self, values: Floats) -> Floats:
        scaled = values - self.minimum_
        scaled *= self.scale_
        return scaled.astype(self.scale_.dtype, copy=False)

    def _similarities(self, X: ArrayLike) -> Iterator[NDArray[np.float64]]:
        """Queries × training samples, a block of queries at a time."""
        queries = check_queries(self, X)
        samples, squared = len(self.class_of_sample_), self.form != "owa"
        for start, stop in spans(0, len(queries), _QUERIES_AT_ONCE):
            scaled = self._scaled(queries[start:stop])
            sums = dissimilarity_sums(scaled, self.columns_, samples, squared)
            yield np.maximum(1 - sums.astype(float) / self.n_features_in_, 0)


def _most_similar(similarity: Floats, classes: NDArray[np.int64], k: int) -> Neighbours:
    by_class = np.argsort(classes, kind="stable")  # so that ties do not depend on the rows' order
    found = nearest(-similarity, by_class, np.full(len(similarity), -1), min(k, len(classes)))
    member = classes[found][:, :, None] == np.arange(classes.max() + 1)
    return Neighbours(np.take_along_axis(similarity, found, axis=1)[:, :, None], member)


def _quantifier(share: Floats, low: float, high: float) -> Floats:
    rise = np.clip((share - low) / (high - low), 0, 1)
    return np.where(rise < 0.5, 2 * rise**2, 1 - 2 * (1 - rise) ** 2)
