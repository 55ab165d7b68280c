"""The figures of a gene panel. Call them inside `house_style`."""

import numpy as np
from matplotlib.figure import Figure

from roughmaw.panels.evaluation.study import PanelStudy
from roughmaw.panels.genes.ranks import quantiles
from roughmaw.report.style import DIVERGING, GREY, PALETTE, new_figure

MOST_ROWS = 60
_LONGEST_LABEL = 28


def heat_map(study: PanelStudy) -> Figure:
    model, genes = study.model, study.panel.head(MOST_ROWS)
    rows = genes.sort_values(["marks", "direction", "rank"]).index.to_numpy()
    training = model.panel.training[:, rows]
    shown = np.where(np.isnan(training), np.nan, 100 * quantiles(training, training))
    figure, axes = new_figure(1.8 + 0.16 * len(rows))
    image = axes.imshow(
        shown[model.panel.codes.argsort(kind="stable")].T,
        aspect="auto",
        cmap=DIVERGING,
        vmin=0,
        vmax=100,
    )
    axes.set_facecolor(GREY)
    sizes = np.bincount(model.panel.codes)
    edges = sizes.cumsum() - 0.5
    axes.vlines(edges[:-1], -0.5, len(rows) - 0.5, color="black", linewidth=1.2)
    names = list(map(_short, model.classes))
    crowded = any(
        len(name) > 70 * size / sizes.sum() for name, size in zip(names, sizes, strict=True)
    )
    axes.set_xticks(edges - sizes / 2, names, rotation=90 * crowded)
    axes.set_yticks(range(len(rows)), [_short(model.genes[row]) for row in rows], fontsize=8)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Samples, by class")
    figure.colorbar(image, label="Percentile of the gene", shrink=min(1, 20 / len(rows)))
    return figure


def accuracy_by_size(study: PanelStudy) -> Figure:
    sizes, rates = study.panel_sizes, study.performance.set_index("method")["accuracy"]
    figure, axes = new_figure(3.6)
    axes.fill_between(sizes["genes"], sizes["low"], sizes["high"], alpha=0.15, linewidth=0)
    axes.plot(sizes["genes"], sizes["accuracy"], "o-", label="panel", clip_on=False)
    for method, colour, dashes in (
        ("linear SVM on all genes", PALETTE[1], "--"),
        ("majority class", GREY, ":"),
    ):
        axes.axhline(rates[method], color=colour, linestyle=dashes, label=method)
    axes.set(xscale="log", xlabel="Genes", ylabel="Held-out accuracy (%)")
    axes.set_ylim(top=101)
    axes.set_xticks(sizes["genes"], map(str, sizes["genes"]))
    axes.minorticks_off()
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
