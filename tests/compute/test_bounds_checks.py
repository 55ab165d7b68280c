"""`make test-bounds` proves nothing unless the checks are on, so these fail where they are off."""

import numba
import numpy as np
import pytest

from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.words.ukkonen import after_edit

pytestmark = pytest.mark.bounds

# The start of a longer array, so that a read just past its end is harmless without the checks.
THREE = np.zeros(8, np.int32)[:3]


@borrowing_kernel
def borrowed(values, place):
    return values[place]


@kernel
def direct(values, place):
    return values[place]


@kernel
def inlined(values, place):
    return borrowed(values, place)


@pytest.mark.parametrize("read", [direct, inlined])
def test_a_read_past_the_end_raises(read):
    assert read(THREE, 2) == 0
    with pytest.raises(IndexError):
        read(THREE, 3)


def test_the_packages_kernels_are_checked_and_kept_in_a_folder_of_their_own():
    with pytest.raises(IndexError):
        after_edit(THREE, np.uint64(2))
    assert numba.config.CACHE_DIR
