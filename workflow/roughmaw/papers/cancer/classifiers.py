"""The cancer paper's classifiers, by the names that the result tables use."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

from roughmaw.classifiers.base import Floats
from roughmaw.classifiers.c45 import C45Classifier
from roughmaw.classifiers.fuzzy_rough import FRNNClassifier, Neighbours, strict_scores, vqnn_scores
from roughmaw.papers.timing import timed
from roughmaw.validation.svm import linear_svm

Labels = NDArray[np.str_]

_NEIGHBOURS = 10
_ROWS_PER_TREE = 2000  # bounds the time that a large table takes
_STAGES, _LEARNING_RATE = 40, 0.25  # the shrinkage of the usual 100 stages at 0.1, in fewer trees
_TOUCHING = 1e-100  # stands in for a distance of 0, so that its weight is finite


@dataclass
class Split:
    """Training rows with their labels, and the rows to predict."""

    seen: Floats
    labels: Labels
    unseen: Floats
    seed: int
    # What is worked out once and then shared: the split on fewer features, and classifiers' work.
    narrowed: dict[Hashable, "Split"] = field(default_factory=dict)
    _learned: dict[Callable, tuple[Any, float]] = field(default_factory=dict)

    def classify(self, name: str) -> tuple[Labels, float]:
        """The predictions, and the CPU seconds that this classifier would take alone."""
        if self._has_nothing_to_learn():
            return timed(self.predicted_by, DummyClassifier())
        learn, score = CLASSIFIERS[name]
        if learn not in self._learned:
            self._learned[learn] = timed(learn, self)
        learned, seconds = self._learned[learn]
        if score is None:
            return learned, seconds
        scores, own_seconds = timed(score, learned)
        return np.unique(self.labels)[scores.argmax(axis=1)], seconds + own_seconds

    def predicted_by(self, model: Any) -> Labels:
        model = DummyClassifier() if self._has_nothing_to_learn() else model
        return model.fit(self.seen, self.labels).predict(self.unseen)

    def _has_nothing_to_learn(self) -> bool:
        """The majority class is then predicted."""
        return not self.seen.shape[1] or len(set(self.labels)) == 1


class Classifier(NamedTuple):
    """`learn` gives the predictions or, where two classifiers share it, what `score` turns into
    queries × classes."""

    learn: Callable[[Split], Any]
    score: Callable[[Any], NDArray] | None = None


class _Nearest(NamedTuple):
    distances: Floats  # queries × neighbours, nearest first
    member: NDArray[np.bool_]  # queries × neighbours × classes


def _euclidean_neighbours(split: Split) -> _Nearest:
    scale = MinMaxScaler().fit(split.seen).transform
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(split.seen)), algorithm="brute")
    distances, found = search.fit(scale(split.seen)).kneighbors(scale(split.unseen))
    return _Nearest(distances, split.labels[found][:, :, None] == np.unique(split.labels))


def _keller_scores(near: _Nearest) -> Floats:
    """Keller, Gray and Givens's (1985) fuzzy k-NN, with m = 2 and crisp training classes."""
    weights = 1 / np.maximum(near.distances.astype(float), _TOUCHING) ** 2
    return (weights[:, :, None] * near.member).sum(axis=1)


def _fuzzy_neighbours(split: Split) -> Neighbours:
    return FRNNClassifier(_NEIGHBOURS).fit(split.seen, split.labels).neighbours(split.unseen)


def _forest(split: Split) -> Labels:
    rows = min(len(split.seen), _ROWS_PER_TREE)
    return _predicted_by_trees(split, RandomForestClassifier(max_samples=rows))


def _boosting(split: Split) -> Labels:
    model = GradientBoostingClassifier(
        n_estimators=_STAGES, learning_rate=_LEARNING_RATE, max_features="sqrt"
    )
    return _predicted_by_trees(split, model)


def _predicted_by_trees(split: Split, model: Any) -> Labels:
    """On one thread, since the workflow gives each core a job of its own."""
    by_feature = np.asfortranarray(split.seen)  # a tree reads one feature of many rows at a time
    model.set_params(random_state=split.seed).fit(by_feature, split.labels)
    return model.predict(split.unseen)


def _svm(split: Split) -> Labels:
    values = np.vstack([split.seen, split.unseen])
    return linear_svm(values, split.labels, np.arange(len(values)) >= len(split.seen))


CLASSIFIERS = {
    "nn": Classifier(_euclidean_neighbours, lambda near: near.member[:, 0]),
    "j48": Classifier(lambda split: split.predicted_by(C45Classifier())),
    "fnn": Classifier(_euclidean_neighbours, _keller_scores),
    "forest": Classifier(_forest),
    "boosting": Classifier(_boosting),
    "svm": Classifier(_svm),
    "frnn": Classifier(_fuzzy_neighbours, strict_scores),
    "vqnn": Classifier(_fuzzy_neighbours, vqnn_scores),
    "owa": Classifier(lambda split: split.predicted_by(FRNNClassifier(_NEIGHBOURS, "owa"))),
}
