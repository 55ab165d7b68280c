"""A metadata sheet's rows, matched to the samples: CSV, xlsx, QIIME 2's or mothur's design."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from roughmaw.errors import InputError
from roughmaw.io.expression.vocabulary import SAMPLE_ID
from roughmaw.io.grid import Row, fold, read_rows, split_header, tidy
from roughmaw.io.ids import match_ids
from roughmaw.wording import listing

MOST_ROWS = 100_000
_TYPES = "#q2:types"


class Sheet(NamedTuple):
    path: Path
    columns: dict[str, list[str]]  # a cell for each sample
    has_row: list[bool]
    types: dict[str, str]  # as QIIME 2 declares them
    conflicts: dict[str, str]  # why a column cannot be used
    notes: list[str]


def read_sheet(path: Path, samples: list[str], lone_name: str | None = None) -> Sheet:
    """`lone_name` names the one column of a design file that has no header."""
    header, rows, types = _table(path, samples)
    key = _id_column(path, [header, *rows], samples)
    if _is_sample_row(header, rows, key, samples):
        rows.insert(0, header)
        header = [lone_name or "treatment"] * 2 if len(header) == 2 else [""] * len(header)
    names = {c: name or f"column {c + 1}" for c, name in enumerate(header) if c != key}
    names = {c: name for c, name in names.items() if header[c] or any(row[c] for row in rows)}

    rows_of: dict[str, list[list[str]]] = {}
    for row in rows:
        rows_of.setdefault(row[key], []).append(row)
    ids = list(filter(None, rows_of))
    places, ambiguous = match_ids(samples, ids)
    if ambiguous:
        name, fits = next(iter(ambiguous.items()))
        raise InputError(f"{path}: {name!r} could be any of {listing(fits)}; spell it as one")
    own_rows = [rows_of[ids[place]] if place >= 0 else [] for place in places]

    columns: dict[str, list[str]] = {}
    conflicts = {}
    for column, name in names.items():
        # A sample sheet has a row for each lane, and they must agree on what is compared.
        values = [
            list(dict.fromkeys(row[column] for row in own if row[column])) for own in own_rows
        ]
        cells = ["; ".join(found) for found in values]
        if columns.setdefault(name, cells) != cells:
            conflicts[name] = f"two columns are named {name!r}; rename one"
        for sample, found in zip(samples, values, strict=True):
            if len(found) > 1:
                conflicts[name] = f"the rows of {sample!r} differ in {name!r}: {listing(found)}"

    notes = []
    if bare := [sample for sample, own in zip(samples, own_rows, strict=True) if not own]:
        notes.append(
            f"Samples without metadata, which are in the tables but not compared: "
            f"{listing(bare, 20)}."
        )
    if unread := [ids[place] for place in sorted(set(range(len(ids))) - set(places))]:
        notes.append(f"Samples in the metadata that have no reads: {listing(unread, 20)}.")
    declared = {names[c]: fold(kind) for c, kind in enumerate(types) if c in names}
    return Sheet(path, columns, list(map(bool, own_rows)), declared, conflicts, notes)


def _table(path: Path, samples: list[str]) -> tuple[list[str], list[list[str]], list[str]]:
    """The first row, the others, and QIIME 2's row of types."""
    rows = [Row(n, list(map(tidy, cells))) for n, cells in islice(read_rows(path), MOST_ROWS + 1)]
    if len(rows) > MOST_ROWS:
        raise InputError(f"{path}: metadata may have at most {MOST_ROWS:,} rows")
    types = next((list(cells) for _, cells in rows if fold(cells[0]) == _TYPES), [])
    rows = [row for row in rows if not _is_comment(list(row.cells), samples)]
    # A row may stop at its last value, as QIIME 2 allows and text editors bring about.
    start = next((i for i, row in enumerate(rows) if SAMPLE_ID.fullmatch(row.cells[0])), None)
    if start is not None and len(rows[start].cells) > 1:
        width = len(rows[start].cells)
        header, body = list(rows[start].cells), [list(cells) for _, cells in rows[start + 1 :]]
        if all(not any(cells[width:]) for cells in body):
            return header, [(cells + [""] * width)[:width] for cells in body], types
    header, rest = split_header(iter(rows), path)
    return header, [list(cells) for _, cells in rest], types


def _is_comment(cells: list[str], samples: list[str]) -> bool:
    first = cells[0]
    is_header = SAMPLE_ID.fullmatch(first) or (first == "#" and any(cells[1:]))
    return first.startswith("#") and not is_header and first not in samples


def _id_column(path: Path, rows: list[list[str]], samples: list[str]) -> int:
    """The column that names the most samples. In a tie, one that is headed as such wins."""

    def fit(column: int) -> tuple[int, bool]:
        places, ambiguous = match_ids(samples, [row[column] for row in rows])
        named = sum(place >= 0 for place in places) + bool(ambiguous)
        return named, bool(SAMPLE_ID.fullmatch(rows[0][column]))

    key = max(range(len(rows[0])), key=fit)
    if not fit(key)[0]:
        raise InputError(
            f"{path}: no column names any sample. The samples are {listing(samples, 4)}, and the "
            f"sheet has {listing([row[key] for row in rows[1:]], 4) or 'no rows'}"
        )
    return key


def _is_sample_row(first: list[str], rows: list[list[str]], key: int, samples: list[str]) -> bool:
    """Whether there is no header: the first row names a sample, or has only the others' values."""
    if max(match_ids(samples, [first[key]]).places) >= 0:
        return True
    repeats = Counter(c for row in rows for c, cell in enumerate(row) if cell == first[c])
    is_headed = not first[key] or SAMPLE_ID.fullmatch(first[key]) or fold(first[key]) == "group"
    return not is_headed and all(repeats[c] for c in range(len(first)) if c != key)
