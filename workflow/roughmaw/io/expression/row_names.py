"""Which column names the rows. The header always names the columns."""

import re
from collections.abc import Collection

import numpy as np

from roughmaw.io.expression.number_grid import LEADING_NUMBERS, NumberGrid
from roughmaw.io.grid import fold
from roughmaw.io.identifiers import (
    PERSON,
    SAMPLE_ID,
    is_count_of_rows,
    is_identifier,
    is_row_number,
)
from roughmaw.io.sheets.cells import are_mostly_distinct

_LONGEST_CHANCE_RISE = 7  # 8 measurements are in rising order once in 40,320 times
_SERIAL_NUMBER = re.compile(r"\d{4,}")  # shorter ones may be ages or doses
_CODE = re.compile(r"0\d+|\d+(_\d+)+")  # Python takes 007 and 12_3 for numbers; people do not
_TELLING_ROWS = 100


def sample_id_columns(grid: NumberGrid, taken: Collection[str]) -> list[int]:
    """The columns that could name samples in rows, best first. `taken` ones hold other things."""
    is_text = grid.text_masks[1]
    free = [c for c, name in enumerate(grid.header) if fold(name) not in taken]
    named = {c for c in free if is_identifier(grid.header[c])}
    candidates = [c for c in free if is_text[c] or c in named]
    grid.fetch_text(columns=candidates)
    found = [c for c in candidates if are_mostly_distinct(grid.column(c)) or _may_repeat(grid, c)]
    leading = np.flatnonzero(~is_text)[:LEADING_NUMBERS].tolist()
    first_numbers = next((c for c in leading if c in free), None)
    if first_numbers is not None and first_numbers not in named:
        cells = grid.column(first_numbers)
        may_be_ids = first_numbers == 0 or not found
        if is_count_of_rows(cells) or (may_be_ids and _are_numeric_ids(cells, grid)):
            found.append(first_numbers)

    def drawbacks(column: int) -> tuple[bool, bool, bool, bool, int]:
        name, cells = grid.header[column], grid.column(column)
        return (
            is_row_number(name, cells),
            not are_mostly_distinct(cells),
            not (SAMPLE_ID.fullmatch(name) or (column == 0 and not PERSON.fullmatch(name))),
            len(set(cells)) < len(cells),
            column,
        )

    return sorted(found, key=drawbacks)


def gene_name_columns(grid: NumberGrid) -> list[int]:
    """The columns that could name genes in rows, best first."""
    text_rows, is_text = grid.text_masks
    texts = np.flatnonzero(is_text).tolist()
    grid.fetch_text(columns=texts)
    found = [c for c in texts if c == 0 or are_mostly_distinct(grid.column(c))]
    if is_text[0]:
        return found
    cells = [cell for cell, skip in zip(grid.column(0), text_rows, strict=True) if not skip]
    if is_count_of_rows(cells):
        return [*found, 0]  # it changes when the rows are sorted, so any other name is better
    is_only_choice = not found and are_whole(grid.numbers[:, 0])
    if is_identifier(grid.header[0]) or is_only_choice or any(map(_CODE.fullmatch, cells)):
        return [0, *found] if any(cells) else found
    return found


def are_whole(numbers: np.ndarray) -> bool:
    return bool(np.array_equal(numbers, numbers.round(), equal_nan=True))


def _may_repeat(grid: NumberGrid, column: int) -> bool:
    """Replicates may share an id, but only the header tells such ids from a site or a class."""
    name = grid.header[column]
    is_named = SAMPLE_ID.fullmatch(name) or PERSON.fullmatch(name) or (column == 0 and not name)
    return bool(is_named) and any(grid.column(column))


def _are_numeric_ids(cells: list[str], grid: NumberGrid) -> bool:
    """Under a header that does not say so: codes, a long rise, or serial numbers of one length."""
    if any(map(_CODE.fullmatch, cells)):
        return True
    if not all(map(str.isdecimal, cells)) or not are_mostly_distinct(cells):
        return False
    if len(cells) > _LONGEST_CHANCE_RISE and (np.diff(np.array(cells, float)) > 0).all():
        return True
    if len(set(map(len, cells))) > 1 or not _SERIAL_NUMBER.fullmatch(cells[0]):
        return False
    # A gene's counts can look the same, but then the other genes are counts too, and as large.
    others = grid.numbers[:_TELLING_ROWS]
    tenth = min(map(float, cells)) / 10
    return not are_whole(others) or np.sum((others > tenth).any(axis=0)) == 1
