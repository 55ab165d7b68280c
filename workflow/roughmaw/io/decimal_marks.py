"""Turning the cells of a table into numbers, whichever decimal mark they have."""

import re
from collections.abc import Callable
from math import nan

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", ".", "-", "--", "<na>", "[not available]"}
_TELLING_COLUMNS = 1000  # enough to show the mark, and quick in the widest table
_SWAP_MARKS = str.maketrans(",.", ".,")
_COMMA_NUMBER = re.compile(r"[-−+]?\d*,\d+([eE][-+]?\d+)?")
_POINT_NUMBER = re.compile(r"[-−+]?\d*\.\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2}[.,]\d{3}")
_UNDER_A_THOUSAND = re.compile(r"[1-9]\d{0,2}")


def number_parser(first: list[Row], path: PathLike) -> Callable[[str], float]:
    """A function like `float` for the table that begins with these rows."""
    rows = [[cell.strip() for cell in row.cells[1:_TELLING_COLUMNS]] for row in first]
    with_comma = [cell for row in rows for cell in row if _COMMA_NUMBER.fullmatch(cell)]
    with_point = [cell for row in rows for cell in row if _POINT_NUMBER.fullmatch(cell)]
    if len(with_comma) > len(with_point):
        if not all(map(_THOUSANDS.fullmatch, with_comma)):
            return _with_decimal_comma
        # 1,234 is a decimal or thousands. Beside whole numbers it stays text, and so is refused.
        has_whole_numbers = any(cell.isdigit() for row in rows for cell in row)
        return float if has_whole_numbers else _with_three_decimals
    if all(map(_THOUSANDS.fullmatch, with_point)) and (place := _among_whole_numbers(rows)):
        row, column = place
        raise InputError(
            f"{path}, line {first[row].line}, column {column + 2}: among whole numbers, the point "
            f"in {rows[row][column]!r} may mark thousands; save the numbers without grouping"
        )
    return float


def unusual_number(cell: str, parse: Callable[[str], float]) -> float:
    """For a cell that `parse` refused. Text raises `ValueError`."""
    return nan if cell.strip().lower() in MISSING else parse(cell.replace("−", "-"))


def _among_whole_numbers(rows: list[list[str]]) -> tuple[int, int] | None:
    """A cell such as 1.234 with ones such as 987 in both its row and its column.

    In one direction alone they may be an age or a label beside values of three decimals.
    """
    grouped = [
        (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row)
        if _THOUSANDS.fullmatch(cell)
    ]  # fmt: skip
    whole = [
        (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row)
        if grouped and _UNDER_A_THOUSAND.fullmatch(cell)
    ]  # fmt: skip
    whole_rows, whole_columns = {r for r, _ in whole}, {c for _, c in whole}
    return next(((r, c) for r, c in grouped if r in whole_rows and c in whole_columns), None)


def _with_decimal_comma(cell: str) -> float:
    return float(cell.translate(_SWAP_MARKS))


def _with_three_decimals(cell: str) -> float:
    """If every value is like 1,234, a bare 987 would show that the commas mark thousands."""
    if _UNDER_A_THOUSAND.fullmatch(cell.strip()):
        raise ValueError(cell)
    return _with_decimal_comma(cell)
