"""Turning the cells of a table into numbers, whichever decimal mark they have."""

import re
from array import array
from collections.abc import Callable, Sequence
from math import nan
from typing import TYPE_CHECKING, cast

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row
from roughmaw.io.sheets.cells import MISSING

if TYPE_CHECKING:
    from roughmaw.io.packed_cells import PackedCells

_TELLING_COLUMNS = 1000  # enough to show the mark, and quick in the widest table
_SWAP_MARKS = str.maketrans(",.", ".,")
_COMMA_NUMBER = re.compile(r"[-−+]?\d*,\d+([eE][-+]?\d+)?")
_POINT_NUMBER = re.compile(r"[-−+]?\d*\.\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2}[.,]\d{3}")
_OVER_A_THOUSAND = re.compile(r"[1-9]\d{3,}")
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


def append_numbers(
    numbers: "array[float]", cells: Sequence[str], parse: Callable[[str], float]
) -> list[int]:
    """Append one number for each cell, and return the places of those that held text."""
    mark = {float: ".", _with_decimal_comma: ","}.get(parse)
    if isinstance(cells, list) or not mark:
        return _append_each(numbers, list(cells), parse)
    packed, others = cast("PackedCells", cells), array("f")
    values, unread = packed.decimals(mark)
    texts = _append_each(others, [packed[place] for place in unread.tolist()], parse)
    values[unread] = others
    numbers.frombytes(values.tobytes())
    return unread[texts].tolist()


def _append_each(
    numbers: "array[float]", cells: list[str], parse: Callable[[str], float]
) -> list[int]:
    start, remaining, texts = len(numbers), iter(cells), []
    while True:
        try:
            numbers.extend(map(parse, remaining))  # after a failure, goes on from the next cell
        except ValueError:
            place = len(numbers) - start
            try:
                numbers.append(_unusual_number(cells[place], parse))
            except ValueError:
                numbers.append(nan)
                texts.append(place)
        else:
            return texts


def _unusual_number(cell: str, parse: Callable[[str], float]) -> float:
    """For a cell that `parse` refused. Text raises `ValueError`."""
    return nan if cell.strip().lower() in MISSING else parse(cell.replace("−", "-"))


def _among_whole_numbers(rows: list[list[str]]) -> tuple[int, int] | None:
    """A cell such as 1.234 in a table of thousands, or with 987 in both its row and its column.

    In one direction alone, 987 may be an age or a label beside values of three decimals.
    """

    def places(pattern: re.Pattern[str]) -> list[tuple[int, int]]:
        cells = ((r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row))
        return [(r, c) for r, c, cell in cells if pattern.fullmatch(cell)]

    if not (grouped := places(_THOUSANDS)):
        return None
    if len(places(_OVER_A_THOUSAND)) > len(grouped) > 1:
        return grouped[0]
    small = places(_UNDER_A_THOUSAND)
    in_rows, in_columns = {r for r, _ in small}, {c for _, c in small}
    crossed = any if len(rows[0]) == 1 else all  # a single sample has only its column
    return next((at for at in grouped if crossed((at[0] in in_rows, at[1] in in_columns))), None)


def _with_decimal_comma(cell: str) -> float:
    return float(cell.translate(_SWAP_MARKS))


def _with_three_decimals(cell: str) -> float:
    """If every value is like 1,234, a bare 987 would show that the commas mark thousands."""
    if _UNDER_A_THOUSAND.fullmatch(cell.strip()):
        raise ValueError(cell)
    return _with_decimal_comma(cell)
