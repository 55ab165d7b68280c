"""Reading DNA from FASTA, FASTQ, Sanger traces and QIIME 2 artifacts, and writing FASTA."""

import io
import re
import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zipfile import ZipFile

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, atomic_path, open_input

_IUPAC = b"ACGTRYSWKMBDHVN"
_CLEAN = bytes.maketrans(_IUPAC.lower() + b"UuXx", _IUPAC + b"TTNN")
_GAPS_AND_SPACES = b"-. \t\r\n"
_SIZE = re.compile(r";\s*size=(\d{1,15})(?!\d)")
_BYTE_ORDER_MARK = "\ufeff"

_Lines = Iterator[tuple[int, str]]


class Record(NamedTuple):
    header: str
    sequence: bytes  # upper-case IUPAC codes, with T for U and no gaps
    quality: bytes | None = None  # Phred + 33

    @property
    def id(self) -> str:
        """The header's first word, without USEARCH's `;size=N`."""
        word = self.header.split(maxsplit=1)[0]
        return without_size(word) if ";" in word else word

    @property
    def size(self) -> int:
        """How many reads the record stands for."""
        return int(size[1]) if "size=" in self.header and (size := _SIZE.search(self.header)) else 1


def without_size(name: str) -> str:
    return (_SIZE.sub("", name).rstrip(";") or name) if _SIZE.search(name) else name


def read_sequences(path: PathLike, may_be_empty: bool = False) -> Iterator[Record]:
    """Stream the records of a file, whose format is told from its content."""
    suffixes = [suffix.lower() for suffix in Path(path).suffixes]
    with open_input(path) as stream:
        if ".qza" in suffixes:
            fasta = artifact_member(path, "*.fasta", "FeatureData[Sequence]")
            records = _read_text(io.BytesIO(fasta))
        else:
            records = _read_trace(stream) if ".ab1" in suffixes else _read_text(stream)
        try:
            first = next(records, None)
            if first is not None:
                yield first
            elif not may_be_empty:
                raise InputError("it holds no sequences")
            yield from records
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def artifact_member(path: PathLike, pattern: str, semantic_type: str) -> bytes:
    """The one data file of a QIIME 2 artifact whose name matches `pattern`."""
    with open_input(path) as stream, ZipFile(stream) as archive:
        names = [name for name in archive.namelist() if Path(name).match(f"*/data/{pattern}")]
        if len(names) != 1:
            raise InputError(f"{path}: the artifact is not of QIIME 2's type {semantic_type}")
        return archive.read(names[0])


def write_fasta(records: Iterable[Record], path: PathLike) -> None:
    with atomic_path(path) as draft, draft.open("wb") as out:
        for record in records:
            out.write(b">%s\n%s\n" % (record.header.encode(), record.sequence))


def _read_text(stream: BinaryIO) -> Iterator[Record]:
    with io.TextIOWrapper(stream, encoding="utf-8", errors="backslashreplace") as text:
        # Files joined with cat keep a byte order mark each, so any line may start with one.
        lines = enumerate((line.lstrip(_BYTE_ORDER_MARK).strip() for line in text), start=1)
        for number, line in lines:
            if line.startswith((">", "@")):
                parse = _parse_fasta if line[0] == ">" else _parse_fastq
                yield from parse(chain([(number, line)], lines))
            elif line.startswith("<"):
                raise InputError("it is a web page, not FASTA or FASTQ; download it again")
            elif line:
                raise InputError(
                    f"line {number} should start with '>' (FASTA) or '@' (FASTQ), "
                    f"but starts with {line[:20]!r}"
                )


def _parse_fasta(lines: _Lines) -> Iterator[Record]:
    start, header = next(lines)
    parts: list[str] = []
    for number, line in lines:
        if line.startswith(">"):
            yield _record(start, header, "".join(parts))
            start, header, parts = number, line, []
        else:
            parts.append(line)
    yield _record(start, header, "".join(parts))


def _parse_fastq(lines: _Lines) -> Iterator[Record]:
    for start, header in lines:
        if not header:
            continue
        if not header.startswith("@"):
            raise InputError(f"line {start} should start a FASTQ record with '@'")
        parts = []
        for _, line in lines:
            if line.startswith("+"):
                break
            parts.append(line)
        else:
            raise InputError(f"the record at line {start} is cut short: it has no '+' line")
        bases, quality = "".join(parts), ""
        # A quality line may itself start with '@', so only its length tells where it ends.
        while len(quality) < len(bases) and (following := next(lines, None)):
            quality += following[1]
        if len(quality) != len(bases):
            raise InputError(
                f"the record at line {start} has {len(bases)} bases but {len(quality)} qualities"
            )
        yield _record(start, header, bases, quality.encode())


def _record(line: int, header: str, letters: str, quality: bytes | None = None) -> Record:
    raw = letters.encode()
    record = Record(header[1:].strip(), raw.translate(_CLEAN, _GAPS_AND_SPACES), quality)
    if not record.header:
        raise InputError(f"the record at line {line} has no id")
    if foreign := record.sequence.translate(None, _IUPAC).decode():
        hint = "; is it protein?" if foreign.isalpha() else ""
        raise InputError(
            f"record {record.id!r} (line {line}) holds {foreign[0]!r}, which is not DNA{hint}"
        )
    if quality and len(quality) != len(record.sequence):
        kept = (score for base, score in zip(raw, quality, strict=False) if base not in b"-. \t")
        return record._replace(quality=bytes(kept))
    return record


def _read_trace(stream: BinaryIO) -> Iterator[Record]:
    from Bio import SeqIO

    try:
        trace = SeqIO.read(io.BytesIO(stream.read()), "abi")
        quality = bytes(score + 33 for score in trace.letter_annotations["phred_quality"])
    except (ValueError, KeyError, struct.error) as error:
        raise InputError(f"it is not a whole Sanger trace with base calls ({error})") from error
    yield _record(1, f">{trace.id}", str(trace.seq), quality)
