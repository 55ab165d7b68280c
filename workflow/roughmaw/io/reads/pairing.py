"""Which files are each other's mates, by their names and their first reads."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from roughmaw.errors import InputError
from roughmaw.io.reads.file_names import FileName, Mark
from roughmaw.io.reads.mates import (
    Lane,
    are_numbered_as_mates,
    cannot_be_mates,
    first_reads,
    is_interleaved,
    share_reads,
)
from roughmaw.io.reads.trace_names import group_traces, is_trace


class NamedLane(NamedTuple):
    lane: Lane
    name: FileName


class _Match(NamedTuple):
    """Two files whose names differ only as those of mates do."""

    first: Path
    second: Path
    mark: Mark


def find_lanes(names: dict[Path, FileName], paired: bool | None) -> list[NamedLane]:
    """Each file in one lane, in the order of the files. See `find_samples` for `paired`."""
    place = {file: number for number, file in enumerate(names)}
    lanes = _isolates(list(filter(is_trace, names)), paired)
    names = {file: name for file, name in names.items() if not is_trace(file)}
    if paired is False:
        lanes += [NamedLane(Lane((file,)), _as_single(name)) for file, name in names.items()]
    else:
        lanes += (_two_by_two if paired else _by_evidence)(names, list(_matches(names)))
    return sorted(lanes, key=lambda named: min(map(place.__getitem__, named.lane.files)))


def _isolates(traces: list[Path], paired: bool | None) -> list[NamedLane]:
    if paired and len(traces) % 2:
        raise InputError(f"paired traces come as forward then reverse, but {traces[-1]} is alone")
    if paired is None:
        groups = list(group_traces(traces))
    else:
        given = [tuple(traces[i : i + 1 + paired]) for i in range(0, len(traces), 1 + paired)]
        groups = [(next(group_traces(files))[0], files) for files in given]
    # A trace that comes by itself is a file of one read, with that read's id.
    return [
        NamedLane(Lane(files, isolate=name if len(traces) > 1 else None), FileName(name))
        for name, files in groups
    ]


def _by_evidence(names: dict[Path, FileName], matches: list[_Match]) -> Iterator[NamedLane]:
    verdicts = [_are_mates(match, names[match.first]) for match in matches]
    taken: set[Path] = set()
    for match, verdict in zip(matches, verdicts, strict=True):
        # An empty control shows nothing, so it goes by the rest of its run.
        if (any(verdicts) if verdict is None else verdict) and taken.isdisjoint(match[:2]):
            taken.update(match[:2])
            yield _pair(match, names)
    matched = {file for match in matches for file in match[:2]}
    for file, name in names.items():
        if file not in taken:
            lone_marks = [
                m for m in name.marks if m.is_plain and m.mate == 1 and file not in matched
            ]
            own = name._replace(sample=lone_marks[0].sample or name.sample) if lone_marks else name
            yield NamedLane(Lane((file,), is_interleaved(first_reads(file))), own)


def _two_by_two(names: dict[Path, FileName], matches: list[_Match]) -> Iterator[NamedLane]:
    match_of = {frozenset(match[:2]): match for match in reversed(matches)}
    files = iter(names)
    for first in files:
        if is_interleaved(first_reads(first)):
            yield NamedLane(Lane((first,), is_interleaved=True), names[first])
        elif (second := next(files, None)) is None:
            raise InputError(f"paired reads come as R1 then R2, but {first} has no mate")
        elif match := match_of.get(frozenset((first, second))):
            yield _pair(match, names)
        else:
            yield NamedLane(Lane((first, second)), names[first])


def _matches(names: dict[Path, FileName]) -> Iterator[_Match]:
    """Those by plain marks come first. Where several files have one name, a folder holds a pair."""
    holders: dict[tuple[str, int], list[Path]] = defaultdict(list)
    for file, name in names.items():
        for mark in name.marks:
            holders[mark.pair, mark.mate].append(file)
    firsts = [(file, mark) for file, name in names.items() for mark in name.marks if mark.mate == 1]
    for file, mark in sorted(firsts, key=lambda first: not first[1].is_plain):
        seconds = holders[mark.pair, 2]
        if len(seconds) > 1 or len(holders[mark.pair, 1]) > 1:
            seconds = [second for second in seconds if second.parent == file.parent]
        yield from (_Match(file, second, mark) for second in seconds)


def _are_mates(match: _Match, name: FileName) -> bool | None:
    """Mates that have fallen out of step are still mates, so that reading them is refused."""
    if name.part:  # the sequencer named them
        return True
    first, second = first_reads(match.first), first_reads(match.second)
    if not first or not second:
        return True if match.mark.is_plain else None
    if cannot_be_mates(first, second):
        return False
    is_fastq = first[0].quality is not None
    if match.mark.is_plain:
        return is_fastq or share_reads(first, second)
    # The ASVs of day_1.fasta and day_2.fasta may well share ids.
    return is_fastq and (share_reads(first, second) or are_numbered_as_mates(first[0], second[0]))


def _pair(match: _Match, names: dict[Path, FileName]) -> NamedLane:
    sample = match.mark.sample or match.first.absolute().parent.name
    return NamedLane(Lane(match[:2]), names[match.first]._replace(sample=sample))


def _as_single(name: FileName) -> FileName:
    """A sequencer's R1 and R2 are two samples when they are not read as pairs."""
    mates = tuple(f"_R{mark.mate}" for mark in name.marks if name.part)
    return name._replace(details=name.details + mates)
