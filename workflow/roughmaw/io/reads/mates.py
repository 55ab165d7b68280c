"""Paired reads, in two files or interleaved in one: telling them from single reads, and reading."""

import re
from collections.abc import Iterator
from itertools import compress, islice, pairwise, starmap, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from roughmaw.errors import InputError
from roughmaw.io.reads.record import Record, without_size
from roughmaw.io.reads.sequences import read_batches, read_sequences
from roughmaw.io.reads.trace_names import is_trace

if TYPE_CHECKING:
    from roughmaw.io.reads.batch import ReadBatch

_FIRST_READS = 200  # by which a file is judged; filtering one mate alone leaves some in common
_LONGEST_MATE = 700  # no paired platform reads further
_PRIMER = 16  # bases at the start, which the reads of one primer share
_MOSTLY = 0.8
_MATE_SUFFIX = re.compile(r"^(\s*\S+)/[12](?!\S)")
_MATE_NUMBER = re.compile(r"\S+/([12])(?!\S)|\S+ ([12]):[YN]:")
_READ_ID_SUFFIX = re.compile(r"(?<=\.\d)(\d*)\.[12]$")  # from fastq-dump --readids


class Lane(NamedTuple):
    """Reads that are read together: single or interleaved ones, R1 and R2, or traces."""

    files: tuple[Path, ...]
    is_interleaved: bool = False
    isolate: str | None = None  # the name for the sequence of the traces

    @property
    def are_traces(self) -> bool:
        return all(map(is_trace, self.files))

    @property
    def is_paired(self) -> bool:
        return self.is_interleaved or (len(self.files) == 2 and not self.are_traces)


def read_lane(lane: Lane, size: int) -> Iterator[tuple["ReadBatch", ...]]:
    """Batches of `size` reads, alone or with a batch of their mates."""
    if lane.are_traces:
        from roughmaw.io.reads.batch import ReadBatch
        from roughmaw.io.reads.isolates import assemble

        yield (ReadBatch.of(assemble(lane.isolate, lane.files).records),)
        return
    if not lane.is_paired:
        yield from zip(read_batches(lane.files[0], size))
        return
    pairs: Iterator[tuple[ReadBatch, ...]]
    if lane.is_interleaved:
        pairs = (
            (b.every_other(0), b.every_other(1)) for b in read_batches(lane.files[0], 2 * size)
        )
    else:
        pairs = zip_longest(*(read_batches(file, size) for file in lane.files))
    for number, batches in enumerate(pairs):
        ours, theirs = ([h.split(None, 1)[0] for h in b.headers] if b else [] for b in batches)
        if ours != theirs:
            for pair, (one, other) in enumerate(zip_longest(ours, theirs), start=number * size + 1):
                if not (one and other and _same_read(one, other)):
                    raise _out_of_step(lane, pair, one, other)
        yield batches


def pair_headers(headers: list[str]) -> list[str]:
    """Without the /1 or /2 that ends the id of a mate."""
    return [_MATE_SUFFIX.sub(r"\1", header) if "/" in header else header for header in headers]


def first_reads(path: Path) -> list[Record]:
    return list(islice(read_sequences(path, may_be_empty=True), _FIRST_READS))


def share_reads(first: list[Record], second: list[Record]) -> bool:
    """Whether the two have different sequences under common ids, as mates do."""
    mate_of = {_fragment(read.id): read for read in second}
    common = [(read, mate) for read in first if (mate := mate_of.get(_fragment(read.id)))]
    return any(read.sequence != mate.sequence for read, mate in common)


def cannot_be_mates(first: list[Record], second: list[Record]) -> bool:
    """Whether both are the same mate by their headers or primers, or unrelated long reads."""
    if not first or not second:
        return False
    alike = [_start_alike(*reads) for reads in zip(first, second, strict=False)]
    is_long = any(len(read.sequence) > _LONGEST_MATE for read in (*first, *second))
    return (
        {_mate_number(read) for read in (*first, *second)} in ({1}, {2})
        or sum(alike) > _MOSTLY * len(alike)
        or (is_long and not share_reads(first, second))
    )


def are_numbered_as_mates(first: Record, second: Record) -> bool:
    return (_mate_number(first), _mate_number(second)) == (1, 2)


def is_interleaved(reads: list[Record]) -> bool:
    """Mates follow each other, numbered in their headers or else all in twos."""
    follows = [
        _same_read(one.id, other.id) and one.sequence != other.sequence
        for one, other in pairwise(reads)
    ]
    if any(starmap(are_numbered_as_mates, compress(pairwise(reads), follows))):
        return True
    is_in_twos = len(follows) > 2 and all(follows[::2]) and not any(follows[1::2])
    return is_in_twos and reads[0].quality is not None


def _start_alike(one: Record, other: Record) -> bool:
    starts = zip(one.sequence[:_PRIMER], other.sequence[:_PRIMER], strict=False)
    return sum(ours == theirs != ord("N") for ours, theirs in starts) > _MOSTLY * _PRIMER


def _mate_number(read: Record) -> int | None:
    return int(match[1] or match[2]) if (match := _MATE_NUMBER.match(read.header)) else None


def _fragment(read_id: str) -> str:
    return _READ_ID_SUFFIX.sub(r"\1", _MATE_SUFFIX.sub(r"\1", without_size(read_id)))


def _same_read(one: str, other: str) -> bool:
    return one == other or _fragment(one) == _fragment(other)


def _out_of_step(lane: Lane, number: int, first: str | None, second: str | None) -> InputError:
    files = " and ".join(map(str, lane.files))
    if first and second:
        fault = f"pair {number:,} is {first!r} with {second!r}"
    elif lane.is_interleaved:
        fault = "the last read has no mate"
    else:
        fault = f"{lane.files[first is not None]} ends after {number - 1:,} reads"
    return InputError(
        f"the mates in {files} are out of step: {fault}. Trim and filter mates together or, "
        "if these are no pairs, give them as single reads"
    )
