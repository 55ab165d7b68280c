"""The paper's k-NN, on rows of a distance matrix."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel


@kernel
def nearest(
    distances: NDArray[np.float64], columns: NDArray[np.int64], own: NDArray[np.int64], k: int
) -> NDArray[np.int64]:
    """Each row's `k` nearest among `columns`, nearest first and ties to the earlier column.

    Row i never takes column `own[i]`, which makes leave-one-out possible.
    """
    found = np.empty((len(distances), k), np.int64)
    for i in range(len(distances)):
        row, best, filled = distances[i], found[i], 0
        for column in columns:
            if (filled == k and row[column] >= row[best[k - 1]]) or column == own[i]:
                continue
            filled = min(filled + 1, k)
            place = filled - 1
            while place and row[best[place - 1]] > row[column]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = column
    return found


def majority(classes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each row's commonest class. A tie goes to the class with the nearest member."""
    votes = (classes[:, :, None] == classes[:, None, :]).sum(axis=2)
    return classes[np.arange(len(classes)), votes.argmax(axis=1)]
