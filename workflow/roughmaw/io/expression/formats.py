"""GEO series matrices, GCT and ARFF, each turned into a plain table."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from roughmaw.errors import InputError
from roughmaw.io.expression.vocabulary import MAY_HOLD_SYMBOLS, SYMBOL
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row, fold, read_lines, read_rows, split_header, split_lines, tidy

_GEO_BEGIN, _GEO_END = "!series_matrix_table_begin", "!series_matrix_table_end"
_GCT_VERSIONS = ("#1.2", "#1.3")
_ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.IGNORECASE)


class Source(NamedTuple):
    header: list[str]
    rows: Iterator[Row]
    genes_in_rows: bool | None = None  # if the format says
    about_samples: dict[str, list[str]] | None = None  # by key; one cell for each of the header
    has_symbols: bool = False  # whether the second column is about the genes, and no sample


def open_table(path: PathLike) -> Source:
    """The format is told from the content, since files get renamed."""
    rows = read_rows(path)
    first = list(islice(rows, 1))
    opening = tidy(first[0].cells[0]).lower() if first else ""
    rows = chain(first, rows)
    if opening.startswith(("!series_", "!sample_")):
        return _series_matrix(path, rows)
    if opening in _GCT_VERSIONS:
        return _gct(path, rows)
    if opening.startswith(("%", "@relation")) and (arff := _arff(path)):
        return arff
    if opening.startswith(("<!doctype", "<html")):
        raise InputError(f"{path}: this is a web page, not a table; download the file again")
    return Source(*split_header(rows, path))


def _series_matrix(path: PathLike, rows: Iterator[Row]) -> Source:
    preamble = list(takewhile(lambda row: tidy(row.cells[0]) != _GEO_BEGIN, rows))

    def table() -> Iterator[Row]:
        for row in rows:
            if tidy(row.cells[0]) == _GEO_END:
                return
            yield row
        raise InputError(f"{path}: the file is cut short before {_GEO_END}")

    header, body = split_header(table(), path)
    first = next(body, None)
    if first is None:
        raise InputError(
            f"{path}: this series matrix holds no expression values, as is usual for RNA-seq; "
            "use the counts in the series' supplementary files"
        )
    return Source(header, chain([first], body), True, _about_geo_samples(preamble, header))


def _about_geo_samples(preamble: list[Row], header: list[str]) -> dict[str, list[str]]:
    """Submitters list characteristics in any order, so the key counts and the line does not."""
    lines = [
        (field.removeprefix("!Sample_"), cells)
        for field, *cells in (map(tidy, row.cells) for row in preamble)
        if field.startswith("!Sample_")
    ]
    lines.sort(key=lambda line: not line[0].startswith("characteristics"))  # first claim to a key
    accessions = dict(lines).get("geo_accession", [])[: len(header) - 1]
    columns = list(range(1, len(header)))
    if sorted(accessions) == sorted(set(header[1:])):  # the table's columns may have been moved
        columns = list(map(dict(zip(header[1:], columns, strict=True)).__getitem__, accessions))

    about: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    uses = Counter[tuple[str, int]]()
    for field, cells in lines:
        for column, cell in zip(columns, cells, strict=False):
            key, value = _geo_key_and_value(field, cell)
            if value:
                key = spellings.setdefault(fold(key), key)
                uses[key, column] += 1
                name = key if uses[key, column] == 1 else f"{key} ({uses[key, column]})"
                about.setdefault(name, [""] * len(header))[column] = value
    return about


def _geo_key_and_value(field: str, cell: str) -> tuple[str, str]:
    """The second channel's keys end in `:ch2`, as in GEOquery."""
    if not field.startswith("characteristics") or ":" not in cell:
        return field, cell
    key, value = map(str.strip, cell.split(":", 1))
    return (f"{key}:ch2" if field.endswith("_ch2") else key), value


def _gct(path: PathLike, rows: Iterator[Row]) -> Source:
    """Version 1.3 declares further columns about the genes, and rows about the samples."""
    opening = list(islice(rows, 2))
    sizes = " ".join(opening[-1].cells).split()
    if len(sizes) not in (2, 4) or not all(size.isdecimal() and len(size) < 10 for size in sizes):
        raise InputError(f"{path}, line 2: a GCT file gives its numbers of genes and samples here")
    genes, samples, about_genes, about_samples = [*map(int, sizes), 1, 0][:4]
    header, body = split_header(rows, path)
    if len(header) != 1 + about_genes + samples:
        raise InputError(
            f"{path}: line 2 declares {samples:,} samples, but the header has "
            f"{len(header) - 1 - about_genes:,}"
        )
    symbols = _likeliest_symbols(header[: 1 + about_genes])

    def trimmed(cells: list[str]) -> list[str]:
        cells[1 : 1 + about_genes] = [cells[column] for column in symbols]
        return cells

    def trimmed_rows() -> Iterator[Row]:
        count = 0
        for count, row in enumerate(body, 1):  # noqa: B007
            yield Row(row.line, trimmed(row.cells))
        if count != genes + about_samples:
            raise InputError(
                f"{path}: line 2 declares {genes:,} genes, but there are {count - about_samples:,}"
            )

    table = trimmed_rows()
    about = {tidy(row.cells[0]): list(map(tidy, row.cells)) for row in islice(table, about_samples)}
    return Source(trimmed(header), table, True, about, bool(symbols))


def _likeliest_symbols(headings: list[str]) -> list[int]:
    """The one column after the ids that may hold symbols, if there is any."""
    return [
        column
        for heading in (SYMBOL, MAY_HOLD_SYMBOLS)
        for column in range(1, len(headings))
        if heading.fullmatch(headings[column])
    ][:1]


def _arff(path: PathLike) -> Source | None:
    lines, header = read_lines(path), []
    for number, line in enumerate(lines, 1):
        if attribute := _ARFF_ATTRIBUTE.match(line.strip()):
            header.append(tidy(next(filter(None, attribute.groups()), "")))
        elif line.strip().lower().startswith("@data"):
            data = ("\n" if line.lstrip().startswith("%") else line for line in lines)
            rows = split_lines(data, path, number, quotechar="'", escapechar="\\")
            return Source(header, _arff_rows(rows, len(header), path), False)
    return None


def _arff_rows(rows: Iterator[Row], width: int, path: PathLike) -> Iterator[Row]:
    for line, cells in rows:
        if cells[0].startswith("{"):
            raise InputError(f"{path}, line {line}: sparse ARFF is not read; save it as dense")
        if len(cells) != width:
            raise InputError(f"{path}, line {line}: {len(cells):,} values for {width:,} attributes")
        yield Row(line, [cell.strip('"') for cell in cells])
