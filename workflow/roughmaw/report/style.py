"""One look for every figure."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from string import ascii_lowercase
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000"]
GREY = "#8c8c8c"
SEQUENTIAL = "cividis"
DIVERGING = "RdBu_r"
WIDTH = 9.0  # inches; at the report's width, the text of a figure is as large as the page's
NARROW = 4.4  # inches; half of that width, and legible when it fills a phone's

_SETTINGS: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "image.cmap": SEQUENTIAL,
    "image.interpolation": "none",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "roughmaw",  # the same bytes on every run
    "text.parse_math": False,  # a $ in a user's name stays a $
}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw and save figures inside this, or decorate with `@house_style()`."""
    with mpl.rc_context(_SETTINGS):
        yield


def new_figure(
    height: float, rows: int = 1, columns: int = 1, width: float = WIDTH, **options: Any
) -> tuple[Any, Any]:
    """A figure, by default of the report's width, and its axes as `Figure.subplots` gives them."""
    figure = Figure(figsize=(width, height))
    return figure, figure.subplots(rows, columns, **options)


def letter_panels(panels: Iterable[Any]) -> None:
    """Put (a), (b) … before each panel's title. Past (z), a title stands alone."""
    for letter, axes in zip(ascii_lowercase, panels, strict=False):
        title = axes.get_title()
        axes.set_title("")
        axes.set_title(f"({letter}) {title}", loc="left")
