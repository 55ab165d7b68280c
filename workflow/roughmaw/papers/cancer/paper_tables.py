"""The cancer paper's four tables in its own layout, with ours beside its figures."""

from collections.abc import Callable

import pandas as pd

from roughmaw.papers.cancer.cells import PAPER_CLASSIFIERS, PAPER_SELECTORS, RATES, Cells
from roughmaw.papers.labels import LABELS
from roughmaw.papers.published import cancer_table

# What the column `source` says, for each source of `Cells`.
SOURCES = {"paper": "paper", "published": "measured"}


def datasets(shapes: pd.DataFrame, cells: Cells) -> pd.DataFrame:
    """Table 1."""
    sizes = {"paper": cancer_table(1), "published": shapes}
    return _paired(lambda source: sizes[source].set_index("dataset").loc[cells.datasets])


def features_kept(shapes: pd.DataFrame, cells: Cells) -> pd.DataFrame:
    """Table 2."""
    sizes = {"paper": cancer_table(1), "published": shapes}

    def table(source: str) -> pd.DataFrame:
        total = sizes[source].set_index("dataset").loc[cells.datasets, "features"]
        kept = cells.by_selector(source, "features").rename(columns=LABELS)
        shares = kept.div(total, axis=0).map(lambda x: " (<1%)" if x < 0.01 else f" ({x:.0%})")
        return pd.concat([total.rename("all"), kept.map("{:.0f}".format) + shares], axis=1)

    return _paired(table)


def classifiers(cells: Cells, measure: str) -> pd.DataFrame:
    """Table 3. As there, B is before GSFR and A after it."""
    return _paired(
        lambda source: pd.DataFrame(
            {
                f"{LABELS[classifier]} {letter}": cells.get(source, selector, classifier, measure)
                for classifier in PAPER_CLASSIFIERS
                for letter, selector in [("B", "none"), ("A", "gsfr")]
            }
        )
    )


def selectors(cells: Cells) -> pd.DataFrame:
    """Table 4. It is long, so the paper's figures have columns and not rows of their own."""
    parts = {
        LABELS[selector]: pd.DataFrame(
            {
                f"{rate.replace('f_', 'F-')} {name}": cells.get(source, selector, "frnn", rate)
                for rate in [*RATES, "accuracy"]
                for source, name in SOURCES.items()
            }
        )
        for selector in PAPER_SELECTORS
    }
    return pd.concat(parts, names=["selector", "data set"]).reset_index()


def _paired(table: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
    """Each data set's row from the paper, and ours below it."""
    parts = {name: table(source) for source, name in SOURCES.items()}
    both = pd.concat(parts, names=["source", "data set"]).swaplevel()
    return both.loc[parts["paper"].index].reset_index()
