"""Users' expression tables: labelled ones to learn from, and new samples to predict."""

import csv
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression_join import join_file, join_key, known_keys
from roughmaw.io.expression_labels import unify
from roughmaw.io.expression_layout import Layout, read_layouts, repeats
from roughmaw.io.files import PathLike
from roughmaw.io.grid import fold, listing
from roughmaw.io.panel_files import split_labels

MOST_SAMPLES = 10_000
MOST_CLASSES = 100


class LabelledTable(NamedTuple):
    values: np.ndarray  # samples × genes, with NaN for a missing value
    labels: np.ndarray
    genes: list[str]
    samples: list[str]
    groups: np.ndarray | None = None
    annotations: dict[str, list[str]] = {}  # noqa: RUF012  # all else known about the samples
    grouped_by: str | None = None  # the name of the column behind `groups`


class NewSamples(NamedTuple):
    values: np.ndarray  # samples × the genes asked for, with NaN for those that are absent
    samples: list[str]
    found: np.ndarray  # which of those genes the table has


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
    names a column of the table or of the label file. `keep` and `drop` name the features to take
    or to leave out.
    """
    file, key = split_labels(labels)
    keys = [None if file else key, groups]
    layouts = read_layouts(table, [name for name in keys if name])
    joined = join_file(layouts, file, key, groups) if file else join_key(layouts, str(key))
    layout, names = joined.layout, unify(joined.labels, "class")
    kept = _usable_samples(names, classes, f"{table}, labels {str(labels)!r}")
    samples = [layout.samples[sample] for sample in kept]

    group_of = None
    if groups:
        cells = joined.groups or layout.about(groups)
        if cells is None:
            raise InputError(f"{table}: nothing is named {groups!r}{known_keys([layout])}")
        group_of = np.array(unify([cells[sample] for sample in kept], "group"))
        if ungrouped := [samples[sample] for sample in np.flatnonzero(group_of == "")]:
            raise InputError(f"{table}: {groups!r} is missing for samples {listing(ungrouped)}")
    elif repeated := repeats(samples):
        logger.warning(
            "Samples share the ids %s. If they are replicates, name a group column, or the "
            "accuracy will be too high",
            listing(repeated),
        )

    if unknown := [name for name in (*keep, *drop) if name not in layout.genes]:
        raise InputError(f"{table}: no feature is named {listing(unknown)}")
    features = np.flatnonzero([gene not in drop for gene in layout.genes])
    values = layout.values(kept, features)
    _check_values(values, samples, table)
    _note_what_was_read(layout, values, keys)
    annotations = {
        name: [known[sample] for sample in kept]
        for name, cells in layout.about_samples.items()
        if cells and (file or fold(name) != fold(str(key))) and (known := layout.about(name))
    }
    genes = [layout.genes[feature] for feature in features]
    return LabelledTable(
        values, np.array(names)[kept], genes, samples, group_of, annotations, groups
    )


def read_new_samples(table: PathLike, genes: Sequence[str]) -> NewSamples:
    """The values of `genes`, matched by name. They also settle which way round the table is."""
    readings = [(layout, _places(genes, layout.genes)) for layout in read_layouts(table, [])]
    readings.sort(key=lambda reading: np.count_nonzero(reading[1] < 0))
    (layout, places), *others = readings
    found = places >= 0
    if not found.any():
        raise InputError(f"{table}: it has none of the model's genes, such as {listing(genes[:3])}")
    if others and np.sum(others[0][1] >= 0) == found.sum():
        raise InputError(
            f"{table}: the model's genes name both rows and columns; give the samples other ids"
        )
    if not layout.samples:
        raise InputError(f"{table}: there are no samples")
    values = layout.values(np.arange(len(layout.samples)), places[found])
    matched = np.full((len(values), len(genes)), np.nan, np.float32)
    matched[:, found] = values
    return NewSamples(matched, layout.samples, found)


def _places(wanted: Sequence[str], names: list[str]) -> np.ndarray:
    """Where each name is, or −1. Case is ignored where that leaves only one gene."""
    exact = {name: place for place, name in enumerate(names)}
    folded: dict[str, int] = {}
    for name in exact.keys() - set(wanted):
        folded[fold(name)] = -1 if fold(name) in folded else exact[name]
    return np.array([exact.get(name, folded.get(fold(name), -1)) for name in wanted], int)


def _usable_samples(
    labels: list[str], classes: Sequence[str] | str | None, source: str
) -> np.ndarray:
    sizes = Counter(labels)
    if unlabelled := sizes.pop("", 0):
        logger.info("Samples left out for having no label: %d", unlabelled)
    if classes:
        by_key = {fold(name): name for name in sizes}
        asked = [classes] if isinstance(classes, str) else list(map(str, classes))
        if len(asked) == 1:
            asked = next(csv.reader(asked, skipinitialspace=True))
        if unknown := [name for name in asked if fold(name) not in by_key]:
            raise InputError(f"{source}: no class {listing(unknown)}; there are {listing(sizes)}")
        chosen = Counter({(name := by_key[fold(key)]): sizes[name] for key in asked})
        if others := sizes.total() - chosen.total():
            logger.info("Samples left out for being in other classes: %d", others)
        sizes = chosen
    strays = [name for name, size in sizes.items() if size == 1]
    if len(strays) > max(sizes.total() / 2, 1):
        raise InputError(
            f"{source}: most labels occur once, so they are no classes: {listing(strays)}"
        )
    if strays:
        logger.warning("Classes left out for having only one sample: %s", listing(strays))
    usable = sorted(sizes.keys() - strays)
    if len(usable) < 2:
        raise InputError(
            f"{source}: a panel needs two classes of at least two samples, but there is "
            + (f"only {listing(usable)}" if usable else "none")
        )
    kept = np.flatnonzero([sizes[label] > 1 for label in labels])
    if len(usable) > MOST_CLASSES or len(kept) > MOST_SAMPLES:
        raise InputError(
            f"{source}: {len(kept):,} samples in {len(usable):,} classes are over the limit of "
            f"{MOST_SAMPLES:,} samples in {MOST_CLASSES} classes"
        )
    return kept


def _check_values(values: np.ndarray, samples: list[str], table: PathLike) -> None:
    if not values.size or not (np.fmin.reduce(values) < np.fmax.reduce(values)).any():
        raise InputError(f"{table}: no gene varies between the labelled samples")
    if empty := [samples[sample] for sample in np.flatnonzero(np.isnan(values).all(axis=1))]:
        raise InputError(f"{table}: these samples have a label but no values: {listing(empty)}")


def _note_what_was_read(layout: Layout, values: np.ndarray, keys: list[str | None]) -> None:
    way = "rows" if layout.genes_in_rows else "columns"
    logger.info(
        "Read %s samples and %s genes, with genes in %s", *map("{:,}".format, values.shape), way
    )
    used = {fold(key) for key in keys if key}
    if ignored := [name for name in layout.ignored() if name and fold(name) not in used]:
        logger.info("Not taken for expression values: %s", listing(ignored))
    if missing := int(np.isnan(values).sum()):
        logger.info(
            "Missing values: %s (%.2g%%); each takes its gene's middle value in the training fold",
            f"{missing:,}",
            100 * missing / values.size,
        )
    layout.note_odd_names()
