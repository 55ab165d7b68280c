"""Stacked bars of shares that the page itself draws, so they fit any width and name their parts."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.report.section import Section

# Paul Tol's muted and light palettes: no two neighbours look alike to a colour-blind reader.
COLOURS = [
    "#332288", "#88CCEE", "#117733", "#DDCC77", "#882255", "#44AA99", "#EE8866", "#AA4499",
    "#BBCC33", "#77AADD", "#CC6677", "#999933", "#FFAABB", "#99DDFF",
]  # fmt: skip
_REST = "#DDDDDD"
_WIDTH = 1000
_ROW_HEIGHT, _SUMMARY_HEIGHT, _TALLEST = 0.95, 1.7, 12.0  # in rem
_THIN_ROW_HEIGHT = 0.2


class Band(NamedTuple):
    """Bars under one label."""

    label: str
    shares: NDArray[np.float64]  # bars × parts; what a bar lacks of 1 is "other"
    is_summary: bool = False


class View(NamedTuple):
    parts: list[str]  # no more than `COLOURS`
    bands: list[Band]


def add_shares(
    section: Section, name: str, views: Mapping[str, View], shown: str, caption: str
) -> None:
    """Show one of `views` at a time, with a tab for each."""
    drawn = []
    for title, (parts, bands) in views.items():
        key = [*zip(parts, COLOURS, strict=False), ("other", _REST)]
        drawn.append({"name": title, "key": key, "bands": [_draw(band, key) for band in bands]})
    section.blocks.append(
        {"kind": "shares", "name": name, "views": drawn, "shown": shown, "caption": caption}
    )


def _draw(band: Band, key: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Each part is drawn from the left edge to its end, over those that follow it."""
    shares = np.c_[band.shares, 1 - band.shares.sum(axis=1)]
    ends = np.rint(_WIDTH * shares.cumsum(axis=1)).astype(int)
    areas = [
        ("M0 0" + "".join(f"H{end}v1" for end in part) + "H0z", colour, f"{name}: {mean:.1%}")
        for (name, colour), part, mean in zip(key, ends.T, shares.mean(axis=0), strict=True)
        if mean > 0.5 / _WIDTH
    ]
    height = min(max(_THIN_ROW_HEIGHT * len(shares), _ROW_HEIGHT), _TALLEST)
    return {
        "label": band.label,
        "is_summary": band.is_summary,
        "rows": len(shares),
        "height": _SUMMARY_HEIGHT if band.is_summary else round(height, 2),
        "areas": areas[::-1],
    }
