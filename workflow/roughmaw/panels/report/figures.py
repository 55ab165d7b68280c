"""The figures of a gene panel. Call them inside `house_style`."""

import numpy as np
from matplotlib.figure import Figure

from roughmaw.panels.evaluation.study import PanelStudy
from roughmaw.panels.genes.ranks import quantiles
from roughmaw.panels.report.results import short
from roughmaw.panels.scales import as_logs
from roughmaw.report.style import DIVERGING, GREY, PALETTE, new_figure

MOST_ROWS = 60
MOST_PLOTTED = 12  # genes, each by class
_PLOTS_IN_ROW = 4
_MOST_DOTS = 300  # samples; among more, the boxes alone are clearer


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
    names = list(map(short, model.classes))
    crowded = any(
        len(name) > 70 * size / sizes.sum() for name, size in zip(names, sizes, strict=True)
    )
    axes.set_xticks(edges - sizes / 2, names, rotation=90 * crowded)
    axes.set_yticks(range(len(rows)), _gene_names(study)[rows], fontsize=8)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Samples, by class")
    figure.colorbar(image, label="Percentile of the gene", shrink=min(1, 20 / len(rows)))
    return figure


def accuracy_by_size(study: PanelStudy) -> Figure:
    sizes, rates = study.panel_sizes, study.performance.set_index("method")["balanced_accuracy"]
    figure, axes = new_figure(3.6)
    axes.fill_between(
        sizes["genes"], sizes["balanced_low"], sizes["balanced_high"], alpha=0.15, linewidth=0
    )
    axes.plot(sizes["genes"], sizes["balanced_accuracy"], "o-", label="panel", clip_on=False)
    axes.plot(sizes["genes"], sizes["auc"], "s-", color=PALETTE[2], label="its AUC", clip_on=False)
    for method, colour, dashes in (
        ("linear SVM on all genes", PALETTE[1], "--"),
        ("majority class", GREY, ":"),
    ):
        axes.axhline(rates[method], color=colour, linestyle=dashes, label=method)
    axes.set(xscale="log", xlabel="Genes", ylabel="Held-out balanced accuracy (%)")
    axes.set_ylim(top=101)
    axes.set_xticks(sizes["genes"], map(str, sizes["genes"]))
    axes.minorticks_off()
    figure.legend(loc="outside upper center", ncols=4)
    return figure


def genes_by_class(study: PanelStudy) -> Figure:
    model, names = study.model, _gene_names(study)[:MOST_PLOTTED]
    logs, codes = as_logs(model.panel.training, scaled=model.depth is not None), model.panel.codes
    columns = min(len(names), _PLOTS_IN_ROW)
    rows = -(-len(names) // columns)
    figure, grid = new_figure(1 + 1.7 * rows, rows, columns, squeeze=False, sharex=True)
    jitter = codes + np.random.default_rng(0).uniform(-0.2, 0.2, len(codes))
    places = range(len(model.classes))
    for axes, name, values in zip(grid.flat, names, logs.T, strict=False):
        by_class = [values[(codes == code) & ~np.isnan(values)] for code in places]
        axes.boxplot(
            by_class, positions=places, widths=0.6, showfliers=False, medianprops={"color": "black"}
        )
        if len(codes) <= _MOST_DOTS:
            axes.scatter(jitter, values, s=6, c=np.take(PALETTE, codes, mode="wrap"), alpha=0.6)
        axes.set_title(name, fontsize=9)
        axes.set_xticks(places, map(short, model.classes), rotation=90 * (len(places) > 2))
    for axes in grid.flat[len(names) :]:
        axes.set_visible(False)
    figure.supylabel("Each gene by class, on a log scale", fontsize=10)
    return figure


def samples_by_class_and_batch(study: PanelStudy) -> Figure:
    first, second, *batch = (column for _, column in study.sample_map.items())
    colourings = [study.held_out["class"].rename(study.label or "class"), *batch]
    figure, (row,) = new_figure(4.2, columns=len(colourings), squeeze=False)
    for axes, labels in zip(row, colourings, strict=True):
        names = sorted(set(labels))
        dots = [
            axes.scatter(
                first[labels == name],
                second[labels == name],
                s=16,
                marker="o^sD"[place // len(PALETTE) % 4],
                alpha=0.8,
                linewidths=0,
            )
            for place, name in enumerate(names)
        ]
        shown = list(map(short, names[: 2 * len(PALETTE)]))
        axes.legend(dots[: len(shown)], shown, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
        axes.set(xlabel="Principal component 1", ylabel="Principal component 2")
        axes.set(title=f"By {short(str(labels.name))}", xticks=[], yticks=[])
    return figure


def _gene_names(study: PanelStudy) -> np.ndarray:
    """Symbols, where the table has them."""
    genes = study.panel["gene"]
    pairs = zip(study.panel.get("symbol", genes), genes, strict=True)
    return np.array([short(symbol or gene) for symbol, gene in pairs])
