"""A study's figures. Their margins are fixed, since laying them out would double their cost."""

from itertools import cycle
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from roughmaw.report.style import GREY, PALETTE, WIDTH
from roughmaw.studies.files import METRICS
from roughmaw.studies.findings.differential import Difference
from roughmaw.studies.findings.diversity import ALPHA_MEASURES
from roughmaw.studies.findings.permutation import PERMANOVA
from roughmaw.studies.findings.results import Findings
from roughmaw.studies.report.strata import strata
from roughmaw.studies.report.wording import p_text, shortened

_MARKERS = "os^DvP<X>"  # one more than there are colours, so that pairs do not soon repeat
_KEY_COLUMNS, _KEY_ROW_HEIGHT = 4, 0.24
_AXIS_LETTERS = 48  # that fit under a panel; with too many classes the key must do
_MOST_NAMED_POINTS = 12
_ALPHA_SHOWN = ("observed_features", "shannon", "faith_pd")


class _Series(NamedTuple):
    name: str
    samples: list[int]
    style: dict[str, Any]


def ordination_figure(findings: Findings, samples: list[str]) -> Figure:
    series = [
        each for each in _series(findings, samples) if set(each.samples) <= set(findings.ordinated)
    ]
    figure, axes = _panels(series, 6.4, 2, 2)
    for panel, (metric, name) in zip(axes, METRICS.items(), strict=True):
        points = findings.coordinates[metric]
        for _, members, style in series:
            panel.plot(*points[np.isin(findings.ordinated, members)].T, **style)
        if len(points) <= _MOST_NAMED_POINTS and not findings.comparison:
            for sample, point in zip(findings.ordinated, points, strict=True):
                label = shortened(samples[sample], 14)
                panel.annotate(
                    label, point, (0, 5), textcoords="offset points", ha="center", size=8
                )
        first, second = findings.explained[metric]
        panel.set(
            xlabel=f"PCo 1 ({first:.0%})", ylabel=f"PCo 2 ({second:.0%})", xticks=[], yticks=[]
        )
        panel.margins(0.08)
        _title(panel, name[0].upper() + name[1:], findings, metric, PERMANOVA)
    return figure


def alpha_figure(findings: Findings, samples: list[str]) -> Figure:
    """Rarefaction curves, and then each measure by class, or along a numeric column."""
    series, metadata = _series(findings, samples), findings.metadata
    figure, (curves, *axes) = _panels(series, 6.0, 2, 2)
    for _, members, style in series:
        lines = findings.curves[members].transpose(0, 2, 1)
        curves.add_collection(LineCollection(list(lines), colors=style["color"], lw=0.8, alpha=0.7))
    curves.axvline(findings.depth, color="black", linestyle=":", linewidth=1)
    curves.autoscale_view()
    curves.set(xlabel="Reads", ylabel="Features", xlim=(0, None), ylim=(0, None))
    curves.xaxis.set_major_locator(MaxNLocator(4))
    _title(curves, "Rarefaction", findings, "")
    is_trend = metadata.is_numeric and findings.comparison is not None
    shown = set(findings.ordinated if is_trend else findings.rarefied)
    series = [each._replace(samples=[s for s in each.samples if s in shown]) for each in series]
    series = [each for each in series if each.samples]
    for panel, measure in zip(axes, _ALPHA_SHOWN, strict=True):
        for place, (_, drawn, style) in enumerate(series):
            values = findings.alpha[measure][np.searchsorted(findings.rarefied, drawn)]
            if is_trend:
                panel.plot([float(metadata.labels[s]) for s in drawn], values, **style)
            else:
                panel.plot(place + np.linspace(-0.25, 0.25, len(drawn) + 2)[1:-1], values, **style)
            if len(drawn) > 1 and not is_trend:
                panel.plot([place - 0.33, place + 0.33], [np.median(values)] * 2, color="black")
        if is_trend:
            panel.set_xlabel(shortened(metadata.compare or ""))
        else:
            width = _AXIS_LETTERS // len(series)
            names = [fill(shortened(s.name, 2 * width), width) for s in series if width >= 7]
            panel.set_xticks(range(len(names)), names, size=9)
            panel.set_xlim(-0.6, len(series) - 0.4)
        _title(panel, ALPHA_MEASURES[measure], findings, measure)
    return figure


def differences_figure(rows: list[Difference], labels: list[str], axis: str) -> Figure:
    height = 0.8 + 0.25 * len(rows)
    figure = _figure(height)
    panel = figure.add_axes((0.5, 0.6 / height, 0.47, 1 - 0.7 / height))
    changes = np.array([row.log2_fold_change for row in rows])
    colours = [PALETTE[1] if change > 0 else PALETTE[0] for change in changes]
    errors = np.array([row.standard_error for row in rows])
    places = np.arange(len(rows))
    panel.hlines(places, changes - errors, changes + errors, colours)
    panel.scatter(changes, places, color=colours)
    panel.axvline(0, color=GREY, linewidth=1)
    for place, label in enumerate(labels):  # as text, since ticks cost thrice as much
        where = panel.get_yaxis_transform()
        panel.text(-0.02, place, shortened(label, 60), transform=where, ha="right", va="center")
    panel.set(xlabel=shortened(axis, 60), yticks=[], ylim=(len(rows) - 0.4, -0.6))
    panel.spines.left.set_visible(False)
    return figure


def _series(findings: Findings, samples: list[str]) -> list[_Series]:
    classes, others = strata(findings, samples)
    size = 6 if len(findings.rarefied) < 100 else 3.5
    common = {"linestyle": "none", "markersize": size, "alpha": 0.85, "markeredgewidth": 0}
    looks = zip(classes.items(), cycle(PALETTE), cycle(_MARKERS))
    return [
        *(_Series(*pair, common | {"color": c, "marker": marker}) for pair, c, marker in looks),
        *(
            _Series(*pair, common | {"color": GREY, "marker": marker})
            for pair, marker in zip(others.items(), "X*", strict=False)
        ),
    ]


def _figure(height: float) -> Figure:
    figure = Figure(figsize=(WIDTH, height))
    figure.set_layout_engine("none")
    return figure


def _panels(series: list[_Series], height: float, rows: int, columns: int) -> tuple[Figure, Any]:
    """Panels under one key."""
    key_height = _KEY_ROW_HEIGHT * -(-len(series) // _KEY_COLUMNS)
    height += key_height
    figure = _figure(height)
    margins = {"left": 0.085, "right": 0.98, "bottom": 0.6 / height, "hspace": 0.4, "wspace": 0.2}
    axes = figure.subplots(
        rows, columns, gridspec_kw=margins | {"top": 1 - (key_height + 0.5) / height}
    )
    handles = [Line2D([], [], **style) for _, _, style in series]
    names = [f"{shortened(name, 18)} ({len(members)})" for name, members, _ in series]
    scale = 7 / handles[0].get_markersize()
    figure.legend(handles, names, loc="upper center", ncols=_KEY_COLUMNS, markerscale=scale)
    for panel in axes.flat:
        panel.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    return figure, axes.ravel()


def _title(panel: Any, name: str, findings: Findings, measure: str, test_name: str = "") -> None:
    test = findings.comparison and findings.comparison.test(measure, test_name)
    panel.set_title(f"{name}, p = {p_text(test.p)}" if test else name, y=1)
