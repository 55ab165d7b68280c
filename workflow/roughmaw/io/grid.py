"""Delimited text and spreadsheets as rows of cells, however they were saved."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeVar, cast

from charset_normalizer import from_bytes

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, open_input
from roughmaw.io.workbook import WORKBOOK_MAGIC, sheet_rows

if TYPE_CHECKING:
    import numpy as np

    from roughmaw.io.packed_cells import PackedCells

Item = TypeVar("Item")

LOOKAHEAD = 50  # rows from which the separator and the header are worked out
_LOOKAHEAD_LENGTH = 1 << 21  # characters or cells, so that a wide table is not held as text
_LEAST_LOOKAHEAD = 4  # however wide: room for a title, a header and two rows to compare
_LONGEST_LINE = 1 << 25  # a million numbers at full precision fit
_MOST_UNPACKED = 250_000  # cells; a smaller table is read sooner than the kernels are loaded
_LEAST_PACKED_WIDTH = 32  # cells; fewer are cut sooner than a kernel is called
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # of those that fit, the first wins
_SEPARATORS = "\t;,|"  # in a tie the first wins, as commas may be decimal marks
_SPACED_LINES = 0.9  # names hold spaces too, so nearly all lines must agree for them to separate
_FULL_HEADER = 0.75  # a header may leave some columns unnamed, whereas a title leaves most
_VALUE = re.compile(r"-?[\d.,]+([eE][-+]?\d+)?|NA")
_CORNER = re.compile(r"|.*(gene|probe|feature|symbol|name|\bid|_id).*", re.IGNORECASE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet shows it
    cells: Sequence[str]  # as written (see `tidy`); a list or, far into a table, `PackedCells`


def read_table(path: PathLike) -> tuple[list[str], Iterator[Row]]:
    """A table's column names, and a stream of its rows, each with one cell for each name."""
    return split_header(read_rows(path), path)


def read_rows(path: PathLike) -> Iterator[Row]:
    """Stream the rows that are not blank, from a workbook or from text with any usual separator."""
    with _open_table(path) as stream:
        is_workbook = stream.read(4) in WORKBOOK_MAGIC
    if is_workbook:
        rows = enumerate(sheet_rows(path), 1)
        return (Row(line, cells) for line, cells in rows if any(map(str.strip, cells)))
    lines = read_lines(path)
    first = look_ahead(lines, len)
    return split_lines(chain(first, lines), path, delimiter=find_separator(first))


def read_lines(path: PathLike) -> Iterator[str]:
    """Stream the lines of a text file, which may be compressed."""
    encoding = _encoding(path)
    with _open_table(path) as stream, io.TextIOWrapper(stream, encoding) as text:
        while line := text.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise InputError(f"{path}: a line is over {_LONGEST_LINE:,} characters long")
            yield line.removeprefix("\ufeff")


def ends_in_mid_line(path: PathLike) -> bool:
    """Whether the file is text whose last line has no line break."""
    with _open_table(path) as stream:
        content = stream.read().rstrip(b" \0")  # UTF-16 pads its characters with zeros
    return not (content.startswith(WORKBOOK_MAGIC) or content.endswith((b"\n", b"\r")))


def find_separator(lines: list[str], choices: str = _SEPARATORS) -> str:
    """The choice, or a space, that cuts the most lines alike. R's header may be one cell short."""
    lines = [line for line in lines if line.strip()]

    def agreement(separator: str) -> int:
        widths = [re.sub(r'"[^"]*"', "", line).count(separator) for line in lines]
        usual = _commonest(filter(None, widths))
        return sum(width > 0 and usual - width in (0, 1) for width in widths)

    best = max(choices, key=agreement)
    spaced = agreement(" ") > max(2 * agreement(best), _SPACED_LINES * len(lines))
    is_list_of_labels = len(set(lines)) < len(lines)
    return " " if spaced and not is_list_of_labels else best


def split_lines(
    lines: Iterable[str], path: PathLike, lines_before: int = 0, **dialect: Any
) -> Iterator[Row]:
    """Stream the rows that are not blank. `dialect` has options of `csv.reader`."""
    lines, line = iter(lines), lines_before + 1
    separator, quote = dialect.get("delimiter", ","), dialect.get("quotechar", '"')
    escape = dialect.get("escapechar", quote)
    may_pack, cells_so_far = separator != " " and quote == escape == '"', 0
    cells: Sequence[str] = ()
    for text in lines:
        is_large = cells_so_far > _MOST_UNPACKED and len(cells) >= _LEAST_PACKED_WIDTH
        if is_large and may_pack and (packed := _packed(text, separator)):
            cells, length = packed, 1
        elif " " in text or quote in text or escape in text:
            reader = csv.reader(chain([text], lines), skipinitialspace=True, **dialect)
            try:
                cells, length = next(reader), reader.line_num
            except csv.Error as error:
                raise InputError(f"{path}, line {line}: {error}; is a quote left open?") from error
        else:
            cells, length = text.rstrip("\r\n").split(separator), 1  # twice as quick
        if length > 1 and _has_swallowed_rows(cells, separator):
            raise InputError(f"{path}, line {line}: a cell holds whole rows; is a quote left open?")
        if any(map(str.strip, cells)):
            yield Row(line, cells)
        line += length
        cells_so_far += len(cells)


