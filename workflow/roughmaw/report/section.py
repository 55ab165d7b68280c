"""A part of the report. Each stage saves its own, so that one stage's change redraws no other."""

import io
import json
import warnings
from base64 import b64encode
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from roughmaw.io.files import PathLike, write_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass
class Section:
    """All text is plain text, which the page escapes."""

    title: str
    methods: str = ""  # sentences for the methods paragraph that ends the report
    datasets: list[str] = field(default_factory=list)  # built-in ones to cite
    blocks: list[dict[str, Any]] = field(default_factory=list)

    def heading(self, text: str) -> None:
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        self.blocks.append({"kind": "text", "text": text})

    def bullets(self, items: list[str]) -> None:
        self.blocks.append({"kind": "bullets", "lines": items})

    def figure(self, figure: "Figure", path: PathLike | None, caption: str) -> None:
        """Show the figure, and save it as SVG at `path`, if any. The caption says what to see."""
        svg = io.StringIO()
        # Text stays text in the file, so the reader's fonts draw what matplotlib's font lacks.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        if path is not None:
            write_text(svg.getvalue(), path)
        image = b64encode(svg.getvalue().encode()).decode()
        self.blocks.append({"kind": "figure", "image": image, "caption": caption})

    def table(
        self, table: "pd.DataFrame", name: str, caption: str, digits: int = 1, folded: bool = False
    ) -> None:
        """Show a table that sorts, and downloads as `name`.tsv. A folded one opens on a click."""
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
                "folded": folded,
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
