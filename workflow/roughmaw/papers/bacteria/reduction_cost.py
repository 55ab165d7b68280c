"""What reducing a reference costs, with the reduction done inside each training fold."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from roughmaw.io.matrix import Strips
from roughmaw.papers.bacteria.reduction import compact, hits_by_size, reduce_rows


def reduction_curve(
    strips: Strips,
    taxa: NDArray[np.int64],
    fold_of: NDArray[np.int64],
    tolerances: Sequence[float],
    threads: int,
) -> pd.DataFrame:
    distances = compact(strips, len(taxa))
    kept, hits = np.zeros((2, len(tolerances) + 1))
    for fold in np.unique(fold_of):
        training, testing = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        subsets = [*reduce_rows(distances, taxa, training, tolerances, threads), training]
        for i, rows in enumerate(subsets):
            kept[i] += len(rows)
            hits[i] += hits_by_size(distances, taxa, rows, testing, np.array([len(rows)])).sum()
    return pd.DataFrame(
        {
            "tolerance": np.array(tolerances, float),
            "kept_percent": 100 * kept[:-1] / kept[-1],
            "accuracy": 100 * hits[:-1] / len(taxa),
            "full_accuracy": 100 * hits[-1] / len(taxa),
        }
    )
