"""The two forms in which a format hands its table on: as rows of text, or as numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roughmaw.io.grid import Row


class TextTable(NamedTuple):
    header: list[str]
    rows: Iterator[Row]
    genes_in_rows: bool | None = None  # if the format says
    about_samples: dict[str, list[str]] | None = None  # by key; one cell for each of the header
    has_symbols: bool = False  # whether the second column is about the genes, and no sample


class Measurements(NamedTuple):
    values: np.ndarray  # samples × genes, in single precision
    samples: list[str]
    gene_names: dict[str, list[str]]  # by heading: the ids, then any symbols or other ids
    about_samples: dict[str, list[str]]
