"""Gene panels as a scikit-learn estimator."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from roughmaw.classifiers.base import number_classes
from roughmaw.panels.depth.evening import Evened
from roughmaw.panels.depth.units import are_logs
from roughmaw.panels.evaluation.replicates import merged_with_groups, replicate_sets
from roughmaw.panels.genes.searches import DEFAULT_SEARCH, SEARCHES
from roughmaw.panels.learner import MAX_GENES, Learner
from roughmaw.selection.stratify import weka_folds
from roughmaw.validation.groups import group_folds

_CALIBRATION_FOLDS = 3
_ENOUGH_TO_CALIBRATE = 100  # held-out samples
_INPUT: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}
_THREAD_POOLS = ThreadpoolController()


class PanelClassifier(ClassifierMixin, SelectorMixin, BaseEstimator):
    """Choose a small panel of genes by a fuzzy-rough fitness, and classify by it.

    Genes are chosen by the order of their values, so they need no logarithm or scaling, though
    samples must be comparable: scale raw counts for depth first. A missing value (NaN) counts as
    the middle of its gene's training values. Selection is part of `fit`, so ordinary
    cross-validation of this estimator is nested.

    Parameters
    ----------
    max_genes : int
        The cap on the panel. It is smaller if fewer genes stand out from chance, or if more would
        lower the fitness.
    search : {"greedy", "genetic", "swarm", "ant_colony"}
        How sets of genes are searched. Greedy, the default, is the quickest.
    random_state : int, RandomState or None
        Seeds the search and the folds of the calibration.
    calibrate : bool
        False makes `fit` two to three times as quick, but the probabilities then only rank the
        classes, and take no account of how common each is.

    Attributes
    ----------
    classes_ : ndarray
        The classes, in the order of the columns of `predict_proba`.
    genes_ : ndarray
        The panel's columns, each adding most to those before it. `get_support()` is their mask.

    Examples
    --------
    >>> X = [[5, 1], [5, 2], [5, 3], [5, 7], [5, 8], [5, 9]]
    >>> model = PanelClassifier().fit(X, ["low"] * 3 + ["high"] * 3)
    >>> model.get_support().tolist(), model.predict([[5, 8.5]]).tolist()
    ([False, True], ['high'])
    """

    def __init__(
        self,
        max_genes: int = MAX_GENES,
        search: str = DEFAULT_SEARCH,
        random_state: int | np.random.RandomState | None = 0,
        calibrate: bool = True,
    ) -> None:
        self.max_genes = max_genes
        self.search = search
        self.random_state = random_state
        self.calibrate = calibrate

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Calibration holds out each of `groups` whole, and likewise replicates of a sample."""
        check_scalar(self.max_genes, "max_genes", Integral, min_val=1)
        if self.search not in SEARCHES:
            raise ValueError(f"search must be one of {list(SEARCHES)}, not {self.search!r}")
        values, labels = validate_data(self, X, y, **_INPUT)
        check_consistent_length(values, groups)
        codes = number_classes(self, labels)
        if len(self.classes_) == 1:
            raise ValueError("a panel tells classes apart, but y has only one class")
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        table = Evened(values, are_logs(values))
        learner = Learner(table, len(self.classes_), self.max_genes, self.search, int(seed))
        with _THREAD_POOLS.limit(limits=1):  # the matrices are too small to share out
            self.panel_ = learner.fit(codes)
            if self.calibrate:
                scores = np.zeros((len(codes), len(self.classes_)))
                held_out = np.zeros(len(codes), bool)
                for test in _calibration_masks(values, codes, groups, int(seed)):
                    if held_out.sum() < _ENOUGH_TO_CALIBRATE:
                        inner = learner.fit(codes, ~test)
                        scores[test] = inner.scores(values[np.ix_(test, inner.genes)])
                        held_out |= test
                self.panel_ = self.panel_.calibrated(scores[held_out], codes[held_out])
        self.genes_ = self.panel_.genes
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Risks at the training mix of classes, calibrated on samples held out of inner panels."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_INPUT)
        return self.panel_.calibration.risks(self.panel_.evidence(values[:, self.genes_]))

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.genes_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _calibration_masks(
    values: np.ndarray, codes: np.ndarray, groups: ArrayLike | None, seed: int
) -> np.ndarray:
    sets = replicate_sets(values, codes)
    if groups is not None and not (sets := merged_with_groups(sets, np.asarray(groups))).any():
        raise ValueError("all samples are in one group, so none can be held out to calibrate")
    if 1 < len(np.unique(sets)) < len(codes):
        fold_of = group_folds(codes, _CALIBRATION_FOLDS, seed, sets)
    else:
        fold_of = weka_folds(codes, _CALIBRATION_FOLDS, seed)
    return np.unique(fold_of)[:, None] == fold_of
