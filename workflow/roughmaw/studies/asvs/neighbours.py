"""The exact nearest of a growing set of sequences, within a few edits.

A sequence within e edits of another shares with it at least one of any e + 1 separate blocks. So
blocks are tried from the rarest on, and the search ends when it has tried more than the edits of
the best so far. A block with an error in it is usually in no sequence, and so costs nothing.
Sequences are entered commonest first, so a read mostly meets its own before any relative.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.words.rolling import next_word
from roughmaw.words.ukkonen import edit_distance, empty_fronts

Codes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

_BLOCK = 12
_BUCKET_BITS = 20
_SCRAMBLER = 0x9E3779B1


class Neighbours(NamedTuple):
    """Chains of entries, by the hash of a block, for every block of the sequences entered."""

    codes: Codes  # of all sequences that may be entered
    offsets: NDArray[np.int64]
    buckets: NDArray[np.int32]  # for each, its number of entries, the first and the last
    entries: NDArray[np.int32]  # for each, its sequence and the next entry; 0 is none


def no_neighbours(codes: Codes, offsets: NDArray[np.int64]) -> Neighbours:
    buckets = np.zeros((1 << _BUCKET_BITS, 3), np.int32)
    return Neighbours(codes, offsets, buckets, np.zeros((len(codes) + 1, 2), np.int32))


@borrowing_kernel
def _bucket(sequence: Codes, start: int) -> int:
    word = 0
    for place in range(_BLOCK):
        word = next_word(word, sequence[np.uint64(start + place)], _BLOCK)
    return (word * _SCRAMBLER & 0xFFFFFFFF) >> 32 - _BUCKET_BITS


@kernel
def enter(index: Neighbours, member: int) -> None:
    sequence = index.codes[index.offsets[member] : index.offsets[member + 1]]
    for start in range(len(sequence) - _BLOCK + 1):
        bucket = index.buckets[_bucket(sequence, start)]
        index.entries[0, 0] += 1  # the entry that stands for none counts the others
        entry = index.entries[0, 0]
        index.entries[entry, 0] = member
        if bucket[0]:
            index.entries[bucket[2], 1] = entry
        else:
            bucket[1] = entry
        bucket[0], bucket[2] = bucket[0] + 1, entry


@kernel
def nearest(
    index: Neighbours, sequence: Codes, most: int, reach: Numbers, seen: Numbers, query: int
) -> tuple[int, int]:
    """The nearest member within `most` edits and its own `reach`, or −1; and its edits.

    Of equals, the first wins. `reach` must not rise from one member to the next. `seen` has the
    last `query` that each member was compared with.
    """
    blocks = len(sequence) // _BLOCK
    chains = np.empty(blocks, np.int64)
    for block in range(blocks):
        bucket = _bucket(sequence, block * _BLOCK)
        chains[block] = np.int64(index.buckets[bucket, 0]) << 32 | index.buckets[bucket, 1]
    fronts = empty_fronts(most, 0)
    best, fewest = -1, most
    for tried in range(blocks):  # a member that no chain has held yet has so many edits, at least
        if tried > fewest:
            break
        rarest = tried + chains[tried:].argmin()
        chains[tried], chains[rarest] = chains[rarest], chains[tried]
        entry = chains[tried] & 0xFFFFFFFF
        while entry:
            member, entry = index.entries[entry, 0], index.entries[entry, 1]
            to_beat = fewest - (0 <= best <= member)
            if min(to_beat, reach[member]) < tried:
                break
            if seen[member] != query:
                seen[member], limit = query, min(to_beat, reach[member])
                other = index.codes[index.offsets[member] : index.offsets[member + 1]]
                edits = edit_distance(sequence, other, limit, fronts)
                if edits <= limit:
                    best, fewest = member, edits
    return best, fewest
