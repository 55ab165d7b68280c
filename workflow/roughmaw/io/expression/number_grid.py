"""A table of numbers that has some rows and columns of text."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.decimal_marks import append_numbers, number_parser
from roughmaw.io.expression.sources import Measurements
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row, look_ahead, tidy
from roughmaw.progress import progress

if TYPE_CHECKING:
    from roughmaw.io.packed_cells import PackedCells

MOST_CELLS = 300_000_000
MOST_LINES = 1_000_000  # rows, or columns
LEADING_NUMBERS = 2  # columns that may be ids under any header; the first may be the labels
_MOST_TEXT_CELLS = 10_000_000
# What stands where a value should, such as 1,234.5, <0.01 or #DIV/0!, but not the date 1.2.2024.
_SPOILT_NUMBER = re.compile(
    r"(?!\d\d?\.\d\d?\.\d+$)[-−+(<>≤≥~]?\s?\d[\d.,'’\s]*(e[-+]?\d+)?[-)%*]?"
    r"|#[a-z/0]+[!?]|#+|<\s?l?lo[dq]|n\.?d\.?|undetermined|fail(ed)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class NumberGrid:
    """The cells under a header. Cells that are missing or text are NaN in `numbers`."""

    path: PathLike
    header: list[str]
    lines: list[int]
    numbers: np.ndarray
    words: dict[tuple[int, int], str]  # the cells that are text, by row and column
    typed_rows: dict[int, list[str]]  # those whose text is at hand
    typed_columns: dict[int, list[str]]
    read_again: Callable[[], Iterator[Row]]

    def column(self, column: int) -> list[str]:
        """The cells as they were typed. Text is never made from a number, which would round it."""
        self.fetch_text(columns=[column])
        return self.typed_columns[column]

    def row(self, row: int) -> list[str]:
        self.fetch_text(rows=[row])
        return self.typed_rows[row]

    def fetch_text(self, rows: Iterable[int] = (), columns: Iterable[int] = ()) -> None:
        """Read the file once more, unless the text of all these is at hand."""
        new_rows = set(rows) - self.typed_rows.keys()
        new_columns: dict[int, list[str]] = {c: [] for c in columns if c not in self.typed_columns}
        if new_rows or new_columns:
            for row, (_, cells) in enumerate(self.read_again()):
                for column, texts in new_columns.items():
                    texts.append(tidy(cells[column]))
                if row in new_rows:
                    self.typed_rows[row] = list(map(tidy, cells))
            self.typed_columns.update(new_columns)

    @cached_property
    def text_masks(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows, and the columns, that hold more text than numbers.

        A spoilt number is no text, or its whole row or column would be passed over.
        """
        texts = [at for at, word in self.words.items() if not _SPOILT_NUMBER.fullmatch(tidy(word))]
        rows, columns = np.array(texts, int).reshape(-1, 2).T
        absent = np.isnan(self.numbers)
        numbers_in_row = len(self.header) - absent.sum(axis=1)
        numbers_in_column = len(self.lines) - absent.sum(axis=0)
        # A row of labels must not make text of the columns that it crosses.
        counted = (numbers_in_row[rows] > 0) | (numbers_in_column[columns] == 0)
        text_columns = np.bincount(columns[counted], minlength=len(self.header)) > numbers_in_column
        words_in_row = np.bincount(rows[~text_columns[columns]], minlength=len(self.lines))
        return words_in_row > numbers_in_row, text_columns

    def block(self, rows: np.ndarray, columns: np.ndarray, row_names: list[str]) -> np.ndarray:
        """The numbers of these rows and columns. Each cell must be a number, or missing."""

        def refusal(row: int, column: int, cause: str) -> InputError:
            return InputError(
                f"{self.path}, line {self.lines[row]}, column {column + 1} "
                f"({self.header[column]!r}): {cause} (in the row {row_names[row][:60]!r})"
            )

        wanted_rows, wanted_columns = set(rows.tolist()), set(columns.tolist())
        for (row, column), word in self.words.items():
            if row in wanted_rows and column in wanted_columns:
                advice = "write all like -1234.5, or leave the cell empty"
                raise refusal(row, column, f"{word[:40]!r} is not a plain number; {advice}")
        block = self.numbers[np.ix_(rows, columns)]
        for row in (row for row, values in enumerate(block) if np.isinf(values).any()):
            column = np.isinf(block[row]).argmax()
            advice = "if it is the logarithm of 0, give the values before the logarithm"
            raise refusal(rows[row], columns[column], f"the value is infinite; {advice}")
        return block


