"""What was found about the cancer paper, in a few sentences and one plot."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from roughmaw.papers.cancer.cells import Cells, lead
from roughmaw.papers.cancer.claims import same_count
from roughmaw.papers.cancer.observations import same_accuracy, saturated
from roughmaw.papers.published import cancer_table
from roughmaw.report.style import PALETTE

TITLE = "Cancer paper"
CITATION = "Meenachi and Ramakrishnan (2018)"
RESULTS = ["Table 1", "Table 2", "Table 3", "Table 4"]
CAPTION = "FRNN's cross-validated accuracy. Grey bars span two standard deviations either way."


def was_run(tables: Mapping[str, pd.DataFrame]) -> bool:
    return bool(Cells(tables["accuracy"]).datasets)


def sentences(tables: Mapping[str, pd.DataFrame]) -> str:
    cells = Cells(tables["accuracy"])
    selector_leads = lead(cells.by_selector("published"), "gsfr") > 0
    classifier_leads = lead(cells.by_classifier("published", "gsfr"), "frnn") > 0
    text = (
        f"{CITATION} report that their genetic search with a fuzzy-rough fitness (GSFR) is the "
        "best feature selector, and fuzzy-rough nearest neighbour (FRNN) the best classifier. We "
        f"ran {len(cells.datasets)} of their {len(cancer_table(1))} data sets. GSFR keeps the "
        f"paper's number of features on {same_count(cells).sum() or 'none'}. It beats the others "
        f"on {selector_leads.sum() or 'none'}, and FRNN on {classifier_leads.sum() or 'none'}."
    )
    if stuck := set(saturated(tables["generations"])) & set(cells.datasets):
        text += f" On {len(stuck)}, the search stops at its random starting subset."
    if swapped := len(same_accuracy(cells, "gsfr", "none")):
        text += (
            f" On {swapped}, the accuracy printed as “with GSFR” is the one that we measure with "
            "all features."
        )
    return text


def plot(axes: Axes, tables: Mapping[str, pd.DataFrame]) -> None:
    cells = Cells(tables["accuracy"])
    places = np.arange(len(cells.datasets))
    chance = tables["control"].set_index("dataset").loc[cells.datasets]
    mean, spread = chance["random_accuracy"], 2 * chance["random_sd"]
    span = (mean - spread).clip(lower=0), (mean + spread).clip(upper=100)
    axes.vlines(places + 0.2, *span, color="#d0d0d0", lw=10, label="Random subsets")
    ours = {"GSFR": ("gsfr", 0.2, "o"), "All features": ("none", -0.15, "s")}
    for colour, (label, (selector, shift, marker)) in zip(PALETTE, ours.items(), strict=False):
        accuracy = cells.get("published", selector, "frnn")
        axes.scatter(places + shift, accuracy, marker=marker, color=colour, label=label, zorder=3)
    printed = cells.get("paper", "gsfr", "frnn")
    label = "In the paper, with GSFR"
    axes.hlines(printed, places - 0.4, places + 0.4, color="black", ls="--", lw=1, label=label)
    axes.set_xticks(places, cells.datasets)
    axes.set_ylabel("Accuracy (%)")
    axes.legend(loc="lower left", fontsize=9)
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0] - 8))  # room for the legend
