"""The report's section on one set of 16S genes under the bacteria paper's protocol."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from roughmaw.io.files import PathLike
from roughmaw.io.matrix import Strips
from roughmaw.io.registry import registry
from roughmaw.papers.bacteria import figures as draw
from roughmaw.papers.bacteria.claims import PAPER_DATASET
from roughmaw.papers.bacteria.finding import TITLE
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.papers.labels import LABELS
from roughmaw.papers.published import bacteria_figures
from roughmaw.report.section import Section
from roughmaw.report.style import house_style

_TIME_COLUMNS = {"train_seconds": "training", "test_seconds": "testing"}
_NAMES = (
    "PNN is a probabilistic neural network of kernel width σ, k-NN the k nearest neighbours, and "
    "RDP the naive Bayesian classifier of the Ribosomal Database Project. sMAW is the distance "
    "between sets of minimal absent words, and Euclidean that between counts of short words."
)


@house_style()
def bacteria_section(
    name: str,
    strips: Strips,
    taxa: Taxa,
    tables: Mapping[str, pd.DataFrame],
    settings: Mapping[str, Any],
    figures: Mapping[str, PathLike],
) -> Section:
    """`tables` holds this data set's accuracy, own_sigma, sweep, reduction and times."""
    is_papers, is_built_in = name == PAPER_DATASET, name in registry()
    section = Section(TITLE if is_papers else f"Bacteria: {name}", _methods(settings), [name])
    lowest, members = taxa.ranks[-1], pd.Series(taxa.classes[-1]).value_counts()
    section.text(
        (f"{registry()[name].description}. " if is_built_in else "")
        + f"The {members.sum():,} sequences fall into {len(members):,} taxa at the rank "
        f"{lowest}. {(members == 1).sum():,} of those have one member, so cross-validated accuracy "
        f"there cannot pass {100 * members[members > 1].sum() / members.sum():.1f}%."
    )
    is_aside = is_built_in and not is_papers
    with section.folded("The paper's experiments on this set") if is_aside else nullcontext():
        _add_experiments(section, name, draw.heat_map(strips, taxa), tables, settings, figures)
    with section.folded("Beyond the paper: σ for each distance, k, and a smaller reference"):
        _add_own_checks(section, name, tables, figures)
    return section


def _add_experiments(
    section: Section,
    name: str,
    heat_map: Figure,
    tables: Mapping[str, pd.DataFrame],
    settings: Mapping[str, Any],
    figures: Mapping[str, PathLike],
) -> None:
    """The paper's figures and tables, in its order."""
    is_papers, paper = name == PAPER_DATASET, bacteria_figures()

    def label(number: str) -> str:
        return f"{TITLE}, {number}" if is_papers else f"As the paper's {number}, on {name}"

    def printed(text: str) -> str:
        return f" In the paper: {text}." if is_papers else ""

    section.text(_NAMES)
    if is_papers:
        section.text(
            "A diagram of the network, with no result. The other figures and tables are remade "
            "from the paper's text, and set beside the numbers that the text gives.",
            label("Figure 1"),
        )
    section.figure(
        heat_map,
        figures["distances"],
        "sMAW distances between an even sample of the sequences, ordered by lineage. Dark blocks "
        "on the diagonal are taxa whose members share most of their minimal absent words.",
        label("Figure 2"),
    )
    section.figure(
        draw.sweeps(tables["sweep"], "pnn", "σ", paper["best_sigma"] if is_papers else None),
        figures["sweep"],
        "PNN's accuracy against σ. The two distances have different scales, so one σ does not suit "
        "both."
        + printed(
            f"stable from {paper['stable_sigma_from']:g} to {paper['stable_sigma_to']:g}, "
            f"and best at {paper['best_sigma']:g}"
        ),
        label("Figure 3"),
    )
    section.figure(
        draw.accuracy_bars(tables["accuracy"]),
        figures["accuracy"],
        f"{settings['folds']}-fold accuracy, with the standard deviation in red. Dashed lines are "
        "each classifier's mean over the ranks. RDP uses no distance, and is the same in both."
        + printed("PNN with sMAW is level with RDP, and sMAW ahead of Euclidean"),
        label("Figure 4"),
    )
    fixed = {"pnn": f"σ = {settings['sigma']:g}", "knn": f"k = {settings['k']}", "rdp": ""}
    accuracy = _accuracy_table(tables["accuracy"], tables["accuracy"]["classifier"].map(fixed))
    if is_papers:
        upper = [f"over {paper['upper_ranks_accuracy']:g}"] * (
            tables["accuracy"]["rank"].nunique() - 1
        )
        row = ["PNN", "sMAW", "in the paper", *upper, f"about {paper['genus_accuracy']:g}"]
        accuracy = pd.concat([pd.DataFrame([row], columns=accuracy.columns), accuracy])
    section.table(
        accuracy,
        f"{name}_accuracy",
        f"{settings['folds']}-fold accuracy (%) ± the standard deviation between folds.",
        label=label("Table 1"),
        quoted=accuracy["setting"].eq("in the paper").tolist(),
    )
    section.table(
        tables["times"].drop(columns="dataset").replace(LABELS).rename(columns=_TIME_COLUMNS),
        f"{name}_times",
        "CPU seconds to train and to test one fold, starting from the sequences."
        + printed(
            f"PNN and k-NN test about {paper['pnn_over_rdp_test_time']:g} times slower than RDP"
        ),
        digits=2,
        label=label("Table 2"),
    )


def _add_own_checks(
    section: Section, name: str, tables: Mapping[str, pd.DataFrame], figures: Mapping[str, PathLike]
) -> None:
    own = tables["own_sigma"]
    section.table(
        _accuracy_table(own, own["sigma"].map("σ = {:g}".format)),
        f"{name}_own_sigma",
        "Accuracy (%) with σ chosen for each distance inside each training set; the median σ is "
        "shown.",
        label="",
    )
    best_k = bacteria_figures()["best_k"] if name == PAPER_DATASET else None
    section.figure(
        draw.sweeps(tables["sweep"], "knn", "k", best_k),
        figures["neighbours"],
        "k-NN's accuracy against k.",
        label="",
    )
    section.figure(
        draw.reduction_curve(tables["reduction"]),
        figures["reduction"],
        "How small the reference can be: nearest-neighbour accuracy at the lowest rank, with the "
        "reference reduced inside each training fold. Each point is labelled with the tolerance "
        "asked for, in points; its gap to the dashed line is the loss measured.",
        label="",
    )


def _accuracy_table(accuracy: pd.DataFrame, setting: pd.Series) -> pd.DataFrame:
    cell = accuracy["accuracy"].map("{:.1f}".format) + accuracy["sd"].map(" ± {:.1f}".format)
    rows, method = (
        accuracy.assign(cell=cell, setting=setting),
        ["classifier", "distance", "setting"],
    )
    wide = rows.pivot_table("cell", method, "rank", aggfunc="first", sort=False)
    return wide.reset_index().replace(LABELS)


def _methods(settings: Mapping[str, Any]) -> str:
    return (
        "16S genes were compared by the sMAW distance (Chairungsee and Crochemore 2012) and by the "
        f"Euclidean distance of {settings['q']}-gram counts. They were classified by a "
        f"probabilistic neural network (σ = {settings['sigma']:g}), by {settings['k']} nearest "
        "neighbours and by the RDP naive Bayesian classifier (Wang et al. 2007), under "
        f"{settings['folds']}-fold cross-validation as in Fici et al. (2018)."
    )
