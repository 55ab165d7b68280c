"""Working out samples from files: mates, lanes, barcode folders, interleaving and index reads."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from roughmaw.errors import InputError, logger
from roughmaw.io.files import PathLike
from roughmaw.io.reads.file_names import FileName, parse_file_name
from roughmaw.io.reads.folders import expand_folders
from roughmaw.io.reads.mates import Lane, cannot_be_mates, first_reads, read_lane
from roughmaw.io.reads.pairing import NamedLane, find_lanes

if TYPE_CHECKING:
    from roughmaw.io.reads.batch import ReadBatch

Item = TypeVar("Item")

_LONGEST_BARCODE = 30


class Sample(NamedTuple):
    name: str
    lanes: tuple[Lane, ...]

    @property
    def files(self) -> list[Path]:
        return [file for lane in self.lanes for file in lane.files]

    def batches(self, size: int) -> Iterator[tuple["ReadBatch", ...]]:
        """Up to `size` reads at a time, alone or with their mates."""
        for lane in self.lanes:
            yield from read_lane(lane, size)


def find_samples(paths: Sequence[PathLike], paired: bool | None = None) -> list[Sample]:
    """The samples in these files and folders, in the order of their first files.

    `paired` takes the files two by two as R1 and R2 or, if false, every read alone. By default
    their names and first reads decide.
    """
    groups = _by_sample(find_lanes(_read_files(paths), paired))
    samples = list(map(_sample, _distinct_names([group[0] for group in groups]), groups))
    files, pairs = sum(len(s.files) for s in samples), sum(s.lanes[0].is_paired for s in samples)
    if pairs or files > len(samples):
        logger.info("Files: %d; samples: %d; samples of pairs: %d", files, len(samples), pairs)
    return samples


def one_sample(name: str, paths: Sequence[PathLike]) -> Sample:
    """Files that the user calls one sample. Two are R1 and R2, unless they cannot be."""
    files = _read_files(paths)
    lanes = find_lanes(files, None)
    are_two_singles = len(files) == len(_by_sample(lanes)) == 2 and not lanes[0].lane.is_paired
    if are_two_singles and not cannot_be_mates(*map(first_reads, files)):
        lanes = find_lanes(files, True)
    return _sample(name, lanes)


def _read_files(paths: Sequence[PathLike]) -> dict[Path, FileName]:
    """The files with what their names say, but for those of index reads."""
    names = {file: parse_file_name(file) for file in expand_folders(list(map(Path, paths)))}
    if indexes := [file for file, name in names.items() if _holds_index_reads(file, name)]:
        logger.info("Files of index reads passed over: %d, such as %s", len(indexes), indexes[0])
    for file in indexes:
        del names[file]
    if not names:
        raise InputError("no file of reads was given" + ", but for index reads" * bool(indexes))
    return names


def _holds_index_reads(file: Path, name: FileName) -> bool:
    if not name.is_index or name.part:
        return name.is_index
    # No sequencer named this file, and a sample may be called mouse_I1.
    return (
        0 < max((len(read.sequence) for read in first_reads(file)), default=0) <= _LONGEST_BARCODE
    )


def _by_sample(lanes: list[NamedLane]) -> list[list[NamedLane]]:
    """Lanes and chunks of one name are one sample. Where a lane recurs, so does the name."""

    def identity(named: NamedLane) -> Hashable:
        lane, name = named
        return (name.sample, name.details, name.run) if name.part else lane

    groups = []
    for group in _grouped(lanes, identity):
        splits = ([group], _grouped(group, lambda n: n.lane.files[0].parent), _grouped(group, id))
        groups += next(split for split in splits if all(map(_has_each_part_once, split)))
    return groups


def _has_each_part_once(lanes: list[NamedLane]) -> bool:
    return len({name.part for _, name in lanes}) == len(lanes)


def _sample(name: str, named_lanes: list[NamedLane]) -> Sample:
    lanes = tuple(lane for lane, _ in named_lanes)
    unpaired = [lane.files[0] for lane in lanes if not lane.is_paired]
    if len(unpaired) < len(lanes) and (lone := next(filter(first_reads, unpaired), None)):
        raise InputError(f"{lone} has no mate, though the other files of sample {name!r} have")
    return Sample(name, lanes)


def _distinct_names(samples: list[NamedLane]) -> list[str]:
    """Namesakes get what tells them apart: gut_S1 and gut_S9, or run1_gut and run2_gut."""
    name_of: dict[NamedLane, str] = {}
    for namesakes in _grouped(samples, lambda named: named.name.sample):
        files = [lane.files[0].absolute() for lane, _ in namesakes]
        folders = _differences([file.parent.parts for file in files])
        details = _differences([name.details for _, name in namesakes])
        sample = namesakes[0].name.sample
        choices = (
            [sample + "".join(own) for own in details],
            ["_".join([*own, sample]) for own in folders],
            ["_".join([*own, file.name]) for own, file in zip(folders, files, strict=True)],
        )
        names = next((c for c in choices if len(set(c)) == len(c)), choices[-1])
        name_of.update(zip(namesakes, names, strict=True))
    for name, uses in Counter(name_of.values()).most_common(1):
        if uses > 1:
            raise InputError(f"several samples would be named {name!r}; rename their files")
    return [name_of[sample] for sample in samples]


def _differences(rows: list[tuple[str, ...]]) -> list[list[str]]:
    """Each row's entries at the places where the rows differ."""
    places = [column for column in zip_longest(*rows) if len(set(column)) > 1]
    return [[column[row] for column in places if column[row]] for row in range(len(rows))]


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
