"""FASTQ, a batch at a time. Lines may be wrapped or blank, and may end in any way.

dnaio is as quick, but it refuses files that editors and older tools write: those with wrapped
lines, a blank line at the end, a byte order mark or an accent in a header.
"""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel
from roughmaw.errors import InputError
from roughmaw.io.reads.batch import ReadBatch
from roughmaw.io.reads.record import CLEAN_LETTER, IUPAC, clean_record

Bytes = NDArray[np.uint8]

_FIRST_CHUNK = 1 << 17
_LONGEST_RECORD = 1 << 27
_LF, _CR, _SPACE, _AT, _PLUS = b"\n\r @+"
_BYTE_ORDER_MARK = tuple("\ufeff".encode())
_LETTER_OR_ZERO = bytes(letter * (letter in IUPAC) for letter in CLEAN_LETTER)
_DONE, _NO_AT, _NO_PLUS, _UNEQUAL = range(4)
_FAULTS = {
    _NO_AT: "line {line} should start a FASTQ record with '@'",
    _NO_PLUS: "the record at line {line} is cut short: it has no '+' line",
    _UNEQUAL: "the record at line {line} has {bases} bases but {scores} qualities",
}


def read_fastq(stream: BinaryIO, size: int) -> Iterator[ReadBatch]:
    """Batches of `size` reads, and last a smaller one."""
    text, line, wanted, is_all = b"", 1, _FIRST_CHUNK, False
    while text or not is_all:
        if not is_all and len(text) < wanted:
            more = stream.read(wanted - len(text))
            text, is_all = text + more, not more
        headers, letters, qualities = np.empty((3, len(text) + 1), np.uint8)
        offsets, lines = np.zeros((2, size + 1), np.int64)
        lines[0] = line
        count, used, header_bytes, fault, bases, scores = _parse(
            np.frombuffer(text, np.uint8), is_all, headers, letters, qualities, offsets, lines
        )
        if fault:
            raise InputError(_FAULTS[fault].format(line=lines[count], bases=bases, scores=scores))
        if count < size and not is_all:  # the batch goes on past what has been read
            if not count and len(text) > _LONGEST_RECORD:
                raise InputError(f"the record at line {line} is over {_LONGEST_RECORD:,} bytes")
            wanted = (
                max(2 * wanted, used * (size + 1) // max(count, 1)) if count > 9 else 2 * wanted
            )
            continue
        if count:
            names = headers[: header_bytes - 1].tobytes().decode(errors="backslashreplace")
            stop = offsets[count]
            raw = ReadBatch(
                names.split("\n"), letters[:stop], qualities[:stop], offsets[: count + 1]
            )
            yield _cleaned(raw, lines)
        text, line = text[used:], lines[count]


def _cleaned(raw: ReadBatch, lines: NDArray[np.int64]) -> ReadBatch:
    letters = bytearray(raw.letters).translate(_LETTER_OR_ZERO)
    if 0 not in letters and all(map(str.strip, raw.headers)):
        return raw._replace(letters=np.frombuffer(letters, np.uint8))
    records = zip(lines.tolist(), raw.records(), strict=False)
    return ReadBatch.of([clean_record(line, *record) for line, record in records])


@borrowing_kernel
def _next_line(text: Bytes, start: int) -> tuple[int, int, int]:
    """The start and end of the line at `start` without outer spaces, and where the next starts."""
    stop = start
    while stop < len(text) and (text[np.uint64(stop)] > _CR or text[stop] not in (_LF, _CR)):
        stop += 1
    following = stop + 1 + (stop + 1 < len(text) and text[stop] == _CR and text[stop + 1] == _LF)
    # Files joined with cat keep a byte order mark each, so any line may start with one.
    if stop - start > 2 and (text[start], text[start + 1], text[start + 2]) == _BYTE_ORDER_MARK:
        start += 3
    while start < stop and text[start] <= _SPACE:
        start += 1
    while start < stop and text[stop - 1] <= _SPACE:
        stop -= 1
    return start, stop, following


@borrowing_kernel
def _append(source: Bytes, target: Bytes, filled: int) -> int:
    for place in range(len(source)):
        target[np.uint64(filled + place)] = source[place]
    return filled + len(source)


@borrowing_kernel
def _parse(
    text: Bytes,
    is_all: bool,
    headers: Bytes,
    letters: Bytes,
    qualities: Bytes,
    offsets: NDArray[np.int64],
    lines: NDArray[np.int64],
) -> tuple[int, int, int, int, int, int]:
    """Fill the arrays with whole records, and `lines` with the line at which each starts.

    Returns their number, the bytes that they and their headers took and, for a record that is
    wrong, the fault and its numbers of bases and of qualities.
    """
    count = used = header_bytes = 0
    while count < len(offsets) - 1 and used < len(text):
        first, last, at = _next_line(text, used)
        if at >= len(text) and not is_all:
            break
        if first == last:
            used, lines[count] = at, lines[count] + 1
            continue
        if text[first] != _AT:
            return count, used, header_bytes, _NO_AT, 0, 0
        line, bases, scores, has_plus = lines[count] + 1, offsets[count], offsets[count], False
        # A quality line may itself start with '@' or '+', so only its length tells where it ends.
        while at < len(text) and (not has_plus or scores < bases):
            start, stop, at = _next_line(text, at)
            line += 1
            if has_plus:
                scores = _append(text[start:stop], qualities, scores)
            elif start < stop and text[start] == _PLUS:
                has_plus = True
            else:
                bases = _append(text[start:stop], letters, bases)
        if at >= len(text) and not is_all:
            break
        if not has_plus or scores != bases:
            fault = _UNEQUAL if has_plus else _NO_PLUS
            return count, used, header_bytes, fault, bases - offsets[count], scores - offsets[count]
        header_bytes = _append(text[first + 1 : last], headers, header_bytes) + 1
        headers[header_bytes - 1] = _LF
        count += 1
        used, offsets[count], lines[count] = at, bases, line
    return count, used, header_bytes, _DONE, 0, 0
