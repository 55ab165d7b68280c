"""A table of new samples, to predict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError
from roughmaw.io.expression.join import join_file, join_key
from roughmaw.io.expression.layout import Layout, read_layouts
from roughmaw.io.expression.samples import find_samples, note_passed_over
from roughmaw.io.files import PathLike
from roughmaw.io.ids import match_ids
from roughmaw.io.label_argument import split_labels
from roughmaw.io.sheets.cells import unify
from roughmaw.wording import listing


class NewSamples(NamedTuple):
    values: np.ndarray  # samples × the genes asked for, with NaN for those that are absent
    samples: list[str]
    found: np.ndarray  # which of those genes the table has
    labels: list[str] | None = None  # if asked for; "" for a sample that has none


def read_new_samples(
    table: PathLike, genes: Sequence[str], labels: PathLike | None = None
) -> NewSamples:
    """The values of `genes`, matched by name. They also settle which way round the table is.

    `labels` is as in `read_labelled_table`, but no sample is left out for its label.
    """
    file, key = (None, None) if labels is None else split_labels(labels)
    own_key = [] if file or key is None else [key]
    layout, places = _best_reading(read_layouts(table, own_key, [*genes, *own_key]), genes)
    for name in (layout.records[record] for record in layout.id_records):
        if name in genes and name not in layout.genes:
            raise InputError(f"{table}: the gene {name!r} is where a header should name samples")
    is_sample = find_samples(layout)
    if not is_sample.any():
        raise InputError(f"{table}: there are no samples")
    note_passed_over(layout, is_sample)

    records, found = np.flatnonzero(is_sample), places >= 0
    values = layout.values(records, places[found])
    if not found.all():
        present, values = values, np.full((len(records), len(genes)), np.nan, np.float32)
        values[:, found] = present
    new = NewSamples(np.ascontiguousarray(values), layout.sample_names(records), found)
    if labels is None:
        return new
    joined = join_file([layout], file, key, None) if file else join_key([layout], str(key))
    return new._replace(labels=unify([joined.labels[record] for record in records], "class"))


def _best_reading(layouts: list[Layout], genes: Sequence[str]) -> tuple[Layout, np.ndarray]:
    """The layout that has the most of `genes`, and their places in it, or −1."""
    choices, wanted = list(_with_each_name_column(layouts)), set(genes)
    surely_found = max(len(wanted.intersection(layout.genes)) for layout in choices)
    readings = [
        (layout, np.array(match_ids(genes, layout.genes).places, int))
        for layout in choices
        if len(layout.genes) >= surely_found  # trying respellings takes long
    ]
    sizes = [  # found at all, and found as they are spelt
        (np.count_nonzero(places >= 0), len(wanted.intersection(layout.genes)))
        for layout, places in readings
    ]
    best, path = readings[sizes.index(max(sizes))], layouts[0].grid.path
    if not max(sizes)[0]:
        raise InputError(
            f"{path}: it has none of the model's genes, such as {listing(genes[:3])}; its rows and "
            f"columns have names such as {listing(n for way in layouts for n in way.fields[1:3])}"
        )
    for (layout, _), size in zip(readings, sizes, strict=True):
        if size == max(sizes) and layout.genes_in_rows != best[0].genes_in_rows:
            raise InputError(
                f"{path}: the model's genes name both rows and columns; give the samples other ids"
            )
    return best


def _with_each_name_column(layouts: list[Layout]) -> Iterator[Layout]:
    """A table may have both accessions and symbols, and the model either."""
    for layout in layouts:
        yield layout
        if layout.genes_in_rows:
            for column in layout.name_columns[1:]:
                others = [other for other in layout.name_columns if other != column]
                yield replace(layout, name_columns=[column, *others])
