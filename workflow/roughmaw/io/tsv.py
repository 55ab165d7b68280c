"""Writing and reading the tab-separated tables that roughmaw produces."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roughmaw.io.files import PathLike, write_text

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_NEEDS_QUOTES = re.compile(r'["\t\r\n]')  # R takes a quote anywhere in a cell to open a string


def as_text(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def tsv_field(text: str) -> str:
    """Users' text as one safe field, for tables that are streamed and never held as a frame."""
    if text[:1].isalnum() and text.isprintable() and '"' not in text:  # as nearly all are
        return text
    text = as_text(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def format_tsv(table: "pd.DataFrame", float_format: str = "%.2f") -> str:
    safe = table.rename(columns=as_text).reset_index(drop=True)
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, safe.iloc[:, position].map(as_text))
    return safe.to_csv(sep="\t", index=False, float_format=float_format, lineterminator="\n")


def write_tsv(table: "pd.DataFrame", path: PathLike, float_format: str = "%.2f") -> None:
    write_text(format_tsv(table, float_format), path)


def write_rows(rows: Iterable[Iterable[object]], path: Path) -> None:
    """Stream rows, the header first, into a draft. None is an empty cell."""
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines("\t".join(map(_cell, row)) + "\n" for row in rows)


def stack_tsv(parts: Sequence[PathLike], path: PathLike) -> None:
    """Join tables that have the same header, keeping their text as it is."""
    pieces = [Path(part).read_text(encoding="utf-8").partition("\n") for part in parts]
    write_text("".join([pieces[0][0], "\n", *(rows for _, _, rows in pieces)]), path)


def read_tsv(*paths: PathLike, **options: Any) -> "pd.DataFrame":
    """One or more of roughmaw's own tables, stacked. Only an empty cell is missing."""
    import pandas as pd

    tables = [
        pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""], **options)
        for path in paths
    ]
    return pd.concat(tables, ignore_index=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value + 0:.6g}"  # the sum turns −0 into 0
    return "" if value is None else tsv_field(str(value))
