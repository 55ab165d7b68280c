"""What a sheet says of each sample, by column."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from roughmaw.errors import InputError
from roughmaw.io.grid import fold
from roughmaw.io.sheets.matching import Match, match_samples
from roughmaw.io.sheets.rows import SheetRows, read_sheet_rows
from roughmaw.wording import listing


class SampleSheet(NamedTuple):
    """Each list has an entry for each sample, and "" where the sheet says nothing."""

    path: Path
    id_heading: str
    ids: list[str]  # as the sheet spells them
    columns: dict[str, list[str]]  # all but that of the ids
    has_header: bool
    types: dict[str, str]  # as QIIME 2 declares them
    conflicts: dict[str, str]  # why a column cannot be used
    spare_ids: list[str]  # of the rows that are no sample's

    @classmethod
    def of(cls, sheet: SheetRows, match: Match, lone_name: str | None = None) -> Self:
        """`lone_name` names the one column beside the ids, if the sheet has no header."""
        for name, fits in match.ambiguous.items():
            raise InputError(
                f"{sheet.path}: {name!r} could be any of {listing(fits)}; spell the ids as the "
                "samples are named"
            )
        rows_of = defaultdict(list)
        for _, cells in match.rows:
            rows_of[cells[match.id_column]].append(cells)
        rows_of.pop("", None)
        names = _column_names(sheet, match, lone_name)
        columns: dict[str, list[str]] = {}
        conflicts = {}
        for place, name in names.items():
            # A sheet of reads has a row for each lane, and they must agree on what is used.
            values = {own: _distinct([row[place] for row in rows]) for own, rows in rows_of.items()}
            cells = ["; ".join(values.get(own, ())) for own in match.row_ids]
            if columns.setdefault(name, cells) != cells:
                conflicts[name] = f"two columns are named {name!r}; rename one"
            if own := next((own for own in match.row_ids if len(values.get(own, ())) > 1), None):
                conflicts[name] = f"the rows of {own!r} differ in {name!r}: {listing(values[own])}"
        used = set(match.row_ids)
        return cls(
            path=sheet.path,
            id_heading=match.header[match.id_column] if match.header else "",
            ids=match.row_ids,
            columns=columns,
            has_header=bool(match.header),
            types={names[c]: kind for c, kind in enumerate(sheet.types) if c in names},
            conflicts=conflicts,
            spare_ids=[own for own in rows_of if own not in used],
        )

    def column_named(self, name: str) -> str:
        """The heading that the user means, of a column that can be used."""
        if not (found := find_name(name, self.columns)):
            raise InputError(
                f"{self.path}: no column {name!r}; beside the samples' names it has "
                f"{listing(self.columns, 30) or 'none'}"
            )
        if conflict := self.conflicts.get(found):
            raise InputError(f"{self.path}: {conflict}")
        return found


def read_sample_sheet(
    path: Path, samples: Sequence[str], lone_name: str | None = None
) -> SampleSheet:
    rows = read_sheet_rows(path, set(samples).__contains__)
    match = match_samples(rows, samples)
    if not match.shared and not match.ambiguous:
        raise InputError(
            f"{path}: no column names any sample. The samples are {listing(samples, 4)}, and the "
            f"sheet has {listing(rows.column(match.id_column), 4) or 'no rows'}"
        )
    return SampleSheet.of(rows, match, lone_name)


def find_name(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that is spelt so, or else the only one that differs just in case."""
    found = [name] if name in names else [other for other in names if fold(other) == fold(name)]
    return found[0] if len(found) == 1 else None


def _column_names(sheet: SheetRows, match: Match, lone_name: str | None) -> dict[int, str]:
    """By place. A column with neither a heading nor a value is none."""
    header = match.header or [lone_name or "treatment" if sheet.width == 2 else ""] * sheet.width
    return {
        place: heading or f"column {place + 1}"
        for place, heading in enumerate(header)
        if place != match.id_column and (heading or any(row.cells[place] for row in match.rows))
    }


def _distinct(cells: list[str]) -> list[str]:
    return list({fold(cell): cell for cell in cells if cell}.values())
