"""The parts that a panel's report and a validation share: calls and risks against the truth."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from roughmaw.panels.evaluation.rates import with_fine_risks
from roughmaw.report.section import Section
from roughmaw.report.style import GREY, PALETTE, new_figure
from roughmaw.validation.intervals import wilson_interval
from roughmaw.validation.metrics import auc, roc_curve

_LONGEST_LABEL = 28
_MOST_BINS, _SAMPLES_PER_BIN = 10, 15
_HEADINGS = {
    "auc": "AUC",
    "brier": "Brier score",
    "f_measure": "F measure",
    "chosen_percent": "Chosen in (% of folds)",
    "correct_percent": "Right (% of repeats)",
}
_INTERVALS = {
    "auc": ("auc_low", "auc_high"),
    "balanced_accuracy": ("balanced_low", "balanced_high"),
    "accuracy": ("low", "high"),
    "sensitivity": ("sensitivity_low", "sensitivity_high"),
    "specificity": ("specificity_low", "specificity_high"),
}


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """For a page: headings in words, and each rate with its interval in one cell."""
    table = with_fine_risks(table)
    for rate, (low, high) in _INTERVALS.items():
        if low in table:
            parts = zip(table[rate], table.pop(low), table.pop(high), strict=True)
            table[rate] = ["" if np.isnan(part[0]) else with_interval(*part) for part in parts]
    return table.rename(columns=_heading)


def with_interval(rate: float, low: float, high: float) -> str:
    return f"{rate:.1f} ({low:.1f} to {high:.1f})"


def add_results(
    section: Section,
    performance: pd.DataFrame,
    class_rates: pd.DataFrame,
    confusion: pd.DataFrame,
    samples: pd.DataFrame,
    figure_file: Path | None = None,
) -> None:
    """`samples` has each one's true `class` and its risks."""
    first = ["method", "auc", "balanced_accuracy"]
    section.table(
        in_words(performance[[*first, *performance.columns.drop(first)]]),
        "performance",
        "In percent, with 95% intervals. The AUC is how often a member of a class gets a higher "
        "risk than another sample; 50 is chance. Balanced accuracy weights the classes equally. "
        "The Brier score is the risks' mean squared error, so lower is better.",
    )
    section.table(
        in_words(class_rates),
        "class_rates",
        "Each class against the rest, in percent, with 95% intervals.",
    )
    section.table(confusion, "confusion", "Samples by true class (rows) and call.")
    section.figure(
        _roc_and_calibration(samples, class_rates["class"].tolist()),
        figure_file,
        "Left: the ROC curve. Right: samples in order of predicted risk, against how many of them "
        "are of the class, with 95% intervals. Risks that mean what they say lie on the diagonal.",
    )


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _heading(name: str) -> str:
    return (
        name if name.startswith("p(") else _HEADINGS.get(name, name.replace("_", " ").capitalize())
    )


def _roc_and_calibration(samples: pd.DataFrame, classes: list[str]) -> Figure:
    """Of two classes only the rarer is drawn, as the other mirrors it; of many, the commonest."""
    samples = samples.dropna(subset=f"p({classes[0]})")
    sizes = samples["class"].value_counts().index
    shown = sizes[-1:] if len(classes) == 2 else sizes[: len(PALETTE)]
    figure, (roc, calibration) = new_figure(4.2, columns=2)
    for name, colour in zip(shown, PALETTE, strict=False):
        risks, is_member = samples[f"p({name})"].to_numpy(), (samples["class"] == name).to_numpy()
        if not is_member.all():
            label = f"Class {short(name)}, AUC {auc(risks, is_member):.1f}"
            roc.plot(*roc_curve(risks, is_member), color=colour, label=label, clip_on=False)
        _calibration_curve(calibration, risks, is_member, colour)
    for axes in (roc, calibration):
        axes.plot([0, 100], [0, 100], ":", color=GREY)
        axes.set(xlim=(0, 100), ylim=(0, 100))
    roc.set(xlabel="False positive rate (%)", ylabel="Sensitivity (%)")
    calibration.set(xlabel="Predicted risk (%)", ylabel="Samples of the class (%)")
    if len(sizes) > 1:
        roc.legend(loc="lower right")
    return figure


def _calibration_curve(axes: Any, risks: np.ndarray, is_member: np.ndarray, colour: str) -> None:
    count = min(np.clip(len(risks) // _SAMPLES_PER_BIN, 2, _MOST_BINS), len(risks))
    edges = np.quantile(risks, np.linspace(0, 1, count + 1)[1:-1])
    bin_of = edges.searchsorted(risks)  # equal risks share a bin
    bins = [bin_of == number for number in np.unique(bin_of)]
    predicted, seen = (
        100 * np.array([side[b].mean() for b in bins]) for side in (risks, is_member)
    )
    bounds = 100 * np.array([wilson_interval(is_member[b].mean(), b.sum()) for b in bins])
    axes.vlines(predicted, *bounds.T, color=colour, alpha=0.3)
    axes.plot(predicted, seen, "o-", color=colour, clip_on=False)
