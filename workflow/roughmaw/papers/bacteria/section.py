"""The report's section on one set of 16S genes under the bacteria paper's protocol."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from roughmaw.io.files import PathLike
from roughmaw.io.matrix import Strips
from roughmaw.io.registry import registry
from roughmaw.papers.bacteria import figures as draw
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.papers.labels import LABELS
from roughmaw.report.section import Section
from roughmaw.report.style import house_style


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
    section = Section(f"Bacteria: {name}", _methods(settings), [name])
    lowest, members = taxa.ranks[-1], pd.Series(taxa.classes[-1]).value_counts()
    about = f"{registry()[name].description}. " if name in registry() else ""
    section.text(
        f"{about}The {members.sum():,} sequences fall into {len(members):,} taxa at the rank "
        f"{lowest}. {(members == 1).sum():,} of those have one member, so cross-validated accuracy "
        f"there cannot pass {100 * members[members > 1].sum() / members.sum():.1f}%."
    )
    section.table(
        _accuracy_table(tables["accuracy"], tables["own_sigma"], settings),
        f"{name}_accuracy",
        f"{settings['folds']}-fold accuracy (%) ± the standard deviation between folds. “Own σ” is "
        "chosen for each distance inside each training set; the median is shown.",
    )
    section.figure(
        draw.accuracy_bars(tables["accuracy"]),
        figures["accuracy"],
        "Accuracy by rank, with standard deviations; dashed lines are each classifier's mean over "
        "the ranks. Classifiers differ most at the lowest rank. The axis does not start at 0. RDP "
        "uses no distance and is the same in both panels.",
    )
    section.figure(
        draw.sweeps(tables["sweep"]),
        figures["sweep"],
        "Accuracy against σ and k. Compare where each curve starts to fall: the two distances have "
        "different scales, so one σ for both is not a fair comparison.",
    )
    section.figure(
        draw.heat_map(strips, taxa),
        figures["distances"],
        "sMAW distances between an even sample of the sequences, ordered by lineage. Dark blocks "
        "on the diagonal are taxa whose members share most of their minimal absent words.",
    )
    section.figure(
        draw.reduction_curve(tables["reduction"]),
        figures["reduction"],
        f"How small the reference can be: nearest-neighbour accuracy at the rank {lowest}, with "
        "the reference reduced inside each training fold. Each point is labelled with the "
        "tolerance asked for, in points; its gap to the dashed line is the loss measured.",
    )
    section.table(
        tables["times"].drop(columns="dataset").replace(LABELS),
        f"{name}_times",
        "CPU seconds to train and to test one fold, starting from the sequences.",
        digits=2,
        folded=True,
    )
    return section


def _accuracy_table(
    accuracy: pd.DataFrame, own_sigma: pd.DataFrame, settings: Mapping[str, Any]
) -> pd.DataFrame:
    fixed = {"pnn": f"σ = {settings['sigma']:g}", "knn": f"k = {settings['k']}", "rdp": ""}
    rows = pd.concat(
        [
            accuracy.assign(setting=accuracy["classifier"].map(fixed)),
            own_sigma.assign(setting=own_sigma["sigma"].map("own σ = {:g}".format)),
        ]
    )
    rows["cell"] = rows["accuracy"].map("{:.1f}".format) + rows["sd"].map(" ± {:.1f}".format)
    method = ["classifier", "distance", "setting"]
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
