"""The bacteria paper's figures, for one data set."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from roughmaw.io.matrix import Strips
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.papers.labels import LABELS
from roughmaw.report.style import GREY, PALETTE, letter_panels, new_figure

_HEAT_MAP_SIDE = 500
_NAMED_SHARE = 0.035  # a smaller block has no room for its name
_DISTANCES = ["euclidean", "smaw"]  # in the order of the paper's panels


def heat_map(strips: Strips, taxa: Taxa) -> Figure:
    order = np.argsort(taxa.classes[-1], kind="stable")
    shown = order[:: -(-len(order) // _HEAT_MAP_SIDE)]
    matrix = np.vstack([strip[:, shown] for strip in strips])[shown]
    figure, axes = new_figure(3.6)
    low, high = np.percentile(matrix, [1, 99.5])
    image = axes.imshow(matrix, vmin=low, vmax=high, aspect="auto")
    sizes = np.bincount(taxa.classes[0, shown], minlength=len(taxa.top_names))
    named = sizes >= _NAMED_SHARE * len(shown)
    axes.set_yticks((sizes.cumsum() - sizes / 2)[named], taxa.top_names[named])
    axes.set(xticks=[], xlabel="The same sequences, in the same order")
    figure.colorbar(image, label="sMAW distance", pad=0.02)
    return figure


def sweeps(sweep: pd.DataFrame, classifier: str, symbol: str, in_paper: float | None) -> Figure:
    """`in_paper` is the setting that the paper found best, if this is its data set."""
    figure, panels = new_figure(2.9, columns=2, sharey=True)
    for axes, distance in zip(panels, _DISTANCES, strict=True):
        rows = sweep[sweep["classifier"].eq(classifier) & sweep["distance"].eq(distance)]
        for rank, at_rank in rows.groupby("rank", sort=False):
            axes.plot(at_rank["setting"], at_rank["accuracy"], marker="o", markersize=3, label=rank)
        if in_paper:
            axes.axvline(in_paper, color="black", ls="--", lw=1, label=f"The paper's {symbol}")
        axes.set(title=f"{LABELS[classifier]}, {LABELS[distance]}", xlabel=symbol)
        axes.locator_params(axis="x", integer=True, steps=[1, 2, 5])
    panels[0].set_ylabel("Leave-one-out accuracy (%)")
    letter_panels(panels)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def accuracy_bars(accuracy: pd.DataFrame) -> Figure:
    figure, panels = new_figure(3.4, columns=2, sharey=True)
    ranks = accuracy["rank"].unique()
    for axes, distance in zip(panels, _DISTANCES, strict=True):
        rows = accuracy[accuracy["distance"].isin([distance, "none"])]
        for place, (classifier, scores) in enumerate(rows.groupby("classifier", sort=False)):
            places, heights = np.arange(len(ranks)) + 0.29 * (place - 1), scores["accuracy"]
            bars = axes.bar(places, heights, 0.27, color=PALETTE[place], label=LABELS[classifier])
            ink = "black" if place else "white"
            axes.bar_label(bars, fmt="%.1f", label_type="center", rotation=90, color=ink, size=9)
            axes.errorbar(places, heights, scores["sd"], fmt="none", ecolor="red", capsize=2)
            axes.axhline(heights.mean(), color="black", ls="--", lw=0.6, zorder=0)
        axes.set_xticks(range(len(ranks)), ranks)
        axes.set_title(LABELS[distance])
    panels[0].set(ylabel="Accuracy (%)", ylim=(0, 104))
    letter_panels(panels)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def reduction_curve(reduction: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2.9)
    full = reduction["full_accuracy"].iloc[0]
    axes.axhline(full, color=GREY, ls="--", label="Whole reference")
    axes.plot(reduction["kept_percent"], reduction["accuracy"], marker="o", label="Reduced")
    for row in reduction.drop_duplicates("kept_percent").itertuples():
        point = (row.kept_percent, row.accuracy)
        axes.annotate(f"{row.tolerance:g}", point, (6, -11), textcoords="offset points")
    axes.margins(0.06, 0.2)
    axes.set(xlabel="Share of the reference kept (%)", ylabel="Accuracy (%)")
    figure.legend(loc="outside right center")
    return figure
