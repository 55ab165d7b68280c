"""A table and its labels, to learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError, logger
from roughmaw.io.expression.classes import class_names, usable_samples
from roughmaw.io.expression.features import choose_features
from roughmaw.io.expression.groups import columns_named, default_groups, given_groups
from roughmaw.io.expression.join import Joined, join_file, join_key, known_keys
from roughmaw.io.expression.layout import read_layouts
from roughmaw.io.expression.samples import find_samples, note_passed_over
from roughmaw.io.expression.symbols import gene_symbols
from roughmaw.io.files import PathLike
from roughmaw.io.grid import fold
from roughmaw.io.label_argument import split_labels
from roughmaw.io.sheets.cells import is_missing, unify
from roughmaw.wording import listing


class LabelledTable(NamedTuple):
    values: np.ndarray  # samples × genes, with NaN for a missing value
    labels: np.ndarray
    genes: list[str]
    samples: list[str]
    groups: np.ndarray | None = None
    annotations: dict[str, list[str]] = {}  # noqa: RUF012  # all else known about the samples
    grouped_by: str | None = None  # the name of the column behind `groups`
    symbols: dict[str, str] = {}  # noqa: RUF012  # by gene, for those that the table gives one
    decisions: tuple[Decision, ...] = ()


def read_labelled_table(
    table: PathLike,
    labels: PathLike,
    classes: Sequence[str] | str | None = None,
    groups: str | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> LabelledTable:
    """Read a table with genes in rows or in columns, and keep the samples that have a class.

    `labels` is a column, row or GEO characteristic of the table, a file, or `FILE:COLUMN`.
    `classes` keeps only those classes; in one string they are separated by commas. `groups`
    names a column of the table or of the label file; by default the samples of one patient are
    a group, and "none" makes no groups. `keep` and `drop` name columns, or rows, to take for
    features or to leave out.
    """
    keep, drop = (
        [names] if isinstance(names, str) else list(map(str, names)) for names in (keep, drop)
    )
    file, key = split_labels(labels)
    own_key = [] if file else [str(key)]
    group_keys = columns_named(groups)
    layouts = read_layouts(
        table, [*own_key, *(group_keys or [""]), *drop], not_ids=[*own_key, *keep]
    )
    joined = join_file(layouts, file, key, groups) if file else join_key(layouts, str(key))
    layout = joined.layout

    records, asked = _sample_records(joined), class_names(classes)
    names = unify([joined.labels[record] for record in records], "class", asked)
    source = f"{table}, labels {str(labels)!r}"
    kept = usable_samples(layout.sample_names(records), names, asked, source)
    records, classes_of = records[kept], np.array(names)[kept]
    samples = layout.sample_names(records)

    used = joined.label_fields + [
        field for name in group_keys for field in layout.fields_named(name)
    ]
    is_feature, why_features = choose_features(layout, records, used, keep, drop)
    values = layout.values(records, np.flatnonzero(is_feature))
    _check_values(values, samples, table)
    _note_what_was_read(values, layout.genes_in_rows)
    genes = [layout.genes[field] for field in np.flatnonzero(is_feature)]

    annotations = _annotations(joined, records, is_feature)
    if not groups:
        grouped = default_groups(samples, classes_of, annotations)
    elif named := given_groups(groups, samples, annotations, table):
        grouped = named
    else:
        raise InputError(f"{table}: nothing is named {groups!r}{known_keys([layout])}")
    annotations = {name: cells for name, cells in annotations.items() if cells != samples}
    known = gene_symbols(layout)
    symbols = {gene: known[gene] for gene in genes if gene in known}
    return LabelledTable(
        values,
        classes_of,
        genes,
        samples,
        grouped.names,
        annotations,
        grouped.source,
        symbols,
        (_labels_decision(labels, joined), grouped.decision, *why_features),
    )


def _labels_decision(labels: PathLike, joined: Joined) -> Decision:
    if joined.chosen_column is None:
        return given("labels", labels)
    reason = "It is the sheet's only column that is named like labels, or else that holds classes."
    return inferred("labels", f"{labels}:{joined.chosen_column}", reason)


def _sample_records(joined: Joined) -> np.ndarray:
    """A record that has a class is a sample, whatever it looks like."""
    layout = joined.layout
    is_sample = find_samples(layout)
    labels = list(map(fold, joined.labels))
    classes = {labels[r] for r in np.flatnonzero(is_sample) if not is_missing(labels[r])}
    is_sample |= [label in classes for label in labels]
    is_sample[layout.id_records] = False
    note_passed_over(layout, is_sample)
    return np.flatnonzero(is_sample)


def _annotations(
    joined: Joined, records: np.ndarray, is_feature: np.ndarray
) -> dict[str, list[str]]:
    """Of two with one name, the label file's is kept, and the table's fills its gaps."""
    layout = joined.layout
    fields = [
        field
        for field in np.flatnonzero(~is_feature).tolist()
        if layout.fields[field] and field not in joined.label_fields
    ]
    own = zip([layout.fields[field] for field in fields], layout.cells_of(fields), strict=True)
    annotations: dict[str, list[str]] = {}
    for name, cells in (*joined.about.items(), *own):
        earlier = annotations.get(name, [""] * len(records))
        annotations[name] = [cell or cells[r] for cell, r in zip(earlier, records, strict=True)]
    return {name: cells for name, cells in annotations.items() if name}


def _check_values(values: np.ndarray, samples: list[str], table: PathLike) -> None:
    if not values.size or not (np.fmin.reduce(values) < np.fmax.reduce(values)).any():
        raise InputError(f"{table}: no gene varies between the labelled samples")
    if empty := [samples[sample] for sample in np.flatnonzero(np.isnan(values).all(axis=1))]:
        raise InputError(f"{table}: these samples have a label but no values: {listing(empty)}")


def _note_what_was_read(values: np.ndarray, genes_in_rows: bool) -> None:
    way = "rows" if genes_in_rows else "columns"
    logger.info(
        "Read %s samples and %s genes, with genes in %s", *map("{:,}".format, values.shape), way
    )
    if missing := int(np.isnan(values).sum()):
        logger.info(
            "Missing values: %s (%.2g%%); each takes its gene's middle value in the training fold",
            f"{missing:,}",
            100 * missing / values.size,
        )
