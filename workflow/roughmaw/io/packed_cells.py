"""A line of a large table, kept as bytes. A string for each cell would cost more than all else.

The kernels take only what is plain. Any other line or cell is handed back to Python's own `csv`
and `float`, so a table gives the same values and refusals whatever its size.

With `pandas.read_csv` in their place, `predict` on 1,000 samples of 20,000 genes takes 3.2 s and
not 2.2 s, so they stay.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel

Bytes = NDArray[np.uint8]
Places = NDArray[np.int32]

_QUOTE, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _SMALL_E, _N, _A = b'" +-.09EeNA'
_FULL = 10**17  # one more digit still fits 64 bits, and any further is far below single precision
_LEAST_POWER, _MOST_POWER = -60, 20  # of ten; a value with these cannot overflow single precision
_POWERS = np.array([float(f"1e{power}") for power in range(_LEAST_POWER, _MOST_POWER + 1)])
_ERROR = 1e-15  # relative; above that of three roundings to double precision
_MOST_COUNT_DIGITS = 15


class PackedCells(Sequence[str]):
    """The cells that `csv.reader` would give, each made only when it is asked for."""

    def __init__(self, text: bytes, starts: Places, stops: Places) -> None:
        self.text, self._starts, self._stops = text, starts, stops

    @classmethod
    def cut(cls, line: str, separator: str) -> Self | None:
        """None if the line has quotes other than a pair around a whole cell."""
        text = line.rstrip("\r\n").encode()
        bounds, is_plain = _cell_bounds(np.frombuffer(text, np.uint8), ord(separator))
        return cls(text, bounds[0], bounds[1]) if is_plain else None

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, place: Any) -> Any:
        """A slice or an array of places gives packed cells again."""
        if isinstance(place, (slice, np.ndarray)):
            return type(self)(self.text, self._starts[place].copy(), self._stops[place].copy())
        return self.text[self._starts[place] : self._stops[place]].decode()

    def __iter__(self) -> Iterator[str]:
        spans = zip(self._starts.data, self._stops.data, strict=True)
        return (self.text[start:stop].decode() for start, stop in spans)

    def decimals(self, mark: str) -> tuple[NDArray[np.float32], Places]:
        """The numbers, with NaN for `NA` or nothing, and the places of the cells left unread."""
        return _decimals(np.frombuffer(self.text, np.uint8), self._starts, self._stops, ord(mark))

    def counts(self) -> tuple[NDArray[np.int64], Places]:
        """The counts written like 12 or 12.0, and the places of the cells left unread, as 0."""
        return _counts(np.frombuffer(self.text, np.uint8), self._starts, self._stops)


@kernel
def _cell_bounds(text: Bytes, separator: int) -> tuple[Places, bool]:
    """A row of starts and a row of stops, inside any quotes and after any spaces."""
    ends, count, quotes = np.empty(len(text) + 1, np.int32), 0, 0
    for at in range(len(text)):  # with no branch, as the cells' lengths cannot be foreseen
        ends[count] = at
        quotes += int(text[at] == _QUOTE)
        count += int(text[at] == separator) & ~quotes & 1
    ends[count] = len(text)

    bounds, start = np.empty((2, count + 1), np.int32), 0
    for cell in range(count + 1):
        stop = ends[cell]
        while start < stop and text[start] == _SPACE:
            start += 1
        if quotes and stop - start > 1 and text[start] == _QUOTE and text[stop - 1] == _QUOTE:
            start, stop, quotes = start + 1, stop - 1, quotes - 2
        bounds[0, cell], bounds[1, cell] = start, stop
        start = ends[cell] + 1
    return bounds, quotes == 0


@kernel
def _decimals(
    text: Bytes, starts: Places, stops: Places, mark: int
) -> tuple[NDArray[np.float32], Places]:
    numbers, unread, count = np.empty(len(starts), np.float32), np.empty(len(starts), np.int32), 0
    for cell in range(len(starts)):
        at, stop = int(starts[cell]), int(stops[cell])
        numbers[cell] = np.nan
        if at == stop or (stop - at == 2 and text[at] == _N and text[at + 1] == _A):
            continue
        is_negative = text[at] == _MINUS
        at += int(is_negative)
        digits, power, has_digits, is_fraction = 0, 0, False, False
        while at < stop:
            if _ZERO <= text[at] <= _NINE:
                has_digits = True
                if digits < _FULL:
                    digits, power = 10 * digits + int(text[at]) - _ZERO, power - int(is_fraction)
                else:
                    power += int(not is_fraction)
            elif text[at] == mark and not is_fraction:
                is_fraction = True
            else:
                break
            at += 1
        if at < stop:
            power += _exponent(text[at:stop])
        if has_digits and _LEAST_POWER <= power <= _MOST_POWER:
            value = digits * _POWERS[power - _LEAST_POWER] * (1 - 2 * int(is_negative))
            # Unless it is almost halfway between two singles, the exact value rounds the same way.
            if np.float32(value * (1 - _ERROR)) == np.float32(value * (1 + _ERROR)):
                numbers[cell] = value
                continue
        unread[count] = cell
        count += 1
    return numbers, unread[:count]


@kernel
def _exponent(text: Bytes) -> int:
    """The power in an ending such as `e-05`. Any other ending gives one far out of range."""
    first = 1 + int(len(text) > 1 and (text[1] == _PLUS or text[1] == _MINUS))
    if (text[0] != _E and text[0] != _SMALL_E) or not first < len(text) <= first + 3:
        return _FULL
    power = 0
    for at in range(first, len(text)):
        if not _ZERO <= text[at] <= _NINE:
            return _FULL
        power = 10 * power + int(text[at]) - _ZERO
    return -power if text[1] == _MINUS else power


@kernel
def _counts(text: Bytes, starts: Places, stops: Places) -> tuple[NDArray[np.int64], Places]:
    counts, unread, left = np.zeros(len(starts), np.int64), np.empty(len(starts), np.int32), 0
    for cell in range(len(starts)):
        at, stop, count = int(starts[cell]), int(stops[cell]), 0
        if stop - at > 2 and text[stop - 2] == _POINT and text[stop - 1] == _ZERO:
            stop -= 2
        if stop - at <= _MOST_COUNT_DIGITS:
            while at < stop and _ZERO <= text[at] <= _NINE:
                at, count = at + 1, 10 * count + int(text[at]) - _ZERO
        if at == stop:
            counts[cell] = count
        else:
            unread[left] = cell
            left += 1
    return counts, unread[:left]
