"""Random forests and gradient boosting, as scikit-learn defines them."""

from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from roughmaw.classifiers.base import check_queries, check_training
from roughmaw.classifiers.cart import SortedFeatures, Targets, Tree, grow_tree, leaves

_NO_DEPTH_LIMIT = -1
_FLAT = 1e-150  # with less curvature than this, a leaf takes no Newton step


class _Ensemble(ClassifierMixin, BaseEstimator):
    trees_: list[tuple[Tree, NDArray[np.float64]]]  # each with its votes, as nodes × classes
    max_features: int | None

    def predict(self, X: ArrayLike) -> NDArray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _summed_votes(self, X: ArrayLike) -> NDArray[np.float64]:
        queries = check_queries(self, X)
        total = np.zeros((len(queries), len(self.classes_)))
        for tree, votes in self.trees_:
            total += votes[leaves(tree, queries)]
        return total

    def _features_per_split(self) -> int:
        return self.max_features or isqrt(self.n_features_in_)


class ForestClassifier(_Ensemble):
    """Breiman's (2001) random forest: unpruned Gini trees, each on rows drawn with replacement.

    Each split is the best on `max_features` drawn features; by default, the root of their number.

    Examples
    --------
    >>> ForestClassifier().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb")).predict([[9]]).item()
    'b'
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_samples: int | None = None,
        max_features: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, classes = check_training(self, X, y)
        features, random = SortedFeatures.of(values), np.random.default_rng(self.random_state)
        size = len(classes)
        self.trees_ = []
        for _ in range(self.n_estimators):
            drawn = random.integers(size, size=min(size, self.max_samples or size))
            copies = np.bincount(drawn, minlength=size).astype(float)
            targets = Targets(slot=classes, amount=copies, weight=copies)
            tree = grow_tree(features, targets, self._features_per_split(), _NO_DEPTH_LIMIT, random)
            counts = np.zeros((len(tree.feature), len(self.classes_)))
            np.add.at(counts, (leaves(tree, values), classes), copies)
            self.trees_.append((tree, counts / counts.sum(axis=1, keepdims=True).clip(min=1)))
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return self._summed_votes(X) / self.n_estimators


class BoostingClassifier(_Ensemble):
    """Friedman's (2001) gradient boosting of the log loss, his algorithms 5 and 6.

    Each stage fits a tree to each class's residuals, and takes one Newton step in each leaf. The
    defaults shrink as much as the usual 100 stages at 0.1. `max_features` is as in the forest.
    """

    def __init__(
        self,
        n_estimators: int = 40,
        learning_rate: float = 0.25,
        max_depth: int = 3,
        max_features: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, classes = check_training(self, X, y)
        features, random = SortedFeatures.of(values), np.random.default_rng(self.random_state)
        count, one_slot, ones = len(self.classes_), np.zeros_like(classes), np.ones(len(classes))
        # Two classes need the log odds of one only.
        boosted, step = ([1], 1.0) if count == 2 else (list(range(count)), (count - 1) / count)
        self.log_priors_ = np.log(np.bincount(classes) / len(classes))
        scores = np.tile(self.log_priors_, (len(classes), 1))
        self.trees_ = []
        for _ in range(self.n_estimators):
            shares = softmax(scores, axis=1)
            for c in boosted:
                residuals = (classes == c) - shares[:, c]
                targets = Targets(slot=one_slot, amount=residuals, weight=ones)
                tree = grow_tree(
                    features, targets, self._features_per_split(), self.max_depth, random
                )
                leaf, nodes = leaves(tree, values), len(tree.feature)
                slope = np.bincount(leaf, residuals, nodes)
                curvature = np.bincount(leaf, shares[:, c] * (1 - shares[:, c]), nodes)
                votes = np.zeros((nodes, count))
                np.divide(slope, curvature, out=votes[:, c], where=curvature > _FLAT)
                votes *= self.learning_rate * step
                scores += votes[leaf]
                self.trees_.append((tree, votes))
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return softmax(self._summed_votes(X) + self.log_priors_, axis=1)
