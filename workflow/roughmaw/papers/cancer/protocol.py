"""The cancer paper's comparison under three protocols.

`published` selects once on all samples and then cross-validates, so its test folds have helped
to choose the features. `nested` selects inside each training fold. `test` trains on the whole
table and predicts a separate test file.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.dummy import DummyClassifier

from roughmaw.classifiers.base import Floats
from roughmaw.io.table import Table
from roughmaw.papers.cancer.methods import CLASSIFIERS, GRID, make_selector
from roughmaw.papers.cancer.preparation import imputed, scored_rows
from roughmaw.validation.folds import stratified_folds

Labels = NDArray[np.str_]

_COLUMNS = [
    "protocol", "selector", "classifier", "repeat", "fold", "features", "truth", "predicted",
    "seconds",
]  # fmt: skip


@dataclass
class _Split:
    repeat: int
    fold: int
    train_values: Floats
    train_labels: Labels
    test_values: Floats
    test_labels: Labels
    # Protocols that choose the same features for this split share the classifiers' work.
    done: dict[tuple, tuple[Labels, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    folds: int = 10
    seed: int = 1
    max_scored_rows: int = 500
    gsfr: Mapping[str, Any] = field(default_factory=dict)
    grid: Mapping[str, Sequence[str]] = field(default_factory=GRID.copy)

    @config_context(assume_finite=True, skip_parameter_validation=True)
    def run(self, table: Table, repeat: int = 0, only_fold: int | None = None) -> pd.DataFrame:
        """One row for each prediction of one repeat of `nested`.

        Repeat 0 also runs `published`, on the same folds, and `test` if there is a test file.
        """
        rows: list[tuple] = []
        chosen_on_all: dict[str, Any] = {}
        if repeat == 0:
            unseen = table.values[:0] if table.test_values is None else table.test_values
            values, test_values = imputed(table.values, unseen)
            chosen_on_all = self._fit_selectors(values, table.labels, self.seed)
            if table.test_labels is not None:
                whole = _Split(0, 0, values, table.labels, test_values, table.test_labels)
                rows += self._predict("test", whole, chosen_on_all)
        for split in self._splits(table, repeat, only_fold):
            seed = (self.seed + repeat + 1) * self.folds + split.fold
            chosen_in_fold = self._fit_selectors(split.train_values, split.train_labels, seed)
            rows += self._predict("published", split, chosen_on_all)
            rows += self._predict("nested", split, chosen_in_fold)
        return pd.DataFrame(rows, columns=_COLUMNS)

    def _splits(self, table: Table, repeat: int, only_fold: int | None) -> Iterator[_Split]:
        fold_of = stratified_folds(table.labels, self.folds, self.seed + repeat, table.groups)
        for fold in np.unique(fold_of).tolist():
            if only_fold not in (None, fold):
                continue
            test = fold_of == fold
            seen, unseen = imputed(table.values[~test], table.values[test])
            yield _Split(repeat, fold, seen, table.labels[~test], unseen, table.labels[test])

    def _fit_selectors(self, values: Floats, labels: Labels, seed: int) -> dict[str, Any]:
        sample = scored_rows(len(labels), self.max_scored_rows, seed)
        fitted: dict[str, Any] = {}
        for name in self.grid:
            if name == "none":
                fitted[name] = None
                continue
            gsfr_size = fitted["gsfr"].get_support().sum() if name == "random" else 0
            selector = make_selector(
                name, {"random_state": self.seed, **self.gsfr}, gsfr_size, seed
            )
            rows = slice(None) if name == "panel" else sample
            fitted[name] = selector.fit(values[rows], labels[rows])
        return fitted

    def _predict(
        self, protocol: str, split: _Split, selectors: Mapping[str, Any]
    ) -> Iterator[tuple]:
        for selector_name, selector in selectors.items():
            seen, unseen = (_select(selector, v) for v in (split.train_values, split.test_values))
            fingerprint = blake2b(b"" if selector is None else seen.tobytes()).digest()
            for name in self.grid[selector_name]:
                key = (selector_name, name, fingerprint)
                if selector_name == "panel" and protocol != "published":
                    split.done[key] = selector.predict(split.test_values), np.nan
                elif key not in split.done:
                    start = process_time()
                    model = self._classifier(selector_name, name, seen, split.train_labels)
                    predicted = model.fit(seen, split.train_labels).predict(unseen)
                    split.done[key] = predicted, process_time() - start
                predicted, seconds = split.done[key]
                cell = (protocol, selector_name, name, split.repeat, split.fold, seen.shape[1])
                for outcome in zip(split.test_labels, predicted, strict=True):
                    yield *cell, *outcome, seconds

    def _classifier(self, selector: str, name: str, values: Floats, labels: Labels) -> Any:
        if not values.shape[1] or len(set(labels)) == 1:
            return DummyClassifier()
        if selector == "panel":
            return make_selector(selector, self.gsfr, 0, self.seed)
        return CLASSIFIERS[name](len(labels), self.seed)


def _select(selector: Any, values: Floats) -> Floats:
    if hasattr(selector, "get_support"):
        return values[:, selector.get_support()]
    return values if selector is None else selector.transform(values)
