"""The names of a panel's files. The workflow needs them before it loads any heavy library."""

from os.path import exists, isdir  # unlike Path's methods, they take text of any length
from pathlib import Path

MODEL_FILE = "model.zip"
PAGE = "report.html"
FIGURES = ("heat_map.svg", "panel_sizes.svg")
TABLES = (
    "panel.tsv", "performance.tsv", "class_rates.tsv", "confusion.tsv", "panel_sizes.tsv",
    "held_out.tsv",
)  # fmt: skip


def split_labels(labels: object) -> tuple[Path | None, str | None]:
    """The file and the column that `COLUMN`, `FILE` or `FILE:COLUMN` names."""
    text = str(labels)
    if _is_file_or_pipe(text):
        return Path(text), None
    file, _, column = text.rpartition(":")
    return (Path(file), column) if _is_file_or_pipe(file) else (None, text)


def _is_file_or_pipe(text: str) -> bool:
    return exists(text) and not isdir(text)  # noqa: PTH110, PTH112
