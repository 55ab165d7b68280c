"""Aligning reads to their candidates, 64 bases at a step.

Sequences are bit planes, so an XOR compares 64 bases. The aligner follows a diagonal while it
matches, finds the next exact anchor when it stops, and closes the gap between them with Myers'
(1999) bit-vector algorithm. The result is a set of bit tracks along the read, which makes the
candidates of one read comparable base by base.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import borrowing_kernel
from roughmaw.compute.prefetch import prefetch
from roughmaw.words.alphabet import Encoded
from roughmaw.words.myers import next_column

# NumPy's integers, since numba compiles a kernel anew for each plain constant that it is passed.
# Planes of a sequence. Bases past its end are unknown, for at least one whole block.
_PLANES = 5
_LOW, _HIGH, _UNKNOWN, CONSERVED_PLANE, COMMON_PLANE = np.arange(_PLANES)
# Tracks of an alignment. The last two are the reference's, and filled for the first candidate.
TRACKS = 5
SUBSTITUTED, GAPPED, COVERED, CONSERVED, COMMON = np.arange(TRACKS)

_ANCHOR = 8  # bases that must match, for an anchor on the diagonal or next to it
# Further off there are more places for a chance match: (shifts below this, bases that must match).
_ANCHOR_BY_SHIFT = ((3, _ANCHOR), (9, 10), (40, 12))
_ANCHOR_ANYWHERE = 16
_LIKE_STRETCH, _LIKE_STRETCH_EDITS = 32, 6  # a short anchor will do if so alike a stretch follows
_NEAR, _FAR_STEP = 48, 3  # beyond so many bases, an anchor is looked for at every third only
_LEEWAY = 90  # bases by which the records of a gene commonly differ in where they start
_SHORT_END = 24  # so few last bases of a read are not looked for further along the gene
# More mismatches than these, in a piece or a block of 64, may be due to gaps.
_GAPLESS_IN_PIECE, _GAPLESS_IN_BLOCK = 3, 5
_PIECE = 56  # the longest stretch for one bit vector
_LONG_INDEL = 24  # a longer one counts as one edit
_LONGEST_END = 3 * _PIECE  # aligned beyond the outermost anchors
_WORDS_PER_CACHE_LINE = 8
_ZERO, _ONE, _BYTE = np.uint64(0), np.uint64(1), np.uint64(255)

Planes = NDArray[np.uint64]


def to_planes(sequences: Encoded) -> tuple[Planes, NDArray[np.int64]]:
    """The bit planes of all sequences, and the block of 64 bases at which each starts."""
    blocks = np.r_[0, np.cumsum(np.diff(sequences.offsets) // 64 + 2)]
    planes = np.zeros((blocks[-1] + 1, _PLANES), np.uint64)
    planes[:, _UNKNOWN] = ~_ZERO
    _fill_planes(*sequences, blocks, planes)
    return planes, blocks


@borrowing_kernel
def spell_planes(
    planes: Planes, blocks: NDArray[np.int64], letters: NDArray[np.uint8],
    offsets: NDArray[np.int64], out: NDArray[np.uint8],
) -> None:  # fmt: skip
    """Fill each sequence's range of `out`, with the `letters` for A, C, G, T and unknown."""
    for row in range(len(offsets) - 1):
        for place in range(offsets[row + 1] - offsets[row]):
            block, bit = blocks[row] + place // 64, _ONE << np.uint64(place % 64)
            code = (planes[block, _LOW] & bit > 0) + 2 * (planes[block, _HIGH] & bit > 0)
            out[offsets[row] + place] = letters[4 if planes[block, _UNKNOWN] & bit else code]


