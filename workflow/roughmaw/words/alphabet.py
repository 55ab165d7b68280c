"""DNA as small integers, many sequences to an array."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ambiguous = Literal["break", "letter"]

LETTERS = b"ACGTN"
BREAK = 5  # no word spans this code
SPACER = 10  # Ns that stand for a gap of unknown length, as between mates that do not overlap


def _code_table(other: int) -> bytes:
    table = bytearray([other]) * 256
    for code, spellings in enumerate([b"Aa", b"Cc", b"Gg", b"TtUu"]):
        for letter in spellings:
            table[letter] = code
    return bytes(table)


_CODES = {"break": _code_table(BREAK), "letter": _code_table(LETTERS.index(b"N"))}


class Encoded(NamedTuple):
    """Sequence i is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: NDArray[np.uint8]
    offsets: NDArray[np.int64]


def encode(sequences: Sequence[bytes | str], ambiguous: Ambiguous = "break") -> Encoded:
    """Code A, C, G and T as 0 to 3, and any other letter as N or as a break."""
    if ambiguous not in _CODES:
        raise ValueError(f"ambiguous must be 'break' or 'letter', not {ambiguous!r}")
    pieces = [s.encode() if isinstance(s, str) else bytes(s) for s in sequences]
    codes = np.frombuffer(b"".join(pieces).translate(_CODES[ambiguous]), np.uint8)
    return Encoded(codes, np.cumsum([0, *map(len, pieces)], dtype=np.int64))
