"""Which samples are blanks: controls that should hold no DNA."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError
from roughmaw.io.grid import fold
from roughmaw.io.ids import match_ids
from roughmaw.io.sheets.cells import name_key
from roughmaw.io.sheets.roles import BLANK_WORDS, says_blank
from roughmaw.io.sheets.sheet import find_name
from roughmaw.studies.metadata import Metadata
from roughmaw.wording import counted, listing

Mask = NDArray[np.bool_]
Marks = Sequence[tuple[str, str]]  # columns and values

_BY_NAME = "sample"  # in place of a column
_BLANK_NAME = re.compile(
    rf"(?<![a-z])(extraction|ext|pcr|kit)?({BLANK_WORDS})(?![a-z])", re.IGNORECASE
)
_MAYBE_BLANK = re.compile(r"(?<![a-z])(neg|negative|nc|water|h2o|empty)(?![a-z])", re.IGNORECASE)


def choose_blanks(
    samples: list[str], reads: NDArray[np.int64], metadata: Metadata, setting: Marks | None
) -> tuple[Mask, list[Decision]]:
    """A mask of the samples, and a decision for each value of the setting."""
    if setting is not None:
        decisions = [given("blanks", "=".join(mark)) for mark in setting]
        return named_blanks(setting, samples, metadata), decisions or [given("blanks", None)]
    is_blank = _seeming_blanks(samples, reads, metadata)
    decisions, is_left = [], is_blank.copy()
    for column, cells in metadata.columns.items():
        for cell in dict.fromkeys(filter(says_blank, cells)):
            marked = _with_value(cells, cell)
            if is_blank[marked].all() and is_left[marked].any() and "=" not in column:
                reason = f"The metadata says so of {counted(marked.sum(), 'sample')}."
                decisions.append(inferred("blanks", f"{column}={cell}", reason))
                is_left &= ~marked
    for place in np.flatnonzero(is_left):
        reason = f"Its name or its metadata says so. It has {counted(reads[place], 'read')}."
        decisions.append(inferred("blanks", f"{_BY_NAME}={samples[place]}", reason))
    none = inferred("blanks", None, "No sample's name or metadata says that it is a blank.")
    return is_blank, decisions or [none]


def named_blanks(marks: Marks, samples: list[str], metadata: Metadata) -> Mask:
    is_blank = np.zeros(len(samples), np.bool_)
    for heading, value in marks:
        is_by_name = fold(heading) in (_BY_NAME, fold(metadata.id_heading))
        column = find_name(heading, metadata.columns)
        if is_by_name and (place := match_ids([value], samples).places[0]) >= 0:
            is_blank[place] = True
        elif not column and not is_by_name:
            known = listing([_BY_NAME, *metadata.columns], 30)
            raise InputError(f"no column {heading!r} can name the blanks; there are {known}")
        elif column and (marked := _with_value(metadata.columns[column], value)).any():
            is_blank |= marked
        else:
            known = listing(
                filter(None, dict.fromkeys(metadata.columns.get(column or "", samples)))
            )
            raise InputError(f"no sample has {heading}={value}, to be a blank; there are {known}")
    return is_blank


def _with_value(cells: list[str], value: str) -> Mask:
    return np.array([name_key(cell) == name_key(value) for cell in cells])


def _seeming_blanks(samples: list[str], reads: NDArray[np.int64], metadata: Metadata) -> Mask:
    """By name or metadata. "Water" and "negative" may be real, so they need more signs.

    So does a class that the user compares: a "negative control" may be an untreated animal.
    """
    is_low = reads < np.median(reads) / 2
    is_said = np.array([bool(_BLANK_NAME.search(name)) for name in samples])
    for cells in metadata.columns.values():
        is_said |= list(map(says_blank, cells))
    is_hinted = np.array([bool(_MAYBE_BLANK.search(name)) for name in samples])
    labels = np.array(metadata.labels)
    for label in set(labels[is_said]) - {""}:
        members = labels == label
        if is_said[members].all() and not is_low[members].any() and "blank" not in label.lower():
            is_said[members] = False
    return is_said | (is_hinted & is_low & (labels == ""))