def align(
    planes: Planes,
    blocks: NDArray[np.int64],
    lengths: NDArray[np.int64],
    reads: Encoded,
    candidates: NDArray[np.int64],
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """Tracks by read, candidate, track and block; and where each read starts in its first."""
    read_planes, read_blocks = to_planes(reads)
    read_planes.flags.writeable = False
    width = np.diff(read_blocks).max(initial=0)
    tracks = np.zeros((*candidates.shape, TRACKS, width), np.uint64)
    origins = np.zeros(len(candidates), np.int64)
    _align_all(
        planes, blocks, lengths, read_planes, read_blocks, np.diff(reads.offsets), candidates,
        np.full(4**_ANCHOR, -1, np.int16), np.empty((_PIECE, 2), np.uint64), tracks, origins,
    )  # fmt: skip
    return tracks, origins


@borrowing_kernel
def _fill_planes(
    codes: NDArray[np.uint8], starts: NDArray[np.int64], blocks: NDArray[np.int64], planes: Planes
) -> None:
    for row in range(len(starts) - 1):
        for first in range(starts[row], starts[row + 1], 64):
            low = high = known = _ZERO
            for bit in range(min(64, starts[row + 1] - first)):
                code = np.uint64(codes[np.uint64(first + bit)])
                low |= (code & _ONE) << np.uint64(bit)
                high |= (code >> _ONE & _ONE) << np.uint64(bit)
                known |= np.uint64(code < 4) << np.uint64(bit)
            block = blocks[row] + (first - starts[row]) // 64
            planes[block, _LOW], planes[block, _HIGH] = low & known, high & known
            planes[block, _UNKNOWN] = ~known


@borrowing_kernel
def _bits(planes: Planes, plane: int, position: int) -> np.uint64:
    """The 64 bits from `position` on."""
    block, shift = np.uint64(position >> 6), np.uint64(position & 63)
    following = planes[block + _ONE, plane] << _ONE << np.uint64(63) - shift
    return planes[block, plane] >> shift | following


@borrowing_kernel
def _first(count: int) -> np.uint64:
    return ~_ZERO >> np.uint64(64 - count) if count else _ZERO


@borrowing_kernel
def _word(low: np.uint64, high: np.uint64) -> np.uint64:
    """The first `_ANCHOR` bases of these planes' bits."""
    return low & _BYTE | (high & _BYTE) << np.uint64(_ANCHOR)


@borrowing_kernel
def _note_words(read: Planes, length: int, places: NDArray[np.int16], erase: bool) -> None:
    """Set `places` of each word of the read to where it first occurs, or back to -1."""
    low = high = _ZERO
    for position in range(length - 1, -1, -1):
        block, shift = np.uint64(position >> 6), np.uint64(position & 63)
        low = low << _ONE | read[block, _LOW] >> shift & _ONE
        high = high << _ONE | read[block, _HIGH] >> shift & _ONE
        if position <= length - _ANCHOR:
            places[_word(low, high)] = -1 if erase else position


@borrowing_kernel
def _compare(read: Planes, i: int, reference: Planes, j: int) -> tuple[np.uint64, np.uint64]:
    """Which of the next 64 pairs of bases differ, and which hold an unknown base."""
    low = _bits(read, _LOW, i) ^ _bits(reference, _LOW, j)
    high = _bits(read, _HIGH, i) ^ _bits(reference, _HIGH, j)
    unknown = _bits(read, _UNKNOWN, i) | _bits(reference, _UNKNOWN, j)
    return (low | high) & ~unknown, unknown


@borrowing_kernel
def _leading_matches(mismatches: np.uint64) -> int:
    return popcount(~mismatches & mismatches - _ONE) if mismatches else 64


@borrowing_kernel
def _mark(tracks: Planes, track: int, position: int, bits: np.uint64) -> None:
    block, shift = np.uint64(position >> 6), np.uint64(position & 63)
    tracks[track, block] |= bits << shift
    tracks[track, block + _ONE] |= bits >> _ONE >> np.uint64(63) - shift


@borrowing_kernel
def _edit(
    read: Planes, i: int, rows: int, reference: Planes, j: int, columns: int, steps: Planes
) -> tuple[np.uint64, np.uint64]:
    """The read's substituted and gapped bases in a cheapest alignment of two short stretches."""
    low, high, unknown = _bits(read, _LOW, i), _bits(read, _HIGH, i), _bits(read, _UNKNOWN, i)
    their_low, their_high = _bits(reference, _LOW, j), _bits(reference, _HIGH, j)
    their_unknown = _bits(reference, _UNKNOWN, j)
    up, down = ~_ZERO, _ZERO
    for column in range(columns):
        bit = _ONE << np.uint64(column)
        equal = (low if their_low & bit else ~low) & (high if their_high & bit else ~high)
        equal = ~_ZERO if their_unknown & bit else equal | unknown
        up, down, level = next_column(equal, up, down)
        steps[column, 0] = equal | ~level  # a diagonal step is among the cheapest
        steps[column, 1] = equal | level & up  # with that, a match; without, an insertion
    substituted = gapped = _ZERO
    row, column = rows - 1, columns - 1
    while row >= 0 and column >= 0:
        bit = _ONE << np.uint64(row)
        diagonal, second = steps[column, 0] & bit, steps[column, 1] & bit
        substituted |= diagonal & ~second
        gapped |= bit & ~diagonal
        row -= (diagonal | second) != 0
        column -= (diagonal != 0) | (second == 0)
    return substituted, gapped | _first(row + 1) | np.uint64(column >= 0)


@borrowing_kernel
def _record(
    tracks: Planes, i: int, reference: Planes, j: int, covered: np.uint64, classes: bool
) -> None:
    _mark(tracks, COVERED, i, covered)
    if classes:
        _mark(tracks, CONSERVED, i, _bits(reference, CONSERVED_PLANE, j) & covered)
        _mark(tracks, COMMON, i, _bits(reference, COMMON_PLANE, j) & covered)


@borrowing_kernel
def _close_gap(
    read: Planes, i: int, rows: int, reference: Planes, j: int, columns: int,
    steps: Planes, tracks: Planes, classes: bool,
) -> None:  # fmt: skip
    """Align `rows` bases of the read with `columns` of the reference, end to end."""
    pieces = (max(rows, columns) + _PIECE - 1) // _PIECE
    for left in range(pieces, 0, -1):
        height, width = (rows, columns) if left == 1 else (rows // left, columns // left)
        substituted, unknown = _compare(read, i, reference, j)
        substituted, gapped = substituted & _first(height), _ZERO
        if height != width or popcount(substituted) > _GAPLESS_IN_PIECE:
            substituted, gapped = _edit(read, i, height, reference, j, width, steps)
        _mark(tracks, SUBSTITUTED, i, substituted)
        _mark(tracks, GAPPED, i, gapped)
        _record(tracks, i, reference, j, _first(height) & ~unknown, classes)
        i, j, rows, columns = i + height, j + width, rows - height, columns - width


@borrowing_kernel
def _anchor_length(shift: int) -> int:
    for limit, length in _ANCHOR_BY_SHIFT:
        if shift < limit:
            return length
    return _ANCHOR_ANYWHERE


@borrowing_kernel
def _next_anchor(
    read: Planes, i: int, read_end: int, reference: Planes, j: int, end: int,
    places: NDArray[np.int16],
) -> tuple[int, int]:  # fmt: skip
    """The next match from (i, j) on that is too long to be chance so far off the diagonal."""
    there, is_first, stop = j, i == 0, end - _ANCHOR + 1
    if not is_first and read_end - i < _SHORT_END:
        stop = min(stop, j + read_end - i + 2)
    while there < stop:
        step = _FAR_STEP if is_first or there - j >= _NEAR else 1
        low, high = _bits(reference, _LOW, there), _bits(reference, _HIGH, there)
        stretch_end = min(there + _NEAR, stop)  # its words all lie within those 64 bits
        while there < stretch_end:
            here = int(places[_word(low, high)])
            if here >= i:
                shift = abs(here - i - (there - j))
                needed = _ANCHOR_ANYWHERE if is_first else _anchor_length(shift)
                differ, unknown = _compare(read, here, reference, there)
                differ |= unknown
                if popcount(differ & _first(_LIKE_STRETCH)) <= _LIKE_STRETCH_EDITS:
                    needed = _ANCHOR
                if not differ & _first(needed):
                    return here, there
            there, low, high = there + step, low >> np.uint64(step), high >> np.uint64(step)
    return -1, -1


@borrowing_kernel
def _align_pair(
    read: Planes, read_end: int, reference: Planes, end: int, likely: int,
    places: NDArray[np.int16], steps: Planes, tracks: Planes, classes: bool,
) -> int:  # fmt: skip
    """Fill `tracks`; return the place in the reference that faces the read's first base.

    That place is `likely` or near it, as a rule, which spares a search from the gene's start.
    """
    i = np.int64(0)
    for j in (max(likely - _LEEWAY, 0) // _FAR_STEP * _FAR_STEP, i):
        here, there = _next_anchor(read, i, read_end, reference, j, end, places)
        if j == 0 or (here >= 0 and there - here >= j):
            break
    if here < 0:
        return 0
    offset, head = there - here, min(here, there, _LONGEST_END)
    i, j = here - head, there - head
    while True:
        rows, columns = here - i, there - j
        if abs(rows - columns) > _LONG_INDEL:  # one event, such as the gap between two mates
            half = min(rows, columns) // 2
            _close_gap(read, i, half, reference, j, half, steps, tracks, classes)
            _mark(tracks, GAPPED, i + half, _ONE)
            rows = columns = min(rows, columns) - half
        _close_gap(
            read, here - rows, rows, reference, there - columns, columns, steps, tracks, classes
        )
        i, j, run = here, there, 64
        while run == 64:
            differ, unknown = _compare(read, i, reference, j)
            if unknown or differ >> np.uint64(64 - _ANCHOR) or popcount(differ) > _GAPLESS_IN_BLOCK:
                run = _leading_matches(differ | unknown)
            else:
                _mark(tracks, SUBSTITUTED, i, differ)
            _record(tracks, i, reference, j, _first(run), classes)
            i, j = i + run, j + run
        here, there = _next_anchor(read, i, read_end, reference, j, end, places)
        if here < 0:
            tail = min(read_end - i, end - j, _LONGEST_END)
            _close_gap(read, i, tail, reference, j, tail, steps, tracks, classes)
            return offset


@borrowing_kernel
def _align_all(
    planes: Planes, blocks: NDArray[np.int64], lengths: NDArray[np.int64],
    read_planes: Planes, read_blocks: NDArray[np.int64], read_lengths: NDArray[np.int64],
    candidates: NDArray[np.int64], places: NDArray[np.int16], steps: Planes,
    tracks: NDArray[np.uint64], origins: NDArray[np.int64],
) -> None:  # fmt: skip
    for row in range(len(candidates)):
        read, length = read_planes[read_blocks[row] :], read_lengths[row]
        for candidate in candidates[row]:
            if candidate >= 0:
                first, stop = _PLANES * blocks[candidate], _PLANES * blocks[candidate + 1]
                for place in range(first, stop, _WORDS_PER_CACHE_LINE):
                    prefetch(planes, place)
        _note_words(read, length, places, np.bool_(False))
        for slot in range(candidates.shape[1]):
            candidate = candidates[row, slot]
            if candidate < 0:
                break
            offset = _align_pair(
                read, length, planes[blocks[candidate] :], lengths[candidate], origins[row],
                places, steps, tracks[row, slot], slot == 0,
            )  # fmt: skip
            if slot == 0:
                origins[row] = offset
        _note_words(read, length, places, np.bool_(True))
