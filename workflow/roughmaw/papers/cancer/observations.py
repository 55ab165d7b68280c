"""Patterns in the cancer paper's figures. Each is stated only where the numbers show it."""

from collections.abc import Iterator

import pandas as pd

from roughmaw.papers.cancer.claims import Cells
from roughmaw.papers.claims import MARGIN, listed
from roughmaw.papers.published import cancer_table
from roughmaw.selection.genetic import starting_population
from roughmaw.selection.gsfr import GSFRSelector

_SAME_DIGITS = 0.015  # the paper cuts its second decimal off, and we round


def observations(
    accuracy: pd.DataFrame, shapes: pd.DataFrame, generations: pd.DataFrame
) -> Iterator[str]:
    cells = Cells(accuracy)
    paper = cancer_table(1).set_index("dataset")
    kept = cancer_table(2).pivot(index="dataset", columns="selector", values="features")
    kept = kept.loc[paper.index]

    columns = shapes.set_index("dataset")["features"].combine_first(paper["features"]).astype(int)
    search = GSFRSelector()
    smallest = columns[paper.index].map(
        lambda n: starting_population(n, search.population, search.random_state).sum(axis=1).min()
    )
    if len(same := paper.index[(kept["gsfr"] - smallest).isin([0, 1])]):
        yield (
            f"For {_names(same)}, the published number of GSFR features "
            f"({listed(kept['gsfr'][same], 0)}) is the size of the smallest chromosome in Weka's "
            f"random starting population ({listed(smallest[same], 0)}), plus the class column "
            "where the paper counts it. That size depends only on the number of columns."
        )
    first = generations.query("generation == 0 and converged")["dataset"]
    if len(first):
        yield (
            f"On {_names(first)}, every starting chromosome has the same fitness. The fitness is "
            "saturated, so the search has nothing to climb and returns a random subset."
        )
    for theirs, ours, label, other in [
        ("gsfr", "none", "with GSFR", "on all features"),
        ("none", "gsfr", "without selection", "on GSFR's subset"),
    ]:
        published, measured = (
            cells.get("paper", theirs, "frnn"),
            cells.get("published", ours, "frnn"),
        )
        if len(same := published.index[(published - measured).abs() <= _SAME_DIGITS]):
            yield (
                f"For {_names(same)}, the FRNN accuracy published as “{label}” "
                f"({listed(published[same], 2)}) is the one that we measure {other} "
                f"({listed(measured[same], 2)})."
            )
    for name, published in cells.get("paper", "gsfr", "frnn").items():
        best = accuracy[accuracy["dataset"].eq(name) & accuracy["selector"].isin(["none", "gsfr"])]
        if best["accuracy"].max() < published - MARGIN:
            yield (
                f"The published accuracy on {name} ({published:.1f}) does not reproduce with any "
                f"classifier, with or without GSFR: the best is {best['accuracy'].max():.1f}."
            )
    if len(over := paper.index[kept["pca"] > paper["samples"]]):
        yield (
            f"For {_names(over)}, the published number of principal components "
            f"({listed(kept['pca'][over], 0)}) exceeds the number of samples "
            f"({listed(paper['samples'][over], 0)}), which no PCA can."
        )


def _names(names: pd.Index | pd.Series) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
