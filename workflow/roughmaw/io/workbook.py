"""The table in a spreadsheet, as rows of text."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike, open_input
from roughmaw.wording import listing

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls


def sheet_rows(path: PathLike) -> Iterator[list[str]]:
    """Every row of the largest sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open_input(path) as stream:
            book = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError as error:
        raise InputError(f"{path}: not a workbook that can be read ({error})") from error
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        return
    largest, *others = sorted(filled, key=lambda sheet: -sheet.height * sheet.width)
    for other in others:
        if _continues(largest, other):
            raise InputError(
                f"{path}: the sheets {largest.name!r} and {other.name!r} both hold values under "
                "the same names; save the one that is meant, or both as one, in a file of its own"
            )
    if others:
        passed = listing((sheet.name for sheet in others), len(others))
        logger.info("%s: read the largest sheet, %r, not %s", Path(path).name, largest.name, passed)
    for values in largest.iter_rows():
        yield list(map(_as_typed, values))


def _continues(table: Any, other: Any) -> bool:
    """Whether a second sheet is mostly numbers, with the table's first row or first column."""
    if table.width != other.width and table.height != other.height:
        return False
    ours, theirs = table.to_python(), other.to_python()
    numbers = sum(type(value) in (int, float) for row in theirs for value in row)
    same_names = ours[0] == theirs[0] or [row[0] for row in ours] == [row[0] for row in theirs]
    return same_names and numbers > other.height * other.width / 2


def _as_typed(value: object) -> str:
    """A workbook holds every number as a float, and so the id 20240101 too."""
    return str(int(value)) if type(value) is float and value.is_integer() else str(value)