class _MeasuredGrid(NumberGrid):
    """With no text to read again, a value is written as briefly as single precision allows."""

    def fetch_text(self, rows: Iterable[int] = (), columns: Iterable[int] = ()) -> None:
        for row in rows:
            cells = (np.format_float_positional(value, trim="-") for value in self.numbers[row])
            self.typed_rows[row] = ["" if cell == "nan" else cell for cell in cells]


def measured_grid(path: PathLike, table: Measurements) -> NumberGrid:
    """With genes in rows, and their names in the first columns."""
    names, header = dict(enumerate(table.gene_names.values())), [*table.gene_names, *table.samples]
    numbers = np.pad(table.values, [(len(names), 0), (0, 0)], constant_values=np.nan).T
    lines = list(range(1, len(numbers) + 1))
    return _MeasuredGrid(path, header, lines, numbers, {}, {}, names, lambda: iter(()))


def read_number_grid(
    path: PathLike,
    header: list[str],
    rows: Iterator[Row],
    read_again: Callable[[], Iterator[Row]],
    needs_text: Callable[[str], bool],
) -> NumberGrid:
    """`needs_text` picks rows and columns by name. It only saves a second reading."""
    first = look_ahead(rows, lambda row: len(row.cells))
    if not first:
        raise InputError(f"{path}: there are no rows of values under the header")
    # Refuse now what is plainly too large, though a compressed file hides its size.
    longest = max(_characters(row.cells) for row in first)
    check_size(path, Path(path).stat().st_size // (2 * longest), len(header))

    parse = number_parser(first, path)
    likely = {0, *_edge_of_text(first[-1].cells, parse)}
    typed_columns: dict[int, list[str]] = {
        column: [] for column, name in enumerate(header) if column in likely or needs_text(name)
    }
    numbers, lines, words, typed_rows = array("f"), [], {}, {}
    for row, (line, cells) in enumerate(progress(chain(first, rows), desc="Reading", unit=" rows")):
        lines.append(line)
        for column, texts in typed_columns.items():
            texts.append(tidy(cells[column]))
        text_columns = append_numbers(numbers, cells, parse)
        for column in text_columns:
            words[row, column] = cells[column]
        if len(text_columns) > len(cells) / 2 or needs_text(typed_columns[0][-1]):
            typed_rows[row] = list(map(tidy, cells))
        check_size(path, len(lines), len(header))
        if len(words) > _MOST_TEXT_CELLS:
            raise InputError(f"{path}: by line {line}, over {_MOST_TEXT_CELLS:,} cells hold text")
    matrix = np.frombuffer(numbers, np.float32).reshape(len(lines), len(header))
    return NumberGrid(path, header, lines, matrix, words, typed_rows, typed_columns, read_again)


def _characters(cells: Sequence[str]) -> int:
    if isinstance(cells, list):
        return len(cells) + len("".join(cells))
    return len(cast("PackedCells", cells).text)


def _edge_of_text(cells: Sequence[str], parse: Callable[[str], float]) -> set[int]:
    """The columns that hold text in this row, and the first few that do not."""
    text = set(append_numbers(array("f"), cells, parse))
    return text.union([c for c in range(len(cells)) if c not in text][:LEADING_NUMBERS])


def check_size(path: PathLike, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS or max(rows, columns) > MOST_LINES:
        raise InputError(
            f"{path}: the table is over the limit of {MOST_CELLS:,} cells, or of "
            f"{MOST_LINES:,} rows or columns; leave out the genes that are barely expressed"
        )
