"""Reads aligned to a template, column by column.

The aligner is Myers' (1999), on a band of 64 read bases that follows the cheapest path. Overhangs
are free, so adapters, fragments and the further copies of a concatemer cost nothing. Gaps go to
the left, so those of one homopolymer fall in one column.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel
from roughmaw.studies.segments import UNKNOWN, Places, read_only
from roughmaw.words.alphabet import Encoded
from roughmaw.words.myers import next_column
from roughmaw.words.rolling import next_word, previous_word

Codes = NDArray[np.uint8]
Bits = NDArray[np.uint64]
# By read, column and slot. Slot 0 faces the column, and the others hold bases inserted after it.
Pile = NDArray[np.uint8]

SLOTS = 4
GAP = UNKNOWN + 1  # while UNKNOWN marks a column that the read does not reach

_BAND = 64
_MARGIN = 2 * _BAND  # rows on each side of a read, which match anything
_STEERING = 8  # columns between corrections of the band's course
_WORD = 8
_DIAGONALS = 16  # that are taken for one, when words vote on where a read starts
_DRIFT = 3  # times as many, by which the variable regions may shift an alignment
_VOTES = 10  # more than chance gives one diagonal
_LONGEST_ADAPTER = 160  # with its barcode
_FORGIVEN = 3  # errors at the very end, which must be kept if they are to mend the template
_PENALTY = 2  # of an error, against 1 for a match: unrelated bases match half of the time
_ZERO, _ONE = np.uint64(0), np.uint64(1)


def pile_up(template: Codes, reads: Encoded, rows: Places) -> Pile:
    pile = np.empty((len(rows), len(template), SLOTS), np.uint8)
    _pile_up(read_only(template), *reads, rows, pile)
    return pile


@kernel
def _pile_up(template: Codes, codes: Codes, offsets: Places, rows: Places, pile: Pile) -> None:
    for number, row in enumerate(rows):
        read = codes[offsets[row] : offsets[row + 1]]
        align(read, index_read(read), template, pile[number])


@kernel
def index_read(read: Codes) -> tuple[NDArray[np.int32], Bits]:
    """Where each word first ends, by a hash of it, or 0; and the rows that each code matches."""
    places = np.zeros(1 << 14, np.int32)
    matches = np.full((UNKNOWN + 1, (len(read) + 2 * _MARGIN) // 64 + 2), ~_ZERO)
    for first in range(0, len(read), 64):
        low = high = known = _ZERO
        for bit, code in enumerate(read[first : first + 64]):
            low |= np.uint64(code & 1) << np.uint64(bit)
            high |= np.uint64(code >> 1 & 1) << np.uint64(bit)
            known |= np.uint64(code < UNKNOWN) << np.uint64(bit)
        for base in range(UNKNOWN):
            same = (low if base & 1 else ~low) & (high if base & 2 else ~high)
            matches[base, (first + _MARGIN) // 64] = same | ~known
    word = 0
    for place in range(len(read) - 1, -1, -1):
        word = previous_word(word, read[np.uint64(place)], _WORD)
        places[_bucket(word)] = place + _WORD - 1
    return places, matches


@kernel
def _bucket(word: int) -> np.uint64:
    return np.uint64((word * 40503 & 0xFFFF) >> 2)


@kernel
def _first_diagonal(places: NDArray[np.int32], length: int, template: Codes) -> tuple[bool, int]:
    """Whether the two overlap, and the place in the read that faces the template's start.

    Of the diagonals near the one with most words, it is the first to have enough. One further off
    is that of an adapter.
    """
    votes = np.zeros((length + len(template) + _WORD) // _DIAGONALS + 2, np.int32)
    reached, diagonals = np.full(len(votes), len(template)), np.zeros(len(votes), np.int64)
    word = 0
    for column in range(len(template)):
        word = next_word(word, template[column], _WORD)
        place = places[_bucket(word)]
        if place and template[column] != UNKNOWN:
            nearest = np.uint64(place - column + len(template)) // np.uint64(_DIAGONALS)
            votes[nearest] += 1
            if votes[nearest] == _VOTES:
                reached[nearest], diagonals[nearest] = column, place - column
    best = int(votes.argmax())
    low = max(best - _DRIFT, 0)
    return votes[best] >= _VOTES, diagonals[low + reached[low : best + _DRIFT + 1].argmin()]


@kernel
def align(read: Codes, index: tuple[NDArray[np.int32], Bits], template: Codes, calls: Pile) -> None:
    """Fill `calls`, which is one read of a pile."""
    places, matches = index
    for column in range(len(template)):
        calls[column, 0] = UNKNOWN
        for slot in range(1, SLOTS):
            calls[column, slot] = GAP
    overlaps, diagonal = _first_diagonal(places, len(read), template)
    if not overlaps:
        return
    first = stop = max(0, -diagonal - _DIAGONALS)
    top = first + diagonal - _BAND // 2 - 1  # the read's place in the band's first row
    tops, steps = np.empty(len(template), np.int64), np.empty((len(template), 2), np.uint64)
    up = down = _ZERO  # the rows that cost one more, and one less, than the row above
    while stop < len(template) and top < len(read):
        shift = 1
        if stop % _STEERING == 0:
            tilt = np.int64(popcount(up)) - np.int64(popcount(down))
            shift += int(tilt < -1) - int(tilt > 1)
        top += shift
        up, down = ~(~up >> np.uint64(shift)), down >> np.uint64(shift)
        block, bit = np.uint64(top + _MARGIN >> 6), np.uint64(top + _MARGIN & 63)
        code = template[np.uint64(stop)]
        equal = matches[code, block] >> bit
        equal |= matches[code, block + _ONE] << _ONE << np.uint64(63) - bit
        up, down, level = next_column(equal, up, down)
        tops[stop], steps[stop, 0], steps[stop, 1] = top, equal | ~level, up
        stop += 1
    _trace(read, tops[:stop], steps, first, top + _cheapest_row(up, down), calls)
    _clip(template, calls, first, stop, 1)
    _clip(template, calls, stop - 1, first - 1, -1)


@kernel
def _clip(template: Codes, calls: Pile, start: int, stop: int, step: int) -> None:
    """A read that ends inside the gene may go on with adapter, which is no part of the pile."""
    score = least = seen = 0
    end = start
    for column in range(start, stop, step):
        if calls[column, 0] != UNKNOWN and template[column] != UNKNOWN:
            errors = int(calls[column, 0] != template[column]) + int(calls[column, 1] != GAP)
            score, seen = score + 1 - (1 + _PENALTY) * errors, seen + 1
            if score < least - _PENALTY * _FORGIVEN * (end == start):
                least, end = score, column + step
            if seen == _LONGEST_ADAPTER:
                break
    for column in range(start, end, step):
        calls[column, 0] = UNKNOWN
        calls[column, 1:] = GAP


@kernel
def _cheapest_row(up: np.uint64, down: np.uint64) -> int:
    best = cost = least = 0
    for row in range(1, _BAND):
        cost += int(up >> np.uint64(row) & _ONE != 0) - int(down >> np.uint64(row) & _ONE != 0)
        if cost <= least:
            best, least = row, cost
    return best


@kernel
def _trace(read: Codes, tops: Places, steps: Bits, first: int, place: int, calls: Pile) -> None:
    """`steps` marks where a diagonal step is among the cheapest, and where an insertion is."""
    column = len(tops) - 1
    while column >= first and place >= 0:
        here = np.uint64(column)
        row = place - tops[here]
        bit = _ONE << np.uint64(row) if 0 <= row < _BAND else _ZERO
        code = read[np.uint64(place)] if place < len(read) else UNKNOWN
        if steps[here, 0] & bit:
            calls[here, 0] = code
            place, column = place - 1, column - 1
        elif steps[here, 1] & bit or row >= _BAND:
            if code != UNKNOWN:
                for slot in range(SLOTS - 1, 1, -1):
                    calls[here, slot] = calls[here, slot - 1]
                calls[here, 1] = code
            place -= 1
        else:
            calls[here, 0] = GAP if place < len(read) - 1 else UNKNOWN
            column -= 1
