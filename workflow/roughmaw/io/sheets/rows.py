"""A sheet's rows under their header: CSV, xlsx, QIIME 2's metadata, mothur's files or CLS."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from roughmaw.errors import InputError
from roughmaw.io.grid import Row, fold, read_rows, split_header, tidy
from roughmaw.io.identifiers import SAMPLE_ID
from roughmaw.io.sheets.cls import cls_labels

MOST_ROWS, MOST_CELLS = 1_000_000, 10_000_000
_TYPES = "#q2:types"


class SheetRows(NamedTuple):
    """Every row has a cell for each column."""

    path: Path
    first: Row  # the header, or the first sample's row: only the samples can tell
    others: list[Row]
    spare_header: Sequence[str] = ()  # a comment that serves if `first` is no header
    types: Sequence[str] = ()  # of the columns, as QIIME 2 declares them

    @property
    def width(self) -> int:
        return len(self.first.cells)

    def column(self, place: int) -> list[str]:
        """Without the first row's cell."""
        return [row.cells[place] for row in self.others]


def read_sheet_rows(
    path: Path, names_a_sample: Callable[[str], object], cls_reading: str | None = None
) -> SheetRows:
    """Titles and comments are passed over, but never a row with a cell that `names_a_sample`."""
    rows = _all_rows(path)
    if (labels := cls_labels(path, rows, cls_reading)) is not None:
        return SheetRows(path, Row(1, ["class"]), [Row(3, [label]) for label in labels])

    def is_sample(row: Row) -> bool:
        return any(map(names_a_sample, row.cells))

    is_list = all(len(row.cells) == 1 for row in rows)  # of labels, among which #N/A keeps a place
    comments = [] if is_list else [r for r in rows if _is_comment(r.cells) and not is_sample(r)]
    passed_over = {comment.line for comment in comments}
    first, *others = _table([r for r in rows if r.line not in passed_over], is_sample, path)
    above = [c.cells for c in comments if c.line < first.line and len(c.cells) == len(first.cells)]
    spare_header = [above[-1][0].lstrip("# "), *above[-1][1:]] if above else []
    types = next((c.cells for c in comments if fold(c.cells[0]) == _TYPES), [])
    return SheetRows(path, first, others, spare_header, list(map(fold, types)))


def _all_rows(path: Path) -> list[Row]:
    rows, size = [], 0
    for line, cells in read_rows(path):
        rows.append(Row(line, list(map(tidy, cells))))
        if (size := size + len(cells)) > MOST_CELLS or len(rows) > MOST_ROWS:
            raise InputError(
                f"{path}: a sheet may have at most {MOST_ROWS:,} rows and {MOST_CELLS:,} cells"
            )
    return rows


def _is_comment(cells: Sequence[str]) -> bool:
    is_header = SAMPLE_ID.fullmatch(cells[0]) or (cells[0] == "#" and any(cells[1:]))
    return cells[0].startswith("#") and not is_header


def _table(rows: list[Row], is_sample: Callable[[Row], bool], path: Path) -> list[Row]:
    """The rows from the header on, all of one width."""
    if (start := _headed_by_ids(rows)) is not None:
        width = len(rows[start].cells)
        # A row may stop at its last value, as QIIME 2 allows and text editors bring about.
        if not any(any(row.cells[width:]) for row in rows[start:]):
            return _padded(rows[start:], width)
    header, rest = split_header(iter(rows), path)
    body = list(rest)
    *titles, first = rows[: len(rows) - len(body)]
    for place, title in enumerate(titles):
        if any(title.cells[1:]) and is_sample(title):  # a sparse row, in a sheet with no header
            return _padded(rows[place:], len(header))
    return [Row(first.line, header), *body]


def _headed_by_ids(rows: list[Row]) -> int | None:
    """The place of a row that starts with a heading such as `sample`, below emptier ones only."""
    fullest = 1
    for place, (_, cells) in enumerate(rows):
        filled = sum(map(bool, cells))
        if SAMPLE_ID.fullmatch(cells[0]):
            return place if filled > fullest else None
        fullest = max(fullest, filled)
    return None


def _padded(rows: list[Row], width: int) -> list[Row]:
    return [Row(line, [*cells, *[""] * width][:width]) for line, cells in rows]
