"""One sequence of a file, and the letters that it may have."""

import re
from typing import NamedTuple

from roughmaw.errors import InputError

IUPAC = b"ACGTRYSWKMBDHVN"
CLEAN_LETTER = bytes.maketrans(IUPAC.lower() + b"UuXx", IUPAC + b"TTNN")
GAPS_AND_SPACES = b"-. \t\r\n"

_SIZE = re.compile(r";\s*size=(\d{1,15})(?!\d)")


class Record(NamedTuple):
    header: str
    sequence: bytes  # upper-case IUPAC codes, with T for U and no gaps
    quality: bytes | None = None  # Phred + 33

    @property
    def id(self) -> str:
        return id_in(self.header)


def id_in(header: str) -> str:
    """The first word, without USEARCH's `;size=N`."""
    word = header.split(None, 1)[0]
    return without_size(word) if ";" in word else word


def size_in(header: str) -> int:
    """How many reads a record stands for."""
    return int(size[1]) if "size=" in header and (size := _SIZE.search(header)) else 1


def without_size(name: str) -> str:
    return (_SIZE.sub("", name).rstrip(";") or name) if _SIZE.search(name) else name


def clean_record(line: int, header: str, letters: bytes, quality: bytes | None = None) -> Record:
    """The record that starts at `line` of its file, or an error if it is not DNA with an id."""
    record = Record(header.strip(), letters.translate(CLEAN_LETTER, GAPS_AND_SPACES), quality)
    if not record.header:
        raise InputError(f"the record at line {line} has no id")
    if foreign := record.sequence.translate(None, IUPAC).decode(errors="backslashreplace"):
        hint = "; is it protein?" if foreign.isalpha() else ""
        raise InputError(
            f"record {record.id!r} (line {line}) holds {foreign[0]!r}, which is not DNA{hint}"
        )
    if quality and len(quality) != len(record.sequence):
        scores = zip(letters, quality, strict=True)
        return record._replace(
            quality=bytes(q for base, q in scores if base not in GAPS_AND_SPACES)
        )
    return record
