"""The argument that says where labels are. The workflow reads it with no heavy library."""

from os.path import exists, isdir  # unlike Path's methods, they take text of any length
from pathlib import Path


def split_labels(labels: object) -> tuple[Path | None, str | None]:
    """The file and the column that `COLUMN`, `FILE` or `FILE:COLUMN` names."""
    text = str(labels)
    if _is_file_or_pipe(text):
        return Path(text), None
    file, _, column = text.rpartition(":")
    return (Path(file), column) if _is_file_or_pipe(file) else (None, text)


def _is_file_or_pipe(text: str) -> bool:
    return exists(text) and not isdir(text)  # noqa: PTH110, PTH112
