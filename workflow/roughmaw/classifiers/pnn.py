"""The probabilistic neural network, as a scikit-learn estimator."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, column_or_1d

from roughmaw.classifiers.base import check_queries, check_training, number_classes
from roughmaw.classifiers.parzen import Members, log_scores
from roughmaw.compute.threads import spans
from roughmaw.words.alphabet import Ambiguous
from roughmaw.words.smaw import SmawIndex

_QUERIES_AT_ONCE = 1024


class PNNClassifier(ClassifierMixin, BaseEstimator):
    """Specht's (1990) network: a class scores the mean of exp(−d²/σ²) over its members.

    With `metric="smaw"`, `ambiguous="letter"` and `sigma=8` it is the classifier of Fici et al.
    (2018), "Bacteria classification using minimal absent words".

    Parameters
    ----------
    sigma : float, mapping or array
        The spread: one value, or one for each class, by name or in the order of `classes_`.
    metric : {"euclidean", "smaw", "precomputed"}
        X is a numeric table, a list of DNA sequences, or distances to the training samples.
    ambiguous : {"break", "letter"}
        How "smaw" reads IUPAC codes; see `smaw_distances`.
    threads : int, optional
        For "smaw". All cores by default.

    Examples
    --------
    >>> from roughmaw import PNNClassifier
    >>> network = PNNClassifier(metric="smaw").fit(["ACGTACGGT", "TTGACCTTA"], ["a", "b"])
    >>> network.predict(["ACGTACGGA"]).tolist()
    ['a']
    """

    def __init__(
        self,
        sigma: float | Mapping[Any, float] | ArrayLike = 8.0,
        metric: Literal["euclidean", "smaw", "precomputed"] = "euclidean",
        ambiguous: Ambiguous = "break",
        threads: int | None = None,
    ) -> None:
        self.sigma = sigma
        self.metric = metric
        self.ambiguous = ambiguous
        self.threads = threads

    def fit(self, X: Any, y: ArrayLike) -> Self:
        if self.metric not in ("euclidean", "smaw", "precomputed"):
            raise ValueError(f"metric must be euclidean, smaw or precomputed, not {self.metric!r}")
        self.samples_: Any
        if self.metric == "smaw":
            self.samples_, classes = list(X), number_classes(self, column_or_1d(y))
            check_consistent_length(self.samples_, classes)
        else:
            self.samples_, classes = check_training(self, X, y)
        if self.metric == "precomputed" and self.n_features_in_ != len(classes):
            raise ValueError("with metric='precomputed', X must be a square matrix of distances")
        self.members_ = Members.of(classes, np.arange(len(classes)))
        self.sigmas_ = self._sigma_of_each_class()
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The classes' scores, scaled to sum to 1."""
        check_is_fitted(self)
        scores = [log_scores(rows, *self.members_, self.sigmas_) for rows in self._distances(X)]
        return softmax(np.vstack(scores), axis=1)

    def predict(self, X: Any) -> NDArray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _sigma_of_each_class(self) -> NDArray[np.float64]:
        sigma = self.sigma
        if isinstance(sigma, Mapping):
            sigma = [sigma.get(name, np.nan) for name in self.classes_]
        sigmas = np.asarray(sigma, dtype=float)
        if sigmas.shape not in ((), self.classes_.shape) or not np.all(sigmas > 0):
            raise ValueError("sigma must be one positive number, or one for each class")
        return np.full(len(self.classes_), sigmas)

    def _distances(self, X: Any) -> Iterator[NDArray[np.float64]]:
        if self.metric == "smaw":
            index = SmawIndex.build([*self.samples_, *X], self.ambiguous, self.threads)
            yield from index.strips(len(self.samples_), index.size, self.threads)
            return
        queries = check_queries(self, X).astype(float, copy=False)
        for start, stop in spans(0, len(queries), _QUERIES_AT_ONCE):
            rows = queries[start:stop]
            yield rows if self.metric == "precomputed" else cdist(rows, self.samples_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags
