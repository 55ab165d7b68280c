"""What was found about the bacteria paper, in a few sentences and one plot."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes

from roughmaw.papers.bacteria.claims import by_rank
from roughmaw.papers.published import bacteria_figures
from roughmaw.report.style import PALETTE

TITLE = "Bacteria paper"
CITATION = "Fici et al. (2018)"
RESULTS = ["Figure 2", "Figure 3", "Figure 4", "Table 1", "Table 2"]
CAPTION = "Cross-validated accuracy on the paper's 16S genes."


def was_run(tables: Mapping[str, pd.DataFrame]) -> bool:
    return not by_rank(tables["accuracy"], "pnn", "smaw").empty


def sentences(tables: Mapping[str, pd.DataFrame]) -> str:
    paper, pnn = bacteria_figures(), by_rank(tables["accuracy"], "pnn", "smaw")
    rdp = by_rank(tables["accuracy"], "rdp", "none")
    shared, own = (
        by_rank(tables[name], "pnn", "smaw").iloc[-1]
        - by_rank(tables[name], "pnn", "euclidean").iloc[-1]
        for name in ("accuracy", "own_sigma")
    )
    return (
        f"{CITATION} classify 16S genes with a probabilistic neural network (PNN) on a distance "
        f"between their minimal absent words (sMAW). They report over "
        f"{paper['upper_ranks_accuracy']:g}% accuracy down to family and about "
        f"{paper['genus_accuracy']:g}% at genus. We measure at least {pnn.iloc[:-1].min():.1f}%, "
        f"and {pnn.iloc[-1]:.1f}% at genus, where the Ribosomal Database Project's classifier "
        f"(RDP) has {rdp.iloc[-1]:.1f}%. There sMAW's lead over the Euclidean distance is "
        f"{shared:z.1f} points, and {own:z.1f} once each has its own kernel width σ."
    )


def plot(axes: Axes, tables: Mapping[str, pd.DataFrame]) -> None:
    paper, accuracy = bacteria_figures(), tables["accuracy"]
    methods = {
        "PNN, sMAW": ("pnn", "smaw", "o", PALETTE[0]),
        "PNN, Euclidean": ("pnn", "euclidean", "s", PALETTE[1]),
        "RDP": ("rdp", "none", "^", PALETTE[2]),
    }
    for place, (label, (classifier, distance, marker, colour)) in enumerate(methods.items()):
        scores = by_rank(accuracy, classifier, distance)
        places = [rank + 0.2 * (place - 1) for rank in range(len(scores))]
        axes.scatter(places, scores, marker=marker, color=colour, label=label, zorder=3)
    genus, floor, about = len(scores) - 1, paper["upper_ranks_accuracy"], paper["genus_accuracy"]
    spans = ([-0.4, genus - 0.4], [genus - 0.6, genus + 0.4])
    label = f"In the paper: over {floor:g}, about {about:g}"
    axes.hlines([floor, about], *spans, color="black", ls="--", lw=1, label=label)
    axes.set_xticks(range(len(scores)), scores.index)
    axes.locator_params(axis="y", integer=True, nbins=7)
    axes.set_ylabel("Accuracy (%)")
    axes.legend(loc="lower left", fontsize=9)
