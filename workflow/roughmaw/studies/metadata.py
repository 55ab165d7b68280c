"""What is known about a study's samples, and which of it is compared."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.classes import is_missing, unify
from roughmaw.io.expression.vocabulary import PERSON, is_identifier
from roughmaw.io.files import PathLike
from roughmaw.io.grid import fold
from roughmaw.studies.metadata_sheet import Sheet, read_sheet
from roughmaw.wording import listing

MOST_CLASSES = 50
_MOST_CODES = 5  # so few numbers may well be codes, and as classes they are right either way
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_OF_INTEREST = re.compile(
    r".*(treatment|condition|group|class|diagnosis|disease|status|genotype|diet|phenotype).*"
)
_BATCH = re.compile(r"(.*[ _.-])?(run|batch|plate|kit)([ _.-].*)?")
_TECHNICAL = re.compile(
    rf"{_BATCH.pattern}|well|lane|direction|.*(barcode|primer|index|file|path|fastq|reads).*"
)


class Metadata(NamedTuple):
    """Each list has an entry for each sample of the study, and "" where nothing is known."""

    columns: dict[str, list[str]]
    compare: str | None
    labels: list[str]  # a class, or a number as Python reads it; "" is not compared
    is_numeric: bool
    groups: str | None
    subjects: list[str]
    notes: list[str]  # sentences for the report


def read_metadata(
    path: PathLike | None, samples: list[str], compare: str | None, groups: str | None
) -> Metadata:
    """Read a sheet with a row for each sample, and settle what to compare.

    `groups` names the column of subjects, whose samples are not independent. For either column
    that is not named, the sheet's likeliest is taken, and a note says so.
    """
    unknown = [""] * len(samples)
    if path is None:
        if compare or groups:
            raise InputError(f"the column {compare or groups!r} needs a sheet; give the metadata")
        return Metadata({}, None, unknown, False, None, unknown, [])
    sheet = read_sheet(Path(path), samples, lone_name=compare)
    notes = list(sheet.notes)
    groups = groups and _column(sheet, groups)
    compare = _column(sheet, compare) if compare else _likeliest(sheet, groups, notes)
    if compare and compare == groups:
        raise InputError(f"{path}: {compare!r} cannot be both what is compared and the subjects")
    labels, is_numeric = _labels(sheet, compare, samples, notes) if compare else (unknown, False)
    if compare and not groups:
        groups = _repeated_subjects(sheet, compare, notes)
    subjects = unify(sheet.columns[groups], "subject") if groups else unknown
    rows = zip(samples, labels, subjects, strict=True)
    if groups and (lacking := [name for name, label, subject in rows if label and not subject]):
        notes.append(f"Samples with no {groups}, each taken as independent: {listing(lacking)}.")
    if compare and not is_numeric:
        notes += _confounded(sheet, compare, labels)
    for note in notes:
        logger.info("%s", note)
    return Metadata(sheet.columns, compare, labels, is_numeric, groups or None, subjects, notes)


def _column(sheet: Sheet, name: str) -> str:
    found = [name] if name in sheet.columns else [c for c in sheet.columns if fold(c) == fold(name)]
    if len(found) != 1:
        raise InputError(
            f"{sheet.path}: no column {name!r}; beside the samples' names it has "
            f"{listing(sheet.columns, 30) or 'none'}"
        )
    if conflict := sheet.conflicts.get(found[0]):
        raise InputError(f"{sheet.path}: {conflict}")
    return found[0]


def _likeliest(sheet: Sheet, groups: str | None, notes: list[str]) -> str | None:
    """Of the columns that could be compared: one named as such, or else the first of classes."""
    usable = [
        name
        for name, cells in sheet.columns.items()
        if name != groups and name not in sheet.conflicts
        if not is_identifier(name) and not _TECHNICAL.fullmatch(fold(name))
        if _has_classes(known := _known(cells)) or _is_trend(known, "")
    ]
    if not usable:
        notes.append("No column of the metadata sorts the samples into classes to compare.")
        return None
    best, *others = sorted(
        usable,
        key=lambda c: (
            not _OF_INTEREST.fullmatch(fold(c)),
            _is_trend(_known(sheet.columns[c]), ""),
        ),
    )
    choice = f" --compare chooses another: {listing(others)}." if others else ""
    notes.append(f"No column was named to compare, so {best!r} was taken.{choice}")
    return best


def _repeated_subjects(sheet: Sheet, compare: str, notes: list[str]) -> str | None:
    for name, cells in sheet.columns.items():
        known = _known(cells)
        is_subject = PERSON.fullmatch(name) and name != compare and name not in sheet.conflicts
        if is_subject and 2 < len(set(known)) < len(known):  # two values are a yes and a no
            notes.append(
                f"Samples with the same {name!r} were not taken as independent; --groups chooses "
                "another column."
            )
            return name
    return None


def _labels(
    sheet: Sheet, compare: str, samples: list[str], notes: list[str]
) -> tuple[list[str], bool]:
    cells = sheet.columns[compare]
    known, declared = _known(cells), sheet.types.get(compare, "")
    if not known:
        raise InputError(f"{sheet.path}: {compare!r} is empty for every sample")
    if is_numeric := _is_trend(known, declared):
        if all(_THOUSANDS.fullmatch(cell) for cell in known if "," in cell) and "," in "".join(
            known
        ):
            raise InputError(
                f"{sheet.path}: the commas in {compare!r} may mark thousands or decimals, as in "
                f"{next(cell for cell in known if ',' in cell)}; write its numbers without them"
            )
        labels = ["" if is_missing(cell) else fold(cell).replace(",", ".") for cell in cells]
        notes.append(f"{compare!r} holds numbers, so the tests are of a trend along it.")
    else:
        labels = unify(cells, "class")
        _check_classes(sheet, compare, list(filter(None, labels)))
    rows = zip(samples, labels, sheet.has_row, strict=True)
    if unlabelled := [name for name, label, has_row in rows if has_row and not label]:
        notes.append(
            f"Samples with no {compare}, which are not compared: {listing(unlabelled, 20)}."
        )
    return labels, is_numeric


def _confounded(sheet: Sheet, compare: str, labels: list[str]) -> list[str]:
    """A warning for each batch column whose batches never mix the classes."""
    notes = []
    for name, cells in sheet.columns.items():
        if name == compare or not _BATCH.fullmatch(fold(name)):
            continue
        pairs = [(cell, label) for cell, label in zip(cells, labels, strict=True) if cell and label]
        batches, classes = ({pair[side] for pair in pairs} for side in (0, 1))
        if 1 < len(classes) <= len(batches) == len(set(pairs)) < len(pairs):
            notes.append(
                f"No {name!r} holds two classes of {compare!r}, so a difference between the "
                "classes cannot be told from a batch effect."
            )
    return notes


def _check_classes(sheet: Sheet, compare: str, labels: list[str]) -> None:
    classes = list(dict.fromkeys(labels))
    words = [name for name in classes if not _NUMBER.fullmatch(name)]
    are_mostly_numbers = len(classes) > max(2 * len(words), 3)
    if words and are_mostly_numbers and not _has_classes(labels):
        raise InputError(
            f"{sheet.path}: {compare!r} holds numbers, but also {listing(words)}; make those "
            "numbers, or leave them empty"
        )
    if len(classes) > MOST_CLASSES or len(classes) == len(labels) > _MOST_CODES:
        raise InputError(
            f"{sheet.path}: {compare!r} has {len(classes):,} values for {len(labels):,} samples, "
            f"such as {listing(classes, 3)}; compare up to {MOST_CLASSES} classes, or numbers"
        )


def _known(cells: list[str]) -> list[str]:
    return [fold(cell) for cell in cells if not is_missing(cell)]


def _has_classes(known: list[str]) -> bool:
    sizes = Counter(known).values()
    shared = [size for size in sizes if size > 1]
    return len(shared) > 1 and len(sizes) <= MOST_CLASSES and 2 * sum(shared) > len(known)


def _is_trend(known: list[str], declared: str) -> bool:
    sizes = Counter(known)
    if declared == "categorical" or len(sizes) < 3 or not all(map(_NUMBER.fullmatch, sizes)):
        return False
    return declared == "numeric" or len(sizes) > _MOST_CODES or not _has_classes(known)
