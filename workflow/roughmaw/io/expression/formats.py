"""Telling a table's format from its content, since files get renamed; and GCT and ARFF."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.folders import SampleFile, sample_name
from roughmaw.io.expression.geo import read_data_set, read_series_matrix
from roughmaw.io.expression.h5ad import is_hdf5, read_h5ad
from roughmaw.io.expression.merging import merge_samples, read_folder
from roughmaw.io.expression.quantifiers import find_columns, is_one_sample
from roughmaw.io.expression.sources import Measurements, TextTable
from roughmaw.io.expression.vocabulary import MAY_HOLD_SYMBOLS, SYMBOL
from roughmaw.io.files import PathLike
from roughmaw.io.grid import (
    Row,
    look_ahead,
    pick,
    read_lines,
    read_rows,
    split_header,
    split_lines,
    tidy,
)

_SOFT_ENTITIES = ("^database", "^dataset", "^series", "^platform", "^sample")
_GCT_VERSIONS = ("#1.2", "#1.3")
_GCT_MISSING = ("-666", "-666.0")  # in annotations only, as in cmapPy
_ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.IGNORECASE)


def open_table(path: PathLike) -> TextTable | Measurements:
    if Path(path).is_dir():
        return read_folder(Path(path))
    if is_hdf5(path):
        return read_h5ad(path)
    rows = read_rows(path)
    first = list(islice(rows, 1))
    opening = tidy(first[0].cells[0]).lower() if first else ""
    rows = chain(first, rows)
    if opening.startswith(("!series_", "!sample_")):
        return read_series_matrix(path, rows)
    if opening.startswith(_SOFT_ENTITIES):
        return read_data_set(path)
    if opening in _GCT_VERSIONS:
        return _gct(path, rows)
    if opening.startswith(("%", "@relation")) and (arff := _arff(path)):
        return arff
    if opening.startswith(("<!doctype", "<html")):
        raise InputError(f"{path}: this is a web page, not a table; download the file again")
    return _sample_or_table(Path(path), rows)


def _sample_or_table(path: Path, rows: Iterator[Row]) -> TextTable | Measurements:
    first = look_ahead(rows, lambda row: len(row.cells))
    if (columns := find_columns(path, first)) and is_one_sample(columns, first):
        return merge_samples([SampleFile(sample_name(path), path, columns)], path)
    return TextTable(*split_header(chain(first, rows), path))


def _gct(path: PathLike, rows: Iterator[Row]) -> TextTable:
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

    kept = np.array([0, *symbols, *range(1 + about_genes, len(header))])

    def trimmed_rows() -> Iterator[Row]:
        count = 0
        for count, row in enumerate(body, 1):
            cells = pick(row.cells, kept)
            if count <= about_samples:
                cells = ["" if tidy(cell) in _GCT_MISSING else cell for cell in cells]
            elif symbols and tidy(cells[1]) in _GCT_MISSING:
                cells = [cells[0], "", *cells[2:]]
            yield Row(row.line, cells)
        if count != genes + about_samples:
            raise InputError(
                f"{path}: line 2 declares {genes:,} genes, but there are {count - about_samples:,}"
            )

    table = trimmed_rows()
    about = {tidy(row.cells[0]): list(map(tidy, row.cells)) for row in islice(table, about_samples)}
    return TextTable(list(pick(header, kept)), table, True, about, bool(symbols))


def _likeliest_symbols(headings: list[str]) -> list[int]:
    """The one column after the ids that may hold symbols, if there is any."""
    return [
        column
        for heading in (SYMBOL, MAY_HOLD_SYMBOLS)
        for column in range(1, len(headings))
        if heading.fullmatch(headings[column])
    ][:1]


def _arff(path: PathLike) -> TextTable | None:
    lines, header = read_lines(path), []
    for number, line in enumerate(lines, 1):
        if attribute := _ARFF_ATTRIBUTE.match(line.strip()):
            header.append(tidy(next(filter(None, attribute.groups()), "")))
        elif line.strip().lower().startswith("@data"):
            data = ("\n" if line.lstrip().startswith("%") else line for line in lines)
            rows = split_lines(data, path, number, quotechar="'", escapechar="\\")
            return TextTable(header, _arff_rows(rows, len(header), path), False)
    return None


def _arff_rows(rows: Iterator[Row], width: int, path: PathLike) -> Iterator[Row]:
    for line, cells in rows:
        if cells[0].startswith("{"):
            raise InputError(f"{path}, line {line}: sparse ARFF is not read; save it as dense")
        if len(cells) != width:
            raise InputError(f"{path}, line {line}: {len(cells):,} values for {width:,} attributes")
        yield Row(line, [cell.strip('"') for cell in cells])
