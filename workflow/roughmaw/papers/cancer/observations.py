"""Patterns in the cancer paper's figures. Each is stated only where the numbers show it."""

from collections.abc import Iterator

import pandas as pd

from roughmaw.papers.cancer.cells import ROUNDING, Cells
from roughmaw.papers.claims import named
from roughmaw.papers.published import cancer_table
from roughmaw.selection.genetic import starting_population
from roughmaw.selection.gsfr import GSFRSelector
from roughmaw.wording import joined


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
            f"For {joined(same)}, the paper's number of GSFR features is the size of the smallest "
            "chromosome in Weka's random starting population, plus the class column where the "
            "paper counts it. That size depends only on the number of columns."
        )
    if first := saturated(generations):
        yield (
            f"On {joined(first)}, every starting chromosome has the same fitness, so the search "
            "has nothing to climb and returns a random subset. The fitness is our reading of the "
            "paper's text."
        )
    for theirs, ours, label, other in [
        ("gsfr", "none", "with GSFR", "on all features"),
        ("none", "gsfr", "without selection", "on GSFR's subset"),
    ]:
        if len(equal := same_accuracy(cells, theirs, ours)):
            yield (
                f"The paper's FRNN accuracy “{label}” is, but for rounding, the one that we "
                f"measure {other}: {named(equal, 2)}."
            )
    for name, published in cells.get("paper", "gsfr", "frnn").items():
        best = accuracy[accuracy["dataset"].eq(name) & accuracy["selector"].isin(["none", "gsfr"])]
        if best["accuracy"].max() < published - cells.margin[name]:
            yield (
                f"No classifier reaches the paper's accuracy on {name} ({published:.1f}), with or "
                f"without GSFR: the best is {best['accuracy'].max():.1f}."
            )
    if len(over := paper.index[kept["pca"] > paper["samples"]]):
        yield (
            f"For {joined(over)}, the paper's number of principal components exceeds the number of "
            "samples, which no PCA can."
        )


def saturated(generations: pd.DataFrame) -> list[str]:
    """The data sets on which GSFR's search stops at its random start."""
    return generations.query("generation == 0 and converged")["dataset"].tolist()


def same_accuracy(cells: Cells, their_selector: str, our_selector: str) -> pd.Series:
    """FRNN's measured accuracy, where it has the digits that the paper gives."""
    ours = cells.get("published", our_selector, "frnn")
    return ours[(cells.get("paper", their_selector, "frnn") - ours).abs() <= ROUNDING]