def split_header(rows: Iterator[Row], path: PathLike) -> tuple[list[str], Iterator[Row]]:
    """Pass over titles and comments to the header, the first row that is about as full as any."""
    first = look_ahead(rows, lambda row: len(row.cells))
    if not first:
        raise InputError(f"{path}: the file is empty")
    width = _commonest(_width(row.cells) for row in first[len(first) // 2 :])  # past any titles
    start = _header_place(first, width)
    header, body = first[start].cells, first[start + 1 :]
    lacks_a_cell = _commonest(len(row.cells) for row in body) == len(header) + 1
    if lacks_a_cell and width == _width(header) + 1:
        header = ["", *header]  # R writes no name above the row names
    names = [tidy(cell) for cell in header[: max(_width(header), width)]]
    return names, _as_wide_as(len(names), chain(body, rows), path)


def look_ahead(items: Iterator[Item], length: Callable[[Item], int]) -> list[Item]:
    """Take the first rows or lines, and fewer if they are very long."""
    first, total = [], 0
    for item in islice(items, LOOKAHEAD):
        first.append(item)
        if (total := total + length(item)) > _LOOKAHEAD_LENGTH and len(first) >= _LEAST_LOOKAHEAD:
            break
    return first


def pick(cells: Sequence[str], columns: "np.ndarray") -> Sequence[str]:
    """The cells of these columns. Packed ones stay packed."""
    if isinstance(cells, list):
        return [cells[column] for column in columns.tolist()]
    return cast("PackedCells", cells)[columns]


def tidy(cell: str) -> str:
    """A name without outer spaces or invisible characters, and with its accents in one form."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    visible = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
    return re.sub(r"\s+", lambda gap: " " if gap[0].strip(" ") else gap[0], visible)


def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _open_table(path: PathLike) -> AbstractContextManager[BinaryIO]:
    if Path(path).is_dir():
        raise InputError(f"{path}: a table must be a file, not a folder")
    return open_input(path)


def _encoding(path: PathLike) -> str:
    """One that decodes the whole file. Lines of plain ASCII say nothing, so they are not held."""
    with _open_table(path) as stream:
        lines = iter(partial(stream.readline, _LONGEST_LINE), b"")
        telling = b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    matches = from_bytes(telling, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not matches:
        raise InputError(f"{path}: not a table; save it as xlsx, or as CSV in UTF-8")
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def _packed(line: str, separator: str) -> Sequence[str] | None:
    from roughmaw.io.packed_cells import PackedCells

    return PackedCells.cut(line, separator)


def _has_swallowed_rows(cells: Sequence[str], separator: str) -> bool:
    """Two stray quotes make one cell of all the rows between them."""
    return any("\n" in cell and cell.count(separator) >= max(len(cells) - 1, 1) for cell in cells)


def _header_place(rows: list[Row], width: int) -> int:
    enough = width if width <= 2 else min(width - 1, _FULL_HEADER * width)
    start = next((i for i, row in enumerate(rows) if _filled(row.cells) >= enough), 0)
    if width == 2 and start and len(rows[start - 1].cells) == 1:
        # One cell above a row of values is no title, but R's header of a single sample.
        name, value = rows[start].cells[:2]
        is_header = _CORNER.fullmatch(name) and not re.search(r"\d", name)
        return start - bool(_VALUE.fullmatch(value) and not is_header)
    return start


def _as_wide_as(width: int, rows: Iterable[Row], path: PathLike) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif _width(row.cells) <= width < len(row.cells):
            yield Row(row.line, row.cells[:width])
        else:
            raise InputError(
                f"{path}, line {row.line}: the header has {width:,} cells, "
                f"but this line has {len(row.cells):,}"
            )


def _width(cells: Sequence[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def _filled(cells: Sequence[str]) -> int:
    """The cells with content. The corner always counts, since many headers leave it blank."""
    return 1 + sum(map(bool, map(str.strip, cells[1:])))


def _commonest(numbers: Iterable[int]) -> int:
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number), default=0)
