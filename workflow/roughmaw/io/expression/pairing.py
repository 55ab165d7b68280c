"""Which ids of a table are those of a label file."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.label_file import LabelFile
from roughmaw.io.expression.layout import Layout
from roughmaw.io.expression.row_names import are_mostly_distinct, is_row_number
from roughmaw.io.expression.samples import find_samples
from roughmaw.io.expression.vocabulary import is_identifier
from roughmaw.io.grid import fold
from roughmaw.io.ids import Matches, match_ids
from roughmaw.wording import listing


class Pairing(NamedTuple):
    """One way to join: ids of the table's records, and a column of the label file."""

    layout: Layout
    ids: list[str]
    column: int
    rows: list[list[str]]  # of the label file, with the first if that is no header
    matches: Matches

    @property
    def shared(self) -> int:
        return len(set(self.matches.places) - {-1})

    @property
    def fit(self) -> float:
        """Numbered genes share many ids with numbered samples, but only a small share of theirs."""
        return self.shared**2 / _count(self.ids)


def best_pairing(layouts: list[Layout], file: LabelFile) -> Pairing:
    """The reading of the table, and the column of the file, that share their ids best."""
    pairings: list[Pairing] = []
    for layout in sorted(layouts, key=lambda layout: len(layout.records)):
        for ids in _table_ids(layout):
            best_possible = (len(file.rows) + 1) ** 2 / _count(ids)
            if all(best_possible >= pairing.fit for pairing in pairings):
                pairings += _pairings(layout, ids, file)
    if not any(pairing.shared > len(pairing.rows) / 2 for pairing in pairings):
        for layout in _with_listed_numbers_as_ids(layouts[0], file):
            pairings += _pairings(layout, layout.records, file)

    best = max(pairings, key=lambda pairing: (pairing.fit, len(pairing.matches.ambiguous)))
    if not best.shared and not best.matches.ambiguous:
        examples = list(filter(None, file.column(best.column)))[:3] or file.header[:1]
        raise InputError(
            f"{file.path}: none of its ids, such as {listing(examples)}, is a "
            f"sample of {best.layout.grid.path}, whose rows and columns have names such as "
            + listing(name for layout in layouts for name in layout.records[1:3])
        )
    rivals = [p for p in pairings if p.layout.genes_in_rows != best.layout.genes_in_rows]
    if best.shared and any(rival.fit == best.fit for rival in rivals):
        raise either_way(best.layout, file)
    return best


def check_pairing(pairing: Pairing, file: LabelFile, column: int) -> None:
    table, id_column = pairing.layout.grid.path, pairing.column
    for name, fits in pairing.matches.ambiguous.items():
        raise InputError(
            f"{file.path}: {name!r} fits {listing(fits)} alike; use the ids of {table} as they are"
        )
    label_of: dict[str, str] = {}
    for name, label in ((row[id_column], fold(row[column])) for row in pairing.rows):
        if name and label_of.setdefault(name, label) != label:
            raise InputError(f"{file.path}: sample {name!r} has two different labels")

    places = np.array(pairing.matches.places)
    used = {pairing.rows[place][id_column] for place in places[places >= 0]}
    spare = [name for name in label_of if name not in used]
    lost = [pairing.ids[r] for r in np.flatnonzero(find_samples(pairing.layout) & (places < 0))]
    grid, corners = pairing.layout.grid, pairing.layout.name_columns[:1]
    for name in (grid.header[corner] for corner in corners):
        if name in spare and not is_identifier(name):
            raise InputError(
                f"{table}: the sample {name!r} is where the genes' names should be; add them"
            )
    if min(len(spare), len(lost)) >= len(used):
        raise InputError(
            f"{file.path}: only {len(used)} of its ids are samples of {table}; it also has "
            f"{listing(spare, 3)}, where the table has {listing(lost, 3)}"
        )
    if spare:
        say = logger.warning if lost else logger.info  # ids left on both sides may be misspelt
        say(
            "%s: %d of its samples are not in the table: %s",
            file.path.name,
            len(spare),
            listing(spare),
        )


def either_way(layout: Layout, file: LabelFile) -> InputError:
    return InputError(
        f"{layout.grid.path}: the labels of {file.path} fit both its rows and its columns, so it "
        "is unclear which are the genes; give the samples ids that no gene has, in both files"
    )


def _count(ids: list[str]) -> int:
    return max(len(set(ids) - {""}), 1)


def _table_ids(layout: Layout) -> list[list[str]]:
    """The lists of ids that a label file may use, such as the samples' and the patients'."""
    if layout.genes_in_rows:
        return [["" if c in layout.id_records else n for c, n in enumerate(layout.records)]]
    grid = layout.grid
    further = [
        c for c in layout.name_columns[1:] if not is_row_number(grid.header[c], grid.column(c))
    ]
    return [layout.records, *map(grid.column, further)]


def _pairings(layout: Layout, ids: list[str], file: LabelFile) -> list[Pairing]:
    """One for each column of the file that could hold ids."""
    named: list[Pairing] = []
    counting: list[Pairing] = []
    for column, name in enumerate(file.header):
        cells = file.column(column)
        if column == 0 or is_identifier(name) or are_mostly_distinct(cells):
            rows = file.rows if name in cells else [file.header, *file.rows]
            matches = match_ids(ids, [row[column] for row in rows])
            if rows is not file.rows and 0 not in matches.places:  # a header after all
                rows, matches = (
                    file.rows,
                    matches._replace(places=[max(p - 1, -1) for p in matches.places]),
                )
            kind = counting if is_row_number(name, cells) else named
            kind.append(Pairing(layout, ids, column, rows, matches))
    # Row numbers fit any numbered samples, so they serve only if no real ids do.
    return named if any(p.shared > len(p.rows) / 2 for p in named) else named + counting


def _with_listed_numbers_as_ids(layout: Layout, file: LabelFile) -> Iterator[Layout]:
    """A column that passed for a gene names the samples, if the label file lists its numbers."""
    if layout.genes_in_rows:
        return
    for column, name in enumerate(file.header):
        cells = file.column(column)
        if is_row_number(name, cells) and layout.name_columns:
            continue
        try:
            listed = np.array(cells, np.float32)
        except ValueError:
            continue
        best = int(np.isin(layout.numbers, listed).sum(axis=0).argmax())
        ids = layout.grid.column(best)
        if len(set(ids)) == len(ids) and len(set(ids) & set(cells)) > len(ids) / 2:
            yield replace(layout, name_columns=[best, *layout.name_columns])
