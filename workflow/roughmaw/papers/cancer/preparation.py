"""Making a table's rows ready for the cancer paper's methods."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.classifiers.base import Floats


def imputed(seen: Floats, unseen: Floats) -> tuple[Floats, Floats]:
    """Both in single precision, with gaps filled by the medians of `seen`."""
    seen, unseen = seen.astype(np.float32), unseen.astype(np.float32)
    gappy = np.isnan(seen).any(axis=0) | np.isnan(unseen).any(axis=0)
    medians = np.ma.median(np.ma.masked_invalid(seen[:, gappy]), axis=0).filled(0)
    for values in (seen, unseen):
        values[:, gappy] = np.where(np.isnan(values[:, gappy]), medians, values[:, gappy])
    return seen, unseen


def scored_rows(size: int, most: int, seed: int) -> NDArray[np.int64]:
    """All rows or, if there are more than `most`, a seeded sample of them."""
    return np.sort(np.random.default_rng(seed).permutation(size)[:most])
