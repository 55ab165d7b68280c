"""The exact nearest of a growing set of sequences, within a few edits.

A sequence within e edits of another shares with it at least one of any e + 1 separate blocks. So
blocks are tried from the rarest on, and the search ends when it has tried more than the edits of
the best so far. A block with an error in it is usually in no sequence, and so costs nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel

Codes = NDArray[np.uint8]

_BLOCK = 12
_BUCKET_BITS = 20
_SCRAMBLER = 0x9E3779B1
_FAR_BEHIND = -(1 << 30)


class Neighbours(NamedTuple):
    """Chains of entries, by the hash of a block, for every block of the sequences entered."""

    codes: Codes  # of all sequences that may be entered
    offsets: NDArray[np.int64]
    buckets: NDArray[np.int32]  # for each, its number of entries and the last of them
    entries: NDArray[np.int32]  # for each, its sequence and the entry before it; 0 is none


def no_neighbours(codes: Codes, offsets: NDArray[np.int64]) -> Neighbours:
    buckets = np.zeros((1 << _BUCKET_BITS, 2), np.int32)
    return Neighbours(codes, offsets, buckets, np.zeros((len(codes) + 1, 2), np.int32))


@kernel
def _bucket(sequence: Codes, start: int) -> int:
    word = 0
    for place in range(_BLOCK):
        word = word << 2 | int(sequence[np.uint64(start + place)]) & 3
    return (word * _SCRAMBLER & 0xFFFFFFFF) >> 32 - _BUCKET_BITS


@kernel
def enter(index: Neighbours, member: int) -> None:
    sequence = index.codes[index.offsets[member] : index.offsets[member + 1]]
    for start in range(len(sequence) - _BLOCK + 1):
        bucket = index.buckets[_bucket(sequence, start)]
        index.entries[0, 0] += 1  # the entry that stands for none counts the others
        entry = index.entries[0, 0]
        index.entries[entry, 0], index.entries[entry, 1] = member, bucket[1]
        bucket[0], bucket[1] = bucket[0] + 1, entry


@kernel
def edit_distance(one: Codes, other: Codes, most: int, furthest: NDArray[np.int64]) -> int:
    """By Ukkonen's (1985) diagonals; `most` + 1 if it is more. `furthest` is scratch."""
    goal = len(other) - len(one)
    if abs(goal) > most:
        return most + 1
    for edits in range(most + 1):
        furthest[most - edits] = furthest[most + 2 + edits] = _FAR_BEHIND
        furthest[most + 1 - edits] = furthest[most + 1 + edits] = _FAR_BEHIND if edits else -1
        below = _FAR_BEHIND
        for diagonal in range(-edits, edits + 1):
            slot = most + 1 + diagonal
            row = max(furthest[slot] + 1, furthest[slot + 1] + 1, below)
            below, last = furthest[slot], min(len(one), len(other) - diagonal)
            row = min(row, last)
            if row + diagonal < 0 or row < 0:
                continue
            while row < last and one[np.uint64(row)] == other[np.uint64(row + diagonal)]:
                row += 1
            furthest[slot] = row
            if diagonal == goal and row == len(one):
                return edits
    return most + 1


@kernel
def nearest(
    index: Neighbours, sequence: Codes, most: int, reach: NDArray[np.int64], seen: NDArray[np.bool_]
) -> tuple[int, int]:
    """The nearest member within `most` edits and its own `reach`, or −1; and its edits.

    Of equals, the first wins. `seen` is scratch for each member, given and left false.
    """
    blocks = len(sequence) // _BLOCK
    chains = np.empty(blocks, np.int64)
    for block in range(blocks):
        size, last = index.buckets[_bucket(sequence, block * _BLOCK)]
        chains[block] = np.int64(size) << 32 | last
    furthest = np.empty(2 * most + 3, np.int64)
    best, fewest, tried = -1, most, 0
    while tried < blocks and tried <= fewest:
        rarest = tried + chains[tried:].argmin()
        chains[tried], chains[rarest] = chains[rarest], chains[tried]
        entry = chains[tried] & 0xFFFFFFFF
        tried += 1
        while entry:
            member, entry = index.entries[entry]
            if not seen[member] and reach[member] >= tried - 1:
                seen[member], limit = True, min(fewest, reach[member])
                other = index.codes[index.offsets[member] : index.offsets[member + 1]]
                edits = edit_distance(sequence, other, limit, furthest)
                if edits <= limit and (best < 0 or edits < fewest or member < best):
                    best, fewest = member, edits
    for chain in chains[:tried]:
        entry = chain & 0xFFFFFFFF
        while entry:
            member, entry = index.entries[entry]
            seen[member] = False
    return best, fewest
