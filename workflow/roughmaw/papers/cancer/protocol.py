"""The cancer paper's comparison under three protocols.

`published` selects once on all samples and then cross-validates, so its test folds have helped
to choose the features. `nested` selects inside each training fold. `test` trains on the whole
table and predicts a separate test file.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from roughmaw.io.table import Table
from roughmaw.papers.cancer.classifiers import CLASSIFIERS, Split
from roughmaw.papers.cancer.preparation import imputed
from roughmaw.papers.cancer.selections import Selection, fit_selections
from roughmaw.validation.folds import stratified_folds

# The classifiers that follow each selector.
GRID = {
    "none": list(CLASSIFIERS),
    "gsfr": list(CLASSIFIERS),
    **{selector: ["frnn"] for selector in ("cfs", "cse", "pca", "wse", "random")},
    "panel": ["owa"],
}

_COLUMNS = [
    "protocol", "selector", "classifier", "repeat", "fold", "features", "truth", "predicted",
    "seconds",
]  # fmt: skip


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
        chosen_on_all: dict[str, Selection] = {}
        if repeat == 0:
            test_file = table.values[:0] if table.test_values is None else table.test_values
            seen, unseen = imputed(table.values, test_file)
            whole = Split(seen, table.labels, unseen, self.seed)
            chosen_on_all = self._select(whole, self.seed)
            if table.test_labels is not None:
                rows += self._predict(whole, table.test_labels, {"test": chosen_on_all}, 0, 0)
        fold_of = stratified_folds(table.labels, self.folds, self.seed + repeat, table.groups)
        for fold in np.unique(fold_of).tolist():
            if only_fold not in (None, fold):
                continue
            test = fold_of == fold
            seen, unseen = imputed(table.values[~test], table.values[test])
            split = Split(seen, table.labels[~test], unseen, self.seed)
            chosen_in_fold = self._select(split, (self.seed + repeat + 1) * self.folds + fold)
            protocols = {"published": chosen_on_all, "nested": chosen_in_fold}
            rows += self._predict(split, table.labels[test], protocols, repeat, fold)
        return pd.DataFrame(rows, columns=_COLUMNS)

    def _select(self, split: Split, seed: int) -> dict[str, Selection]:
        gsfr = {"random_state": self.seed, **self.gsfr}
        return fit_selections(self.grid, split, gsfr, self.max_scored_rows, seed)

    def _predict(
        self,
        split: Split,
        truth: np.ndarray,
        protocols: Mapping[str, Mapping[str, Selection]],
        repeat: int,
        fold: int,
    ) -> Iterator[tuple]:
        for protocol, selections in protocols.items():
            for selector, selection in selections.items():
                for classifier in self.grid[selector]:
                    features, predicted, seconds = selection.classify(split, classifier)
                    cell = (protocol, selector, classifier, repeat, fold, features)
                    for outcome in zip(truth, predicted, strict=True):
                        yield *cell, *outcome, seconds
