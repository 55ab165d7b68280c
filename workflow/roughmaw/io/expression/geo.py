"""GEO's series matrices (GSE) and curated DataSets (GDS, in SOFT)."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, takewhile

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.sources import TextTable
from roughmaw.io.files import PathLike
from roughmaw.io.grid import Row, fold, pick, read_lines, split_header, split_lines, tidy

_SAMPLE = re.compile(r"GSM\d+")
_SAMPLE_NOTE = re.compile(r"Value for GSM\d+: (?P<title>.*?)(; src1?: (?P<source>.*))?")


def read_series_matrix(path: PathLike, rows: Iterator[Row]) -> TextTable:
    preamble = list(takewhile(lambda row: tidy(row.cells[0]) != "!series_matrix_table_begin", rows))
    header, body = split_header(_up_to("!series_matrix_table_end", rows, path), path)
    first = next(body, None)
    if first is None:
        raise InputError(
            f"{path}: this series matrix holds no expression values, as is usual for RNA-seq; "
            "use the counts in the series' supplementary files"
        )
    return TextTable(header, chain([first], body), True, _characteristics(preamble, header))


def read_data_set(path: PathLike) -> TextTable:
    """A `_full` file has further columns about the genes, of which only the symbols are kept."""
    lines, entries = read_lines(path), []
    for line in lines:
        key, _, value = (tidy(part).strip('"') for part in line.partition("="))
        entries.append((key, value))
        if key.lower() == "!dataset_table_begin":
            break
        if key.upper() in ("^SERIES", "^PLATFORM", "^SAMPLE"):
            raise InputError(
                f"{path}: of SOFT files, only a DataSet's (GDS) is read; "
                "for a series (GSE), download its series matrix"
            )
    rows = split_lines(lines, path, len(entries), delimiter="\t")
    header, body = split_header(_up_to("!dataset_table_end", rows, path), path)
    samples = [column for column, name in enumerate(header) if _SAMPLE.fullmatch(name)]
    if not samples:
        raise InputError(f"{path}, line {len(entries) + 1}: no column is named as a sample, GSM…")
    symbols = [header.index(name) for name in ("Gene symbol", "IDENTIFIER") if name in header][:1]
    kept = np.array([0, *symbols, *samples])
    header, body = list(pick(header, kept)), (Row(line, pick(cells, kept)) for line, cells in body)
    return TextTable(header, body, True, _subsets(entries, header), bool(symbols))


def _up_to(end: str, rows: Iterator[Row], path: PathLike) -> Iterator[Row]:
    for row in rows:
        if tidy(row.cells[0]).lower() == end:
            return
        yield row
    raise InputError(f"{path}: the file is cut short before {end}")


def _subsets(entries: list[tuple[str, str]], header: list[str]) -> dict[str, list[str]]:
    """By a subset's type, such as `disease state`, each sample's description; then its title."""
    entities: list[dict[str, str]] = [{}]
    for key, value in entries:
        if key.startswith("^"):
            entities.append({})
        entities[-1][key.lower()] = value
    about: dict[str, list[str]] = {}
    for subset in (entity for entity in entities if "!subset_type" in entity):
        members = set(_SAMPLE.findall(subset.get("!subset_sample_id", "")))
        cells = about.setdefault(subset["!subset_type"], [""] * len(header))
        for column in (column for column, name in enumerate(header) if name in members):
            # A sample may be in two subsets of one type, as one given two agents is.
            descriptions = cells[column], subset.get("!subset_description")
            cells[column] = "; ".join(filter(None, descriptions))
    described = dict(entries)
    notes = [_SAMPLE_NOTE.fullmatch(described.get(f"#{name}", "")) for name in header]
    for key in ("title", "source"):
        if any(cells := [(note and note[key]) or "" for note in notes]):
            about.setdefault(key, cells)
    return about


def _characteristics(preamble: list[Row], header: list[str]) -> dict[str, list[str]]:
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
            key, value = _key_and_value(field, cell)
            if value:
                key = spellings.setdefault(fold(key), key)
                uses[key, column] += 1
                name = key if uses[key, column] == 1 else f"{key} ({uses[key, column]})"
                about.setdefault(name, [""] * len(header))[column] = value
    return about


def _key_and_value(field: str, cell: str) -> tuple[str, str]:
    """The second channel's keys end in `:ch2`, as in GEOquery."""
    if not field.startswith("characteristics") or ":" not in cell:
        return field, cell
    key, value = map(str.strip, cell.split(":", 1))
    return (f"{key}:ch2" if field.endswith("_ch2") else key), value
