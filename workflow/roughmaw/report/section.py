"""A part of the report. Each stage saves its own, so that one stage's change redraws no other."""

import io
import json
import warnings
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from roughmaw.io.files import PathLike, write_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass
class Section:
    """All text is plain text, which the page escapes.

    The page numbers figures and tables. One with a `label`, such as its number in a paper, shows
    that instead, and `links` can lead to it. An empty label shows nothing.
    """

    title: str
    methods: str = ""  # sentences for the methods paragraph that ends the report
    datasets: list[str] = field(default_factory=list)  # built-in ones to cite
    blocks: list[dict[str, Any]] = field(default_factory=list)

    def heading(self, text: str) -> None:
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str, label: str | None = None) -> None:
        self.blocks.append({"kind": "text", "text": text, "label": label})

    def links(self, lead: str, labels: dict[str, str]) -> None:
        """`labels` maps the text of each link to the label of a block anywhere on the page."""
        self.blocks.append({"kind": "links", "lead": lead, "labels": labels})

    def folded(self, summary: str) -> AbstractContextManager[None]:
        """What is added inside this opens on a click."""
        return self._nested("fold", summary)

    def finding(self, title: str) -> AbstractContextManager[None]:
        """Add some text inside this, and then a narrow figure, which stands beside it."""
        return self._nested("finding", title)

    def bullets(self, items: list[str]) -> None:
        self.blocks.append({"kind": "bullets", "lines": items})

    def figure(
        self, figure: "Figure", path: PathLike | None, caption: str, label: str | None = None
    ) -> None:
        """Show the figure, and save it as SVG at `path`, if any. The caption says what to see."""
        svg = as_svg(figure)
        if path is not None:
            write_text(svg, path)
        image = b64encode(svg.encode()).decode()
        self.blocks.append({"kind": "figure", "image": image, "caption": caption, "label": label})

    def table(
        self,
        table: "pd.DataFrame",
        name: str,
        caption: str,
        digits: int = 1,
        folded: bool = False,
        label: str | None = None,
        quoted: Sequence[bool] = (),
    ) -> None:
        """Show a table that sorts, and downloads as `name`.tsv. A folded one opens on a click.

        `quoted` marks the rows that hold others' figures, which are set apart.
        """
        from roughmaw.io.tsv import format_tsv

        def cell(value: Any, missing: bool) -> str:
            if missing:
                return ""
            return f"{value:.{digits}f}" if isinstance(value, float) else str(value)

        rows = zip(table.astype(object).to_numpy(), table.isna().to_numpy(), strict=True)
        self.blocks.append(
            {
                "kind": "table",
                "name": name,
                "caption": caption,
                "label": label,
                "folded": folded,
                "quoted": [row for row, is_quoted in enumerate(quoted) if is_quoted],
                "columns": list(map(str, table.columns)),
                "numeric": [dtype.kind in "iuf" for dtype in table.dtypes],
                "rows": [list(map(cell, *row)) for row in rows],
                "download": b64encode(format_tsv(table, f"%.{digits}f").encode()).decode(),
            }
        )

    def save(self, path: PathLike) -> None:
        write_text(json.dumps(asdict(self)), path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls(**json.loads(Path(path).read_text(encoding="utf-8")))

    @contextmanager
    def _nested(self, kind: str, title: str) -> Iterator[None]:
        first = len(self.blocks)
        yield
        self.blocks[first:] = [{"kind": kind, "title": title, "blocks": self.blocks[first:]}]


def as_svg(figure: "Figure") -> str:
    svg = io.StringIO()
    # Text stays text in the file, so the reader's fonts draw what matplotlib's font lacks.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()
