"""Tables that give reference ids their lineages: mothur's, QIIME 2's, or a column for each rank."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.grid import (
    LOOKAHEAD,
    Row,
    find_separator,
    read_lines,
    read_rows,
    split_lines,
    tidy,
)
from roughmaw.io.reads.sequences import artifact_member
from roughmaw.io.references.lineage_prefixes import has_prefix, rank_called
from roughmaw.io.references.lineages import NAMED_RANKS
from roughmaw.wording import listing

_EMU_ID = re.compile(r"(\d+):[^:]+:\d+")  # taxon:database:number; the table lists the taxa
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?%?")


def look_up_lineages(ids: list[str], source: PathLike, table: PathLike) -> tuple[list[str], int]:
    """The lineage, or "", that `table` gives each id of the file `source`; and its spare rows."""
    rows = [_tidied(row, table) for row in _rows(table)]
    column, keys = _join(ids, rows)
    wanted, uses = set(keys), Counter(ids)
    matched = [row for row in rows if _cell(row, column) in wanted]
    if not matched:
        theirs = f"its rows start with {listing((row.cells[0] for row in rows), 3)}"
        raise InputError(
            f"{table} has none of the ids of {source} ({listing(ids, 3)}), so no sequence has a "
            f"lineage; {theirs if rows else 'it is empty'}"
        )
    listed = {row.cells[column] for row in matched}
    for name, key in zip(ids, keys, strict=True):
        if uses[name] > 1 and key in listed:
            raise InputError(f"{source}: the id {name!r} is repeated, so its lineage is ambiguous")

    above = rows[: rows.index(matched[0])]
    lineage_in = _layout(above, matched, column)
    found: dict[str, str] = {}
    for row in matched:
        try:
            if (key := row.cells[column]) in found:
                raise InputError(f"the id {key!r} is repeated, so its lineage is ambiguous")
            found[key] = lineage_in(row)
        except InputError as error:
            raise InputError(f"{table}, line {row.line}: {error}") from None
    headings = sum(not any(";" in cell for cell in row.cells) for row in above)
    return [found.get(key, "") for key in keys], len(rows) - len(matched) - headings


def _join(ids: list[str], rows: list[Row]) -> tuple[int, list[str]]:
    """The column that holds the ids, and the ids as it has them."""
    ids = list(map(tidy, ids))
    taxa = [match[1] if (match := _EMU_ID.fullmatch(name)) else name for name in ids]
    for keys in (ids, taxa):
        wanted = set(keys)
        matches = Counter(i for row in rows for i, cell in enumerate(row.cells) if cell in wanted)
        if matches:
            return max(sorted(matches), key=matches.__getitem__), keys
    return 0, ids


def _layout(above: list[Row], body: list[Row], id_column: int) -> Callable[[Row], str]:
    """How to take the lineage from a row of the `body`."""
    others = [i for i in range(max(len(row.cells) for row in body)) if i != id_column]
    joined = Counter(i for row in body for i in others if ";" in _cell(row, i))
    for header in above:
        ranks = {i: rank_called(cell) for i, cell in enumerate(header.cells) if len(cell) > 1}
        ranks = {i: rank for i, rank in ranks.items() if rank in NAMED_RANKS}
        if len(ranks) > 1:
            is_shifted = id_column in ranks  # R writes no name above the ids
            in_order = sorted(ranks.items(), key=lambda item: NAMED_RANKS.index(item[1]))
            columns = [(i + is_shifted, rank) for i, rank in in_order]
            return partial(_from_rank_columns, columns, len(header.cells) + is_shifted)
    if 2 * joined.total() >= len(body):
        widths = Counter(len(row.cells) for row in body)
        width = max([widths.most_common(1)[0][0], *(len(row.cells) for row in above)])
        return partial(_from_one_column, joined.most_common(1)[0][0], width)
    if joined and len(others) == 1:
        return partial(_from_one_column, others[0], 2)
    names = [i for i in others if not _holds_numbers(body, i)]
    return lambda row: ";".join(_cell(row, i) for i in names).rstrip(";")


def _from_rank_columns(columns: list[tuple[int, str]], width: int, row: Row) -> str:
    _refuse_extra_cells(row, width)
    names = [(rank, _cell(row, i)) for i, rank in columns]
    for rank, name in names:
        if ";" in name:
            raise InputError(f"the {rank} {name!r} holds a ';', which parts ranks; take it out")
    return ";".join(
        f"{rank}__{name.partition('__')[2] if has_prefix(name) else name}" for rank, name in names
    )


def _from_one_column(column: int, width: int, row: Row) -> str:
    _refuse_extra_cells(row, width)
    return _cell(row, column)


def _refuse_extra_cells(row: Row, width: int) -> None:
    if extra := [cell for cell in row.cells[width:] if cell]:
        raise InputError(f"{extra[0]!r} is in no column; quote a name that holds the separator")


def _holds_numbers(rows: list[Row], column: int) -> bool:
    """Such as confidences or row numbers. One taxon may be a number, but not a whole rank."""
    cells = [cell for row in rows if (cell := _cell(row, column))]
    return bool(cells) and all(map(_NUMBER.fullmatch, cells))


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _tidied(row: Row, table: PathLike) -> Row:
    if any("\n" in cell.strip() and ";" in cell for cell in row.cells):
        raise InputError(f"{table}, line {row.line}: a lineage runs on; is a quote left open?")
    return Row(row.line, list(map(tidy, row.cells)))


def _rows(table: PathLike) -> Iterator[Row]:
    suffix = Path(table).suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods"):
        return read_rows(table)
    if suffix == ".qza":
        content = artifact_member(table, "taxonomy.tsv", "FeatureData[Taxonomy]")
        text = content.decode(errors="backslashreplace")  # refused if it is in a lineage
        return split_lines(text.splitlines(), table, delimiter="\t")
    lines = read_lines(table)
    first = list(islice(lines, LOOKAHEAD))
    # A lineage's own semicolons would outnumber the separator, so only what is before them counts.
    starts = [line.partition(";")[0].strip() for line in first if ";" in line]
    separator = find_separator(starts, "\t,")
    if 2 * sum(separator in start for start in starts) < sum(bool(line.strip()) for line in first):
        return read_rows(table)
    if separator == " ":
        numbered = enumerate(chain(first, lines), start=1)
        return (Row(number, line.split(maxsplit=1)) for number, line in numbered if line.strip())
    return split_lines(chain(first, lines), table, delimiter=separator)
