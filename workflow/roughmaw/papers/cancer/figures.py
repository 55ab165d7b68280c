"""Figures of the cancer paper's comparison."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from roughmaw.papers.cancer.cells import Cells
from roughmaw.papers.labels import LABELS, PROTOCOL_LABELS
from roughmaw.report.style import DIVERGING, GREY, PALETTE, letter_panels, new_figure

_WIDEST_GAP = 30  # points; the colour scale ends here
_MARKERS = "osD^vPX*"


def agreement(cells: Cells) -> Figure:
    gaps = {
        "Table 3, all features": lambda p: cells.by_classifier(p, "none"),
        "Table 3, with GSFR": lambda p: cells.by_classifier(p, "gsfr"),
        "Table 4, with FRNN": cells.by_selector,
    }
    height = 1.4 + 0.36 * len(cells.datasets)
    figure, panels = new_figure(height, columns=3, sharey=True, width_ratios=[7, 7, 5])
    for axes, (title, table) in zip(panels, gaps.items(), strict=True):
        gap = table("published") - table("paper")
        image = axes.imshow(gap, cmap=DIVERGING, vmin=-_WIDEST_GAP, vmax=_WIDEST_GAP, aspect="auto")
        for (row, column), value in np.ndenumerate(gap.to_numpy()):
            ink = "white" if abs(value) > 0.6 * _WIDEST_GAP else "black"
            text = f"{round(value):+d}" if round(value) else "0"
            axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=9)
        labels = gap.columns.map(LABELS)
        axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(gap)), gap.index)
        axes.set_title(title)
    letter_panels(panels)
    figure.colorbar(image, ax=panels, label="Measured − paper (points)", pad=0.02)
    return figure


def measured_against_published(accuracy: pd.DataFrame, paper: pd.DataFrame) -> Figure:
    figure, panels = new_figure(3.9, columns=2, sharex=True, sharey=True)
    both = accuracy.merge(paper, on=["dataset", "selector", "classifier"], suffixes=("", "_paper"))
    for axes, protocol in zip(panels, ["published", "nested"], strict=True):
        axes.axline((90, 90), slope=1, color=GREY, lw=1)
        datasets = both[both["protocol"] == protocol].groupby("dataset", sort=False)
        for marker, (name, rows) in zip(_MARKERS, datasets, strict=False):
            axes.scatter(rows["accuracy_paper"], rows["accuracy"], 22, marker=marker, label=name)
        axes.set(title=PROTOCOL_LABELS[protocol], xlabel="Accuracy in the paper (%)")
    letter_panels(panels)
    panels[0].set_ylabel("Measured accuracy (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def selectors(rows: pd.DataFrame) -> Figure:
    """`rows` has one classifier for each selector."""
    datasets = rows.groupby("dataset", sort=False)
    columns = min(4, len(datasets))
    leaky, nested = PROTOCOL_LABELS["published"], PROTOCOL_LABELS["nested"]
    lines = -(-len(datasets) // columns)
    figure, panels = new_figure(0.6 + 2.3 * lines, lines, columns, sharey=True, squeeze=False)
    for axes, (name, at_dataset) in zip(panels.flat, datasets, strict=False):
        table = at_dataset.pivot_table("accuracy", "selector", "protocol", sort=False).iloc[::-1]
        labels = table.index.map(LABELS)
        axes.hlines(labels, table["published"], table["nested"], color=GREY, zorder=0)
        axes.scatter(table["published"], labels, fc="white", ec=PALETTE[5], label=leaky)
        axes.scatter(table["nested"], labels, color=PALETTE[0], label=nested)
        axes.set(title=name, xlabel="Accuracy (%)")
        axes.margins(x=0.1)
    letter_panels(panels.flat[: len(datasets)])
    for axes in panels.flat[len(datasets) :]:
        axes.remove()
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def search(generations: pd.DataFrame, random_subsets: pd.DataFrame) -> Figure:
    figure, (climb, size, chance) = new_figure(3.2, columns=3)
    for number, (name, rows) in enumerate(generations.groupby("dataset", sort=False)):
        look = {"marker": _MARKERS[number % len(_MARKERS)], "markersize": 4}
        spaced = look | {"markevery": (number % 8, 8)}
        climb.plot(rows["generation"], rows["best_fitness"], label=name, **spaced)
        size.plot(rows["generation"], rows["best_size"], **spaced)
        drawn = random_subsets[random_subsets["dataset"] == name]
        chance.plot(drawn["size"], drawn["fitness"], **look)
    chance.set(xscale="log", xlabel="Features drawn at random", ylabel="Fitness")
    climb.set(xlabel="Generation", ylabel="Best fitness", ylim=chance.get_ylim())
    size.set(xlabel="Generation", ylabel="Features in the best subset", yscale="log")
    for axis in (chance.xaxis, size.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    letter_panels([climb, size, chance])
    figure.legend(loc="outside right center")
    return figure
