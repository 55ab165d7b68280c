"""Myers' (1999) bit-parallel edit distance: a column of the table in a few operations.

Each of a number's 64 bits stands for a row. A column is kept as the rows that cost one more than
the row above (`up`) and those that cost one less (`down`). No row depends on a later one, so the
bits beyond a shorter sequence may hold anything.
"""

import numpy as np

from roughmaw.compute.kernels import borrowing_kernel

_ONE = np.uint64(1)


@borrowing_kernel
def next_column(
    equal: np.uint64, up: np.uint64, down: np.uint64
) -> tuple[np.uint64, np.uint64, np.uint64]:
    """`up` and `down` of the next column, whose base matches the rows in `equal`.

    The third result has the rows that cost the same as the cell before them on their diagonal.
    Above the first row, each column costs one more than the last.
    """
    level = (equal & up) + up ^ up | equal | down
    right, left = (down | ~(level | up)) << _ONE | _ONE, (up & level) << _ONE
    return left | ~(level | right), right & level, level
