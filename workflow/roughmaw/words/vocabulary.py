"""A hash table that numbers packed words in the order they first appear."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel


class Vocabulary:
    """Several times quicker than `np.unique`, and it needs only one batch of keys at a time."""

    def __init__(self) -> None:
        self._slots = np.full(1 << 10, -1, np.int32)
        self._keys = np.empty(1 << 9, np.int64)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def keys(self) -> NDArray[np.int64]:
        return self._keys[: self._size]

    def number(self, keys: NDArray[np.int64], out: NDArray[np.int32]) -> None:
        """Write each key's number to `out`."""
        if self._size + len(keys) > len(self._keys):
            known, capacity = self.keys, 2 << (self._size + len(keys)).bit_length()
            self._slots = np.full(2 * capacity, -1, np.int32)
            self._keys = np.empty(capacity, np.int64)
            _look_up_or_add(self._slots, self._keys, 0, known, np.empty(len(known), np.int32))
        self._size = _look_up_or_add(self._slots, self._keys, self._size, keys, out)


@kernel
def _look_up_or_add(
    slots: NDArray[np.int32],
    known: NDArray[np.int64],
    size: int,
    keys: NDArray[np.int64],
    numbers: NDArray[np.int32],
) -> int:
    mask = len(slots) - 1
    for i in range(len(keys)):
        key = keys[i]
        slot = ((key ^ key >> 31) & 0xFFFFFFFF) * 0x4F1BBCDD >> 29 & mask
        while slots[slot] >= 0 and known[slots[slot]] != key:
            slot = slot + 1 & mask
        if slots[slot] < 0:
            slots[slot], known[size] = size, key
            size += 1
        numbers[i] = slots[slot]
    return size
