"""Finding each record's label, which also settles which way round a table is."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.layout import Layout
from roughmaw.io.expression.samples import find_samples
from roughmaw.io.expression.sheet_fit import best_fit, check_unmatched, either_way
from roughmaw.io.grid import fold
from roughmaw.io.identifiers import is_identifier
from roughmaw.io.sheets.cells import are_mostly_distinct
from roughmaw.io.sheets.roles import holds_classes
from roughmaw.io.sheets.rows import SheetRows, read_sheet_rows
from roughmaw.io.sheets.sheet import SampleSheet, find_name
from roughmaw.wording import listing

_LABEL_HEADINGS = {"label", "labels", "class", "classes", "condition", "phenotype", "diagnosis"}


class Joined(NamedTuple):
    layout: Layout
    labels: list[str]  # for each record; "" if it has none
    about: dict[str, list[str]]  # what else the format or the label file says of each record
    label_fields: list[int]  # those that hold the labels, and so are no features
    chosen_column: str | None = None  # of a sheet that has several, if the user named none


def join_key(layouts: list[Layout], key: str) -> Joined:
    """Labels from the table's own column, row or characteristic."""
    found = [joined for layout in layouts if (joined := _own_labels(layout, key))]
    path = layouts[0].grid.path
    if not found:
        raise InputError(
            f"{path}: no column, row or characteristic is named {key!r}, and no such file exists"
            + known_keys(layouts)
        )
    if len(found) > 1:  # as when the key is the corner cell; labels repeat, and names do not
        found = [joined for joined in found if not are_mostly_distinct(joined.labels)]
    if len(found) != 1:
        raise InputError(
            f"{path}: {key!r} heads both a row and a column, so it is unclear whether genes are "
            "in rows or in columns; give the labels a row or column of their own"
        )
    return found[0]


def join_file(layouts: list[Layout], path: Path, name: str | None, groups: str | None) -> Joined:
    """Labels from a sheet: by sample id, and by position only if it has no ids.

    `name` is what followed the colon in `FILE:COLUMN`.
    """
    records = {record for layout in layouts for record in layout.records if record}
    rows = read_sheet_rows(path, records.__contains__, cls_reading=name)
    if rows.width == 1:
        return _by_position(layouts, rows)
    fit = best_fit(layouts, rows)
    sheet = SampleSheet.of(rows, fit.match, lone_name=name)
    column = sheet.column_named(name or _label_column(sheet, groups))
    check_unmatched(fit, sheet)
    about = {sheet.id_heading: sheet.ids, **sheet.columns} if sheet.has_header else {}
    about.pop(column, None)
    return Joined(
        fit.layout,
        sheet.columns[column],
        (fit.layout.declared or {}) | about,
        _copies_of(fit.layout, column) if sheet.has_header else [],
        column if name is None and len(sheet.columns) > 1 else None,
    )


def find_key(about: dict[str, list[str]], key: str) -> str | None:
    """GEO's first channel is the default, and the second serves if the first lacks the key."""
    names = {fold(name): name for name in reversed(about)}
    spellings = (fold(key), fold(key).removesuffix(":ch1"), f"{fold(key)}:ch2")
    return key if key in about else next((names[s] for s in spellings if s in names), None)


def known_keys(layouts: list[Layout]) -> str:
    """The end of a message: what could have been named, with the likeliest first."""
    about: dict[str, list[str]] = {}
    for layout in layouts:
        fields = np.flatnonzero(layout.text_fields).tolist()
        about |= zip([layout.fields[f] for f in fields], layout.cells_of(fields), strict=True)
        about |= layout.declared or {}
    kinds = {key: len(set(cells[1:])) for key, cells in about.items() if key}
    keys = sorted(kinds, key=lambda key: (kinds[key] == 1, kinds[key]))
    return f"; it has {listing(keys, 12)}" if keys else ""


def _label_column(sheet: SampleSheet, groups: str | None) -> str:
    """The only column that can be meant. A panel for the wrong one would look as good."""
    subjects = find_name(groups or "", sheet.columns)
    columns = {name: cells for name, cells in sheet.columns.items() if name != subjects}
    found = [name for name in columns if fold(name) in _LABEL_HEADINGS] or [
        name
        for name, cells in columns.items()
        if len(columns) == 1 or (holds_classes(cells) and not is_identifier(name))
    ]
    if len(found) != 1:
        raise InputError(
            f"{sheet.path}: say which column holds the labels, as '{sheet.path}:COLUMN'; "
            f"it has {listing(columns, 20)}"
        )
    if len(columns) > 1:
        logger.info("%s: the labels are taken from %r", sheet.path.name, found[0])
    return found[0]


def _own_labels(layout: Layout, key: str) -> Joined | None:
    about = dict(layout.declared or {})
    if name := find_key(about, key):
        if f"{name}:ch2" in about:
            logger.info("The labels are channel 1's; name %r for channel 2's", f"{name}:ch2")
        return Joined(layout, about.pop(name), about, [])
    if len(fields := layout.fields_named(key)) > 1 or len(_copies_of(layout, key)) > 1:
        kind = "rows" if layout.genes_in_rows else "columns"
        raise InputError(f"{layout.grid.path}: several {kind} are named {key!r}")
    if fields:
        return Joined(layout, layout.cells_of(fields)[0], about, fields)
    if layout.genes_in_rows and fold(layout.grid.header[0]) == fold(key):
        return Joined(layout, layout.grid.header, about, [])
    return None


def _copies_of(layout: Layout, label: str) -> list[int]:
    """Fields with the label's name. In capitals it may be a gene, as TP53 is beside its status."""
    named = [field for field, name in enumerate(layout.fields) if fold(name) == fold(label)]
    return [f for f in named if layout.text_fields[f] or not layout.fields[f].isupper()]


def _by_position(layouts: list[Layout], sheet: SheetRows) -> Joined:
    first, listed = sheet.first.cells[0], sheet.column(0)
    # The first line is a label like the others if it recurs, and otherwise a heading.
    labels = [first, *listed] if fold(first) in map(fold, listed) else listed
    readings = [(layout, np.flatnonzero(find_samples(layout))) for layout in layouts]
    fitting = [(layout, samples) for layout, samples in readings if len(samples) == len(labels)]
    if not fitting:
        sizes = " or ".join(f"{len(samples):,}" for _, samples in readings)
        raise InputError(
            f"{sheet.path}: {len(labels):,} labels for the {sizes} samples of "
            f"{layouts[0].grid.path}; add a column of sample ids"
        )
    (layout, samples), *others = fitting
    if others:
        raise either_way(layout, sheet)
    logger.info("%s has no sample ids, so its labels are taken in order", sheet.path.name)
    label_of = dict(zip(samples.tolist(), labels, strict=True))
    cells = [label_of.get(record, "") for record in range(len(layout.records))]
    return Joined(layout, cells, layout.declared or {}, [])
