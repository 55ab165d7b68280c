"""The cancer paper's claims, judged on those of its six data sets that were run."""

from collections.abc import Iterator

import pandas as pd

from roughmaw.papers.claims import MARGIN, Claim, listed
from roughmaw.papers.published import cancer_table

PAPER_CLASSIFIERS = ["nn", "j48", "fnn", "forest", "boosting", "svm", "frnn"]
PAPER_SELECTORS = ["cfs", "cse", "pca", "wse", "gsfr"]
RATES = ["sensitivity", "specificity", "precision", "f_measure"]
KEY = ["dataset", "selector", "classifier"]
_CONVINCING = 95


def published_cells() -> pd.DataFrame:
    """Tables 2 to 4 as one row for each data set, selector and classifier."""
    rates = cancer_table(3).set_index(KEY).combine_first(cancer_table(4).set_index(KEY))
    return rates.reset_index().merge(cancer_table(2), how="left")


class Cells:
    """Figures of the paper's data sets that were run, looked up as data sets × methods."""

    def __init__(self, accuracy: pd.DataFrame) -> None:
        run = set(accuracy.get("dataset", []))
        self.datasets = [name for name in cancer_table(1)["dataset"] if name in run]
        cells = pd.concat([accuracy, published_cells().assign(protocol="paper")])
        self._cells = cells.set_index(["protocol", *KEY])

    def get(
        self, protocol: str, selector: str, classifier: str, measure: str = "accuracy"
    ) -> pd.Series:
        """`protocol` may also be "paper", for the published figure."""
        keys = [(protocol, name, selector, classifier) for name in self.datasets]
        return pd.Series([self._cells.at[key, measure] for key in keys], self.datasets, float)

    def by_classifier(
        self, protocol: str, selector: str, measure: str = "accuracy"
    ) -> pd.DataFrame:
        return pd.DataFrame(
            {c: self.get(protocol, selector, c, measure) for c in PAPER_CLASSIFIERS}
        )

    def by_selector(self, protocol: str, measure: str = "accuracy") -> pd.DataFrame:
        return pd.DataFrame({s: self.get(protocol, s, "frnn", measure) for s in PAPER_SELECTORS})


def accuracy_claims(accuracy: pd.DataFrame, control: pd.DataFrame) -> Iterator[Claim]:
    cells = Cells(accuracy)
    paper, ours = (cells.get(p, "gsfr", "frnn", "features") for p in ("paper", "published"))
    yield Claim(
        "GSFR keeps this many features",
        listed(paper, 0),
        listed(ours, 0),
        "within one, since the paper counts the class column for the microarrays",
        ((paper - ours).abs() <= 1).tolist(),
    )
    for selector, label in [("gsfr", "with GSFR"), ("none", "on all features")]:
        paper, ours = (cells.get(p, selector, "frnn") for p in ("paper", "published"))
        yield Claim(
            f"FRNN {label} is this accurate",
            listed(paper, 2),
            listed(ours, 2),
            f"within {MARGIN:g} point",
            ((paper - ours).abs() <= MARGIN).tolist(),
        )
    for protocol, note in [("published", ""), ("nested", ", with no leak")]:
        yield from _comparisons(cells, protocol, note)
    yield _count(
        "GSFR keeps fewer features than the other selectors",
        "fewer than CFS, CSE, PCA and WSE",
        *(_leads(-cells.by_selector(p, "features"), "gsfr") for p in ("paper", "published")),
    )
    yield _count(
        "GSFR has the best sensitivity, specificity, precision and F-measure",
        "ahead of CFS, CSE, PCA and WSE, for each data set and rate",
        *(
            [lead for rate in RATES for lead in _leads(cells.by_selector(p, rate), "gsfr")]
            for p in ("paper", "published")
        ),
    )
    beaten = [control.set_index("dataset").at[name, "percent_beaten"] for name in cells.datasets]
    yield Claim(
        "GSFR picks informative features: it beats a random subset of its size",
        "not measured",
        f"beats {listed(beaten, 0)}% of them",
        f"with FRNN on the same folds, it beats at least {_CONVINCING}% of the random subsets",
        [share >= _CONVINCING for share in beaten],
    )


def time_claims(times: pd.DataFrame) -> Iterator[Claim]:
    cells = Cells(times.assign(protocol="published"))
    with_gsfr, without = (
        [cells.by_classifier(p, selector, "seconds") for p in ("paper", "published")]
        for selector in ("gsfr", "none")
    )
    yield _count(
        "With GSFR, FRNN is the quickest classifier",
        "quicker than the other six",
        *(_leads(-seconds, "frnn") for seconds in with_gsfr),
    )
    yield _count(
        "GSFR makes classifiers quicker",
        "quicker than on all features, for each data set and classifier",
        *((a < b).stack().tolist() for a, b in zip(with_gsfr, without, strict=True)),
    )


def _comparisons(cells: Cells, protocol: str, note: str) -> Iterator[Claim]:
    sources = ("paper", protocol)
    gains = [cells.by_classifier(p, "gsfr") > cells.by_classifier(p, "none") for p in sources]
    yield _count(
        f"GSFR makes classifiers more accurate{note}",
        f"“{protocol}” protocol: more accurate than on all features, for each classifier",
        *(gain.stack().tolist() for gain in gains),
    )
    yield _count(
        f"FRNN beats the other classifiers{note}",
        f"“{protocol}” protocol: with GSFR, more accurate than the other six",
        *(_leads(cells.by_classifier(p, "gsfr"), "frnn") for p in sources),
    )
    yield _count(
        f"GSFR beats the other selectors{note}",
        f"“{protocol}” protocol: with FRNN, more accurate than CFS, CSE, PCA and WSE",
        *(_leads(cells.by_selector(p), "gsfr") for p in sources),
    )


def _leads(table: pd.DataFrame, column: str) -> list[bool]:
    return (table[column] > table.drop(columns=column).max(axis=1)).tolist()


def _count(claim: str, rule: str, published: list[bool], measured: list[bool]) -> Claim:
    paper, ours = (f"in {sum(x)} of {len(x)}" if x else "" for x in (published, measured))
    return Claim(claim, paper, ours, rule, measured)
