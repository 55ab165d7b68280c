"""What is known about a study's samples, and which of it is compared."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roughmaw.decisions import NONE, Decision, given, inferred
from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike
from roughmaw.io.grid import fold
from roughmaw.io.sheets.cells import is_missing, known_values, unify
from roughmaw.io.sheets.roles import Role, holds_classes, with_role
from roughmaw.io.sheets.sheet import SampleSheet, find_name, read_sample_sheet
from roughmaw.validation.confounders import confounders
from roughmaw.wording import listing

MOST_CLASSES = 50
_MOST_CODES = 5  # so few numbers may well be codes, and as classes they are right either way
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class Metadata(NamedTuple):
    """Each list of cells has one for each sample of the study, and "" where nothing is known."""

    columns: dict[str, list[str]]
    compare: str | None
    labels: list[str]  # a class, or a number as Python reads it; "" is not compared
    is_numeric: bool
    groups: str | None
    subjects: list[str]
    notes: list[str]  # sentences for the report
    id_heading: str = ""
    decisions: tuple[Decision, ...] = ()


def read_metadata(
    path: PathLike | None, samples: list[str], compare: str | None, groups: str | None
) -> Metadata:
    """Read a sheet with a row for each sample, and settle what to compare.

    `groups` names the column of subjects, whose samples are not independent. For either column
    that is not named, the sheet's likeliest is taken. "none" takes none.
    """
    unknown = [""] * len(samples)
    if path is None:
        if named := [name for name in (compare, groups) if name and name.lower() != NONE]:
            raise InputError(f"the column {named[0]!r} needs a sheet; give the metadata")
        return Metadata({}, None, unknown, False, None, unknown, [])
    sheet = read_sample_sheet(Path(path), samples, lone_name=None if compare == NONE else compare)
    notes = _unmatched(sheet, samples)
    given_groups = _named(sheet, groups) if groups else None
    compared, why_compared = _compared_column(sheet, compare, given_groups, notes)
    if compared and compared == given_groups:
        raise InputError(f"{path}: {compared!r} cannot be both what is compared and the subjects")
    labels, is_numeric = _labels(sheet, compared, samples, notes) if compared else (unknown, False)
    grouped_by, why_grouped = (
        (given_groups, given("groups", given_groups))
        if groups
        else _subject_column(sheet, compared, notes)
    )
    subjects = unify(sheet.columns[grouped_by], "subject") if grouped_by else unknown
    rows = zip(samples, labels, subjects, strict=True)
    lacking = [name for name, label, subject in rows if label and not subject]
    if grouped_by and lacking:
        notes.append(
            f"Samples with no {grouped_by}, each taken as independent: {listing(lacking)}."
        )
    if compared and not is_numeric:
        notes += _batch_effects(sheet, compared, labels)
    for note in notes:
        logger.info("%s", note)
    return Metadata(
        sheet.columns,
        compared,
        labels,
        is_numeric,
        grouped_by,
        subjects,
        notes,
        sheet.id_heading,
        (why_compared, why_grouped),
    )


def _unmatched(sheet: SampleSheet, samples: list[str]) -> list[str]:
    bare = [sample for sample, own in zip(samples, sheet.ids, strict=True) if not own]
    kinds = {
        "Samples without metadata, which are in the tables but not compared": bare,
        "Samples in the metadata that have no reads": sheet.spare_ids,
    }
    return [f"{kind}: {listing(names, 20)}." for kind, names in kinds.items() if names]


def _named(sheet: SampleSheet, name: str) -> str | None:
    is_off = name.lower() == NONE and not find_name(name, sheet.columns)
    return None if is_off else sheet.column_named(name)


def _compared_column(
    sheet: SampleSheet, asked: str | None, groups: str | None, notes: list[str]
) -> tuple[str | None, Decision]:
    """By default, one that is named as what is compared, or else the first that holds classes."""
    if asked:
        return (column := _named(sheet, asked)), given("compare", column)
    named = with_role(sheet.columns, Role.CLASS)
    usable = [
        name
        for name in with_role(sheet.columns, Role.CLASS, Role.COVARIATE, Role.CONTROL)
        if name != groups and name not in sheet.conflicts
        if _has_few_classes(sheet.columns[name]) or _is_trend(sheet.columns[name])
    ]
    if not usable:
        notes.append("No column of the metadata sorts the samples into classes to compare.")
        return None, inferred("compare", None, notes[-1])
    best, *others = sorted(usable, key=lambda c: (c not in named, _is_trend(sheet.columns[c])))
    choice = f" --compare chooses another: {listing(others)}." if others else ""
    notes.append(f"No column was named to compare, so {best!r} was taken.{choice}")
    why = "Its name says so" if best in named else "It is the first column that can be compared"
    return best, inferred("compare", best, f"{why}.{choice}")


def _subject_column(
    sheet: SampleSheet, compare: str | None, notes: list[str]
) -> tuple[str | None, Decision]:
    for name in with_role(sheet.columns, Role.SUBJECT) if compare else ():
        known = known_values(sheet.columns[name])
        if name != compare and name not in sheet.conflicts and 1 < len(set(known)) < len(known):
            notes.append(
                f"Samples with the same {name!r} were not taken as independent; --groups chooses "
                "another column."
            )
            reason = (
                f"Its name says so, and {len(known):,} samples share {len(set(known)):,} values."
            )
            return name, inferred("groups", name, reason)
    reason = "No column that is named like 'patient' or 'mouse' has a value twice."
    return None, inferred("groups", None, reason if compare else "Nothing is compared.")


def _batch_effects(sheet: SampleSheet, compare: str, labels: list[str]) -> list[str]:
    labelled = np.flatnonzero(labels)
    classes, codes = np.unique(np.array(labels)[labelled], return_inverse=True)
    runs = {
        name: [sheet.columns[name][sample] for sample in labelled]
        for name in with_role(sheet.columns, Role.RUN)
        if name != compare and len(classes) > 1
    }
    return [
        f"A sample's {name!r} all but gives its {compare!r}, so a difference between the classes "
        "cannot be told from a batch effect."
        for name in confounders(runs, codes, None)
    ]


def _labels(
    sheet: SampleSheet, compare: str, samples: list[str], notes: list[str]
) -> tuple[list[str], bool]:
    cells = sheet.columns[compare]
    if not (known := known_values(cells)):
        raise InputError(f"{sheet.path}: {compare!r} is empty for every sample")
    if is_numeric := _is_trend(cells, sheet.types.get(compare, "")):
        with_commas = [cell for cell in known if "," in cell]
        if with_commas and all(map(_THOUSANDS.fullmatch, with_commas)):
            raise InputError(
                f"{sheet.path}: the commas in {compare!r} may mark thousands or decimals, as in "
                f"{with_commas[0]}; write its numbers without them"
            )
        labels = ["" if is_missing(cell) else fold(cell).replace(",", ".") for cell in cells]
        notes.append(f"{compare!r} holds numbers, so the tests are of a trend along it.")
    else:
        labels = unify(cells, "class")
        _check_classes(sheet, compare, list(filter(None, labels)))
    rows = zip(samples, labels, sheet.ids, strict=True)
    if unlabelled := [name for name, label, own_id in rows if own_id and not label]:
        notes.append(
            f"Samples with no {compare}, which are not compared: {listing(unlabelled, 20)}."
        )
    return labels, is_numeric


def _check_classes(sheet: SampleSheet, compare: str, labels: list[str]) -> None:
    classes = list(dict.fromkeys(labels))
    words = [name for name in classes if not _NUMBER.fullmatch(name)]
    are_mostly_numbers = len(classes) > max(2 * len(words), 3)
    if words and are_mostly_numbers and not _has_few_classes(labels):
        raise InputError(
            f"{sheet.path}: {compare!r} holds numbers, but also {listing(words)}; make those "
            "numbers, or leave them empty"
        )
    if len(classes) > MOST_CLASSES or len(classes) == len(labels) > _MOST_CODES:
        raise InputError(
            f"{sheet.path}: {compare!r} has {len(classes):,} values for {len(labels):,} samples, "
            f"such as {listing(classes, 3)}; compare up to {MOST_CLASSES} classes, or numbers"
        )


def _has_few_classes(cells: list[str]) -> bool:
    return holds_classes(cells) and len(set(known_values(cells))) <= MOST_CLASSES


def _is_trend(cells: list[str], declared: str = "") -> bool:
    values = set(known_values(cells))
    if declared == "categorical" or len(values) < 3 or not all(map(_NUMBER.fullmatch, values)):
        return False
    return declared == "numeric" or len(values) > _MOST_CODES or not holds_classes(cells)
