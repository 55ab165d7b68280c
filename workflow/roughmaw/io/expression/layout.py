"""A table read one way round, so that later decisions need not know which way that is.

A *record* is a row or column in the samples' direction: a sample, or perhaps the genes' lengths.
A *field* is one in the genes' direction: a gene, or perhaps the samples' labels.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.formats import open_table
from roughmaw.io.expression.number_grid import NumberGrid, measured_grid, read_number_grid
from roughmaw.io.expression.row_names import gene_name_columns, sample_id_columns
from roughmaw.io.expression.sources import Measurements, TextTable
from roughmaw.io.expression.vocabulary import is_clinical
from roughmaw.io.files import PathLike
from roughmaw.io.grid import fold
from roughmaw.io.identifiers import is_identifier
from roughmaw.wording import listing


@dataclass(frozen=True)
class Layout:
    grid: NumberGrid
    genes_in_rows: bool
    name_columns: list[int]  # those that could name the rows; the first does
    declared: dict[str, list[str]] | None  # what the format says of each record, beside the table

    @property
    def numbers(self) -> np.ndarray:
        """Records × fields."""
        return self.grid.numbers.T if self.genes_in_rows else self.grid.numbers

    @property
    def text_records(self) -> np.ndarray:
        return self.grid.text_masks[self.genes_in_rows]

    @property
    def text_fields(self) -> np.ndarray:
        return self.grid.text_masks[not self.genes_in_rows]

    @cached_property
    def row_names(self) -> list[str]:
        if self.name_columns:
            return self.grid.column(self.name_columns[0])
        return [f"row {number}" for number in range(1, len(self.grid.lines) + 1)]

    @property
    def records(self) -> list[str]:
        return self.grid.header if self.genes_in_rows else self.row_names

    @property
    def fields(self) -> list[str]:
        return self.row_names if self.genes_in_rows else self.grid.header

    @cached_property
    def genes(self) -> list[str]:
        """Each field's name as a gene. A repeat is numbered: TP53, TP53 (2). Ids have none."""
        names = [name or "unnamed" for name in self.fields]
        for field in self.id_fields:
            names[field] = ""
        taken, uses = set(names), Counter[str]()
        for field, name in enumerate(names):
            uses[name] += 1
            if name and uses[name] > 1:
                while f"{name} ({uses[name]})" in taken:
                    uses[name] += 1
                names[field] = f"{name} ({uses[name]})"
        return names

    @property
    def id_fields(self) -> list[int]:
        return [] if self.genes_in_rows else self.name_columns

    @property
    def id_records(self) -> list[int]:
        """The column that names the genes, and the first if it only numbers them."""
        columns = self.name_columns if self.genes_in_rows else []
        if self.declared is not None:  # the format says which they are
            return columns
        return [column for column in columns if column in (columns[0], 0)]

    def sample_names(self, records: Iterable[int]) -> list[str]:
        """As they were typed. A sample with no id is called by its place."""
        kind = "column" if self.genes_in_rows else "row"
        return [self.records[record] or f"{kind} {record + 1}" for record in records]

    def cells_of(self, fields: list[int]) -> list[list[str]]:
        """For each of these fields, every record's cell as it was typed."""
        if self.genes_in_rows:
            self.grid.fetch_text(rows=fields)
            return list(map(self.grid.row, fields))
        self.grid.fetch_text(columns=fields)
        return list(map(self.grid.column, fields))

    def fields_named(self, key: str) -> list[int]:
        """Those spelt exactly so or, failing that, so in any case."""
        exact = [field for field, name in enumerate(self.fields) if name == key]
        return exact or [field for field, name in enumerate(self._folded) if name == fold(key)]

    def values(self, records: np.ndarray, fields: np.ndarray) -> np.ndarray:
        if self.genes_in_rows:
            return self.grid.block(fields, records, self.row_names).T
        return self.grid.block(records, fields, self.row_names)

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(fold, self.fields))


def read_layouts(
    path: PathLike, keys: Iterable[str] = (), not_ids: Collection[str] = ()
) -> list[Layout]:
    """The readings that a table's format allows. The text of the fields in `keys` is held."""
    source, asked = open_table(path), set(map(fold, keys))
    if isinstance(source, Measurements):
        blanks = [""] * len(source.gene_names)
        about = {key: blanks + cells for key, cells in source.about_samples.items()}
        return [Layout(measured_grid(path, source), True, list(range(len(blanks))), about)]
    grid = read_number_grid(
        path,
        source.header,
        source.rows,
        read_again=lambda: cast(TextTable, open_table(path)).rows,
        needs_text=lambda name: (
            bool(name) and (fold(name) in asked or is_identifier(name) or is_clinical(name))
        ),
    )
    if grid.text_masks[1].all():
        raise InputError(f"{path}: no column holds numbers; it begins {listing(grid.header, 4)}")
    _refuse_second_header(grid)
    if source.genes_in_rows:
        return [Layout(grid, True, [0, 1] if source.has_symbols else [0], source.about_samples)]
    layouts = [Layout(grid, False, sample_id_columns(grid, set(map(fold, not_ids))), None)]
    if source.genes_in_rows is None:
        layouts.append(Layout(grid, True, gene_name_columns(grid), None))
    return layouts


def repeats(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _refuse_second_header(grid: NumberGrid) -> None:
    """Tables pasted under each other can be read as one only if their columns agree."""
    rows = np.flatnonzero(grid.text_masks[0]).tolist()
    grid.fetch_text(rows=rows)
    names = set(grid.header) - {""}
    for row in rows:
        cells = grid.row(row)
        if cells[1:] != grid.header[1:] and len(names & {*cells}) > len(grid.header) / 2:
            raise InputError(
                f"{grid.path}, line {grid.lines[row]}: a second header, with other columns or in "
                "another order; join the tables by their names"
            )
