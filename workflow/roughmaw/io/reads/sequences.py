"""Reading DNA from FASTA, FASTQ, Sanger traces and QIIME 2 artifacts, and writing FASTA."""

import io
import struct
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from zipfile import ZipFile

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike, atomic_path, open_input
from roughmaw.io.reads.record import Record, clean_record
from roughmaw.io.reads.trace_names import is_trace

if TYPE_CHECKING:
    from roughmaw.io.reads.batch import ReadBatch

_RECORDS_AT_ONCE = 256


def read_sequences(path: PathLike, may_be_empty: bool = False) -> Iterator[Record]:
    """Stream the records of a file, whose format is told from its content."""
    if _is_fastq(path):
        for batch in read_batches(path, _RECORDS_AT_ONCE):
            yield from batch.records()
        return
    is_artifact = ".qza" in map(str.lower, Path(path).suffixes)
    fasta = artifact_member(path, "*.fasta", "FeatureData[Sequence]") if is_artifact else b""
    with open_input(path) as stream, _naming(path):
        source = io.BytesIO(fasta) if is_artifact else stream
        records = _read_trace(source) if is_trace(Path(path)) else _read_fasta(source)
        if first := next(records, None):
            yield first
        elif not may_be_empty:
            raise InputError("it holds no sequences")
        yield from records


def read_batches(path: PathLike, size: int) -> Iterator["ReadBatch"]:
    """The same records in batches of `size`, and last a smaller one. An empty file has none."""
    from roughmaw.io.reads.batch import ReadBatch
    from roughmaw.io.reads.fastq import read_fastq

    if _is_fastq(path):
        with open_input(path) as stream, _naming(path):
            yield from read_fastq(stream, size)
    else:
        records = read_sequences(path, may_be_empty=True)
        yield from map(ReadBatch.of, iter(lambda: list(islice(records, size)), []))


def first_character(path: PathLike) -> bytes:
    with open_input(path) as stream:
        return stream.read(io.DEFAULT_BUFFER_SIZE).replace(BOM_UTF8, b"").lstrip()[:1]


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


def _is_fastq(path: PathLike) -> bool:
    return first_character(path) == b"@"


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_fasta(stream: BinaryIO) -> Iterator[Record]:
    start, header, parts = 0, "", list[str]()
    with io.TextIOWrapper(stream, encoding="utf-8", errors="backslashreplace") as text:
        # Files joined with cat keep a byte order mark each, so any line may start with one.
        for number, line in enumerate((line.lstrip("\ufeff").strip() for line in text), start=1):
            if line.startswith(">"):
                if start:
                    yield clean_record(start, header, "".join(parts).encode())
                start, header, parts = number, line[1:], []
            elif start:
                parts.append(line)
            elif line.startswith("<"):
                raise InputError("it is a web page, not FASTA or FASTQ; download it again")
            elif line:
                raise InputError(
                    f"line {number} should start with '>' (FASTA) or '@' (FASTQ), "
                    f"but starts with {line[:20]!r}"
                )
    if start:
        yield clean_record(start, header, "".join(parts).encode())


def _read_trace(stream: BinaryIO) -> Iterator[Record]:
    from Bio import SeqIO

    try:
        trace = SeqIO.read(io.BytesIO(stream.read()), "abi")
        quality = bytes(score + 33 for score in trace.letter_annotations["phred_quality"])
    except (ValueError, KeyError, struct.error) as error:
        raise InputError(f"it is not a whole Sanger trace with base calls ({error})") from error
    yield clean_record(1, trace.id, bytes(trace.seq), quality)
