"""The cancer paper's selectors and ours, fitted, as the step before a classifier."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from roughmaw.panels.estimator import PanelClassifier
from roughmaw.papers.cancer.classifiers import Labels, Split
from roughmaw.papers.cancer.preparation import scored_rows
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.consistency import ConsistencySelector
from roughmaw.selection.gsfr import GSFRSelector
from roughmaw.selection.random_subset import RandomSelector
from roughmaw.selection.wrapper import WrapperSelector

_VARIANCE_KEPT = 0.95  # by PCA, as in Weka


class Outcome(NamedTuple):
    features: int
    predicted: Labels
    seconds: float


class Selection:
    """All features."""

    def narrow(self, split: Split) -> Split:
        return split

    def classify(self, split: Split, classifier: str) -> Outcome:
        narrow = self.narrow(split)
        return Outcome(narrow.seen.shape[1], *narrow.classify(classifier))


class _Subset(Selection):
    def __init__(self, selector: Any) -> None:
        self.kept = selector.get_support()

    def narrow(self, split: Split) -> Split:
        """Protocols that choose the same features get one split, and so share its work."""
        if (key := self.kept.tobytes()) not in split.narrowed:
            seen, unseen = split.seen[:, self.kept], split.unseen[:, self.kept]
            split.narrowed[key] = Split(seen, split.labels, unseen, split.seed)
        return split.narrowed[key]


class _Components(Selection):
    def __init__(self, values: np.ndarray) -> None:
        pca = make_pipeline(StandardScaler(), PCA(_VARIANCE_KEPT, svd_solver="full"))
        self._project = pca.fit(values).transform

    def narrow(self, split: Split) -> Split:
        seen, unseen = map(self._project, (split.seen, split.unseen))
        return Split(seen, split.labels, unseen, split.seed)


class _Panel(_Subset):
    """A panel selects and classifies in one model, so its classifier has no time of its own."""

    def __init__(self, split: Split) -> None:
        self._model = PanelClassifier(calibrate=False).fit(split.seen, split.labels)
        self._learned_from = split
        super().__init__(self._model)

    def classify(self, split: Split, classifier: str) -> Outcome:
        if split is self._learned_from:
            predicted = self._model.predict(split.unseen)
        else:  # only the choice of genes may come from other rows, so the rest is learned again
            predicted = self.narrow(split).predicted_by(clone(self._model))
        return Outcome(self.kept.sum(), predicted, np.nan)


def fit_selections(
    names: Iterable[str], split: Split, gsfr: Mapping[str, Any], max_scored_rows: int, seed: int
) -> dict[str, Selection]:
    """`random` takes its size from `gsfr`, so it comes after it."""
    rows = scored_rows(len(split.labels), max_scored_rows, seed)
    values, labels = split.seen[rows], split.labels[rows]
    fitted: dict[str, Any] = {}

    def subset(selector: Any) -> Selection:
        return _Subset(selector.fit(values, labels))

    fit: dict[str, Callable[[], Selection]] = {
        "none": Selection,
        "gsfr": lambda: subset(GSFRSelector(**gsfr)),
        "cfs": lambda: subset(CFSSelector()),
        "cse": lambda: subset(ConsistencySelector()),
        "pca": lambda: _Components(values),
        "wse": lambda: subset(WrapperSelector()),
        "random": lambda: subset(RandomSelector(fitted["gsfr"].kept.sum(), seed)),
        "panel": lambda: _Panel(split),
    }
    for name in names:
        fitted[name] = fit[name]()
    return fitted
