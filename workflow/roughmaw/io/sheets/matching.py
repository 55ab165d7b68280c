"""Which column of a sheet holds the samples' ids, and which rows are each sample's."""

from collections.abc import Sequence
from typing import NamedTuple

from roughmaw.io.grid import Row, fold
from roughmaw.io.identifiers import SAMPLE_ID, is_identifier, is_row_number
from roughmaw.io.ids import match_ids
from roughmaw.io.sheets.rows import SheetRows


class Match(NamedTuple):
    id_column: int
    header: Sequence[str]  # none if the sheet has none
    rows: list[Row]
    row_ids: list[str]  # for each sample, its id as the sheet spells it, or ""
    ambiguous: dict[str, list[str]]  # ids of either side that fit several of the other

    @property
    def shared(self) -> int:
        """The sheet's ids that are a sample's."""
        return len(set(self.row_ids) - {""})

    def has_most_rows(self) -> bool:
        return self.shared > len({row.cells[self.id_column] for row in self.rows}) / 2


def match_samples(sheet: SheetRows, samples: Sequence[str]) -> Match:
    """By the column that names the most samples. In a tie, one that is headed as such wins."""
    named: list[Match] = []
    counting: list[Match] = []
    fewest_ids = min(len(sheet.others), len(set(samples))) / 2
    for column, heading in enumerate(sheet.first.cells):
        cells = sheet.column(column)
        if column == 0 or is_identifier(heading) or len(set(cells) - {""}) > fewest_ids:
            kind = counting if is_row_number(heading, cells) else named
            kind.append(_by_column(sheet, column, samples))

    def fit(match: Match) -> tuple[int, int, bool]:
        is_headed = SAMPLE_ID.fullmatch(sheet.first.cells[match.id_column])
        return match.shared, len(match.ambiguous), bool(is_headed)

    # Row numbers fit any numbered samples, so they serve only if no real ids do.
    return max(named if any(map(Match.has_most_rows, named)) else named + counting, key=fit)


def _by_column(sheet: SheetRows, column: int, samples: Sequence[str]) -> Match:
    ids = list(dict.fromkeys([sheet.first.cells[column], *sheet.column(column)]))
    places, ambiguous = match_ids(samples, ids)
    row_ids = [ids[place] if place >= 0 else "" for place in places]
    if _has_header(sheet, column, starts_with_sample=0 in places):
        return Match(column, sheet.first.cells, sheet.others, row_ids, ambiguous)
    return Match(column, sheet.spare_header, [sheet.first, *sheet.others], row_ids, ambiguous)


def _has_header(sheet: SheetRows, id_column: int, starts_with_sample: bool) -> bool:
    first, others = sheet.first.cells, set(range(sheet.width)) - {id_column}
    is_heading = is_identifier(first[id_column]) or fold(first[id_column]) == "group"  # mothur's
    recurs = first[id_column] in sheet.column(id_column)
    if starts_with_sample:
        return is_heading and recurs  # as when a sample is called "sample"
    # The row of a sample that is absent has only values that other rows have too.
    return is_heading or recurs or not all(first[c] in sheet.column(c) for c in others)
