"""Fuzzy-rough nearest neighbours: a class scores the mean of its two approximations."""

from numbers import Integral
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar

from roughmaw.classifiers.base import Floats, check_queries, check_training, inverse_or_zero
from roughmaw.classifiers.neighbours import nearest
from roughmaw.classifiers.similarity import as_columns, dissimilarity_sums
from roughmaw.compute.threads import spans

_QUERIES_AT_ONCE = 512
_MOST, _SOME = (0.2, 1.0), (0.1, 0.6)


def strict_scores(similarity: Floats, classes: NDArray[np.int64], k: int) -> Floats:
    """Over the k most similar: lower = min of max(1 − R, member), upper = max of min(R, member)."""
    values, member = _neighbourhood(similarity, classes, k)
    lower = np.maximum(1 - values, member).min(axis=1)
    upper = np.minimum(values, member).max(axis=1)
    return (lower + upper) / 2


def vqnn_scores(similarity: Floats, classes: NDArray[np.int64], k: int) -> Floats:
    """Whether most, and whether some, of the k neighbours' similarity belongs to the class."""
    values, member = _neighbourhood(similarity, classes, k)
    share = (values * member).sum(axis=1) * inverse_or_zero(values.sum(axis=1))
    return (_quantifier(share, *_MOST) + _quantifier(share, *_SOME)) / 2


def owa_scores(similarity: Floats, classes: NDArray[np.int64], k: int) -> Floats:
    """Soft maxima over the class's k nearest members (upper) and non-members (lower)."""
    columns = [
        _soft_max(similarity[:, classes == c], k) + 1 - _soft_max(similarity[:, classes != c], k)
        for c in range(classes.max() + 1)
    ]
    return np.column_stack(columns) / 2


_FORMS = {"frnn": strict_scores, "vqnn": vqnn_scores, "owa": owa_scores}


class FRNNClassifier(ClassifierMixin, BaseEstimator):
    """The fuzzy-rough nearest neighbour classifier of Jensen and Cornelis (2011).

    Features are scaled by their training range. The defaults give the classifier of Meenachi and
    Ramakrishnan (2018), which with crisp classes always names the nearest neighbour's class.

    Parameters
    ----------
    n_neighbors : int
    form : {"frnn", "vqnn", "owa"}
        "frnn" and "vqnn" take the mean over features of max(0, 1 − |difference|)² as similarity.
        "owa" takes 1 − the mean |difference|, and with `n_neighbors=20` is the default FRNN of
        fuzzy-rough-learn.

    Examples
    --------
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
        queries = check_queries(self, X)
        scores = [
            _FORMS[self.form](
                self._similarity(queries[a:b]), self.class_of_sample_, self.n_neighbors
            )
            for a, b in spans(0, len(queries), _QUERIES_AT_ONCE)
        ]
        return np.vstack(scores)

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

    def _similarity(self, queries: Floats) -> NDArray[np.float64]:
        samples, squared = len(self.class_of_sample_), self.form != "owa"
        sums = dissimilarity_sums(self._scaled(queries), self.columns_, samples, squared)
        return np.maximum(1 - sums.astype(float) / self.n_features_in_, 0)


def _neighbourhood(
    similarity: Floats, classes: NDArray[np.int64], k: int
) -> tuple[Floats, NDArray[np.bool_]]:
    """The k greatest similarities and their memberships, as queries × neighbours × classes."""
    by_class = np.argsort(classes, kind="stable")  # so that ties do not depend on the rows' order
    found = nearest(-similarity, by_class, np.full(len(similarity), -1), min(k, len(classes)))
    member = classes[found][:, :, None] == np.arange(classes.max() + 1)
    return np.take_along_axis(similarity, found, axis=1)[:, :, None], member


def _quantifier(share: Floats, low: float, high: float) -> Floats:
    rise = np.clip((share - low) / (high - low), 0, 1)
    return np.where(rise < 0.5, 2 * rise**2, 1 - 2 * (1 - rise) ** 2)


def _soft_max(values: Floats, k: int) -> Floats:
    """The mean of each row's k greatest values, with weights that fall linearly."""
    greatest = np.sort(values, axis=1)[:, -k:]
    weights = np.arange(1, greatest.shape[1] + 1)
    return (greatest * weights).sum(axis=1) / max(weights.sum(), 1)
