"""A user's list of the genes that a later platform measures."""

import re

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression import LabelledTable
from roughmaw.io.files import PathLike
from roughmaw.io.grid import read_lines, tidy
from roughmaw.io.ids import match_ids
from roughmaw.wording import listing

_SEPARATORS = re.compile(r"[\t,;]")


def listed_genes(path: PathLike, table: LabelledTable) -> np.ndarray:
    """The columns of `table` that the file names, in any of its cells."""
    lines = [line.strip() for line in read_lines(path)]
    cells = [cell for line in lines for cell in _SEPARATORS.split(line)]
    names = list(dict.fromkeys(filter(None, (tidy(name).strip('"') for name in cells + lines))))
    columns = np.flatnonzero(np.array(match_ids(table.genes, names).places) >= 0)
    if not len(columns):
        raise InputError(
            f"{path} names none of the table's genes, such as {listing(table.genes[:3])}"
            + f"; it has {listing(names[:3])}" * bool(names)
        )
    values = table.values[:, columns]
    if not np.any(np.fmin.reduce(values) < np.fmax.reduce(values)):
        raise InputError(f"{path}: none of its genes varies between the labelled samples")
    logger.info("The panel keeps to the %s genes that the list shares", f"{len(columns):,}")
    return columns
