"""Which way round a table is, and which of its names are the samples', by the ids in a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.layout import Layout
from roughmaw.io.expression.samples import find_samples
from roughmaw.io.identifiers import is_identifier, is_row_number
from roughmaw.io.sheets.matching import Match, match_samples
from roughmaw.io.sheets.rows import SheetRows
from roughmaw.io.sheets.sheet import SampleSheet
from roughmaw.wording import listing


class Fit(NamedTuple):
    """One reading of the table, a name for each of its records, and their rows in the sheet."""

    layout: Layout
    ids: list[str]
    match: Match

    @property
    def score(self) -> float:
        """Numbered genes share many ids with numbered samples, but only a small share of theirs."""
        return self.match.shared**2 / _count(self.ids)


def best_fit(layouts: list[Layout], sheet: SheetRows) -> Fit:
    fits: list[Fit] = []
    for layout in sorted(layouts, key=lambda layout: len(layout.records)):
        for ids in _table_ids(layout):
            best_possible = (len(sheet.others) + 1) ** 2 / _count(ids)
            if all(best_possible >= fit.score for fit in fits):
                fits.append(Fit(layout, ids, match_samples(sheet, ids)))
    if not any(fit.match.has_most_rows() for fit in fits):
        for layout in _with_listed_numbers_as_ids(layouts[0], sheet):
            fits.append(Fit(layout, layout.records, match_samples(sheet, layout.records)))

    best = max(fits, key=lambda fit: (fit.score, len(fit.match.ambiguous)))
    if not best.score and not best.match.ambiguous:
        examples = list(filter(None, sheet.column(best.match.id_column))) or sheet.first.cells[:1]
        raise InputError(
            f"{sheet.path}: none of its ids, such as {listing(examples[:3])}, is a "
            f"sample of {best.layout.grid.path}, whose rows and columns have names such as "
            + listing(name for layout in layouts for name in layout.records[1:3])
        )
    rivals = [fit for fit in fits if fit.layout.genes_in_rows != best.layout.genes_in_rows]
    if best.score and any(rival.score == best.score for rival in rivals):
        raise either_way(best.layout, sheet)
    return best


def check_unmatched(fit: Fit, sheet: SampleSheet) -> None:
    """Refuse a sheet that is likely another table's, and name the rows that are no sample's."""
    grid, spare = fit.layout.grid, sheet.spare_ids
    lost = [fit.ids[r] for r in np.flatnonzero(find_samples(fit.layout)) if not sheet.ids[r]]
    for name in (grid.header[corner] for corner in fit.layout.name_columns[:1]):
        if name in spare and not is_identifier(name):
            raise InputError(
                f"{grid.path}: the sample {name!r} is where the genes' names should be; add them"
            )
    if min(len(spare), len(lost)) >= fit.match.shared:
        raise InputError(
            f"{sheet.path}: only {fit.match.shared} of its ids are samples of {grid.path}; it also "
            f"has {listing(spare, 3)}, where the table has {listing(lost, 3)}"
        )
    if spare:
        say = logger.warning if lost else logger.info  # ids left on both sides may be misspelt
        message = "%s: %d of its samples are not in the table: %s"
        say(message, sheet.path.name, len(spare), listing(spare))


def either_way(layout: Layout, sheet: SheetRows) -> InputError:
    return InputError(
        f"{layout.grid.path}: the labels of {sheet.path} fit both its rows and its columns, so it "
        "is unclear which are the genes; give the samples ids that no gene has, in both files"
    )


def _count(ids: list[str]) -> int:
    return max(len(set(ids) - {""}), 1)


def _table_ids(layout: Layout) -> list[list[str]]:
    """The lists of ids that a sheet may use, such as the samples' and the patients'."""
    if layout.genes_in_rows:
        return [["" if c in layout.id_records else n for c, n in enumerate(layout.records)]]
    grid = layout.grid
    further = [
        c for c in layout.name_columns[1:] if not is_row_number(grid.header[c], grid.column(c))
    ]
    return [layout.records, *map(grid.column, further)]


def _with_listed_numbers_as_ids(layout: Layout, sheet: SheetRows) -> Iterator[Layout]:
    """A column that passed for a gene names the samples, if the sheet lists its numbers."""
    if layout.genes_in_rows:
        return
    for column, name in enumerate(sheet.first.cells):
        cells = sheet.column(column)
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
