"""The cancer paper's figures and the measured ones, looked up side by side."""

import pandas as pd

from roughmaw.papers.claims import MARGIN
from roughmaw.papers.published import cancer_table

PAPER_CLASSIFIERS = ["nn", "j48", "fnn", "forest", "boosting", "svm", "frnn"]
PAPER_SELECTORS = ["cfs", "cse", "pca", "wse", "gsfr"]
RATES = ["sensitivity", "specificity", "precision", "f_measure"]
KEY = ["dataset", "selector", "classifier"]
ROUNDING = 0.015  # the paper cuts its second decimal off, and we round


def published_cells() -> pd.DataFrame:
    """Tables 2 to 4 as one row for each data set, selector and classifier."""
    rates = cancer_table(3).set_index(KEY).combine_first(cancer_table(4).set_index(KEY))
    return rates.reset_index().merge(cancer_table(2), how="left")


class Cells:
    """Figures of the paper's data sets that were run, as data sets × methods.

    A `source` is "paper", for the figure in print, or the protocol that ours was measured by.
    """

    def __init__(self, accuracy: pd.DataFrame) -> None:
        run, samples = (
            set(accuracy.get("dataset", [])),
            cancer_table(1).set_index("dataset").samples,
        )
        self.datasets = [name for name in samples.index if name in run]
        # Two accuracies are level if they differ by no more than this.
        self.margin = (100 / samples[self.datasets] + ROUNDING).clip(lower=MARGIN)
        cells = pd.concat([accuracy, published_cells().assign(protocol="paper")])
        self._cells = cells.set_index(["protocol", *KEY])

    def get(
        self, source: str, selector: str, classifier: str, measure: str = "accuracy"
    ) -> pd.Series:
        keys = [(source, name, selector, classifier) for name in self.datasets]
        return pd.Series([self._cells.at[key, measure] for key in keys], self.datasets, float)

    def by_classifier(self, source: str, selector: str, measure: str = "accuracy") -> pd.DataFrame:
        return pd.DataFrame({c: self.get(source, selector, c, measure) for c in PAPER_CLASSIFIERS})

    def by_selector(self, source: str, measure: str = "accuracy") -> pd.DataFrame:
        return pd.DataFrame({s: self.get(source, s, "frnn", measure) for s in PAPER_SELECTORS})


def lead(table: pd.DataFrame, column: str) -> pd.Series:
    """How far the column is above the best of the others."""
    return table[column] - table.drop(columns=column).max(axis=1)
