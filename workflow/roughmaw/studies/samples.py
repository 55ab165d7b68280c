"""A study's samples and their files."""

from collections.abc import Sequence
from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.ids import natural_order
from roughmaw.io.reads.mates import Lane
from roughmaw.io.reads.samples import Sample, find_samples, one_sample
from roughmaw.io.sheets.read_files import listed_files, sheet_among
from roughmaw.io.stamp import stamp

MOST_SAMPLES = 5000
MOST_BYTES = 100_000_000_000  # of all files as they are; some 400 million compressed pairs


def study_samples(reads: Sequence[PathLike]) -> list[Sample]:
    """From files and folders or a sample sheet, in the order of their names, with 2 before 10."""
    if sheet := sheet_among(reads):
        samples = [
            Sample(name, tuple(lane for files in lanes for lane in _lanes(name, files)))
            for name, lanes in listed_files(sheet).items()
        ]
    else:
        samples = find_samples(reads)
    size = sum(file.stat().st_size for sample in samples for file in sample.files)
    if len(samples) > MOST_SAMPLES or size > MOST_BYTES:
        raise InputError(
            f"the study has {len(samples):,} samples in {size / 1e9:,.0f} GB, and the limit is "
            f"{MOST_SAMPLES:,} in {MOST_BYTES / 1e9:.0f} GB; split it"
        )
    in_order = (s._replace(lanes=tuple(sorted(s.lanes))) for s in samples)
    return sorted(in_order, key=lambda sample: natural_order(sample.name))


def identity(sample: Sample) -> list[object]:
    """All that its reads depend on, for a cache's key."""
    shapes = [(len(lane.files), lane.is_interleaved) for lane in sample.lanes]
    return [sample.name, shapes, stamp(sample.files)]


def _lanes(name: str, files: tuple[Path, ...]) -> tuple[Lane, ...]:
    return (Lane(files),) if len(files) == 2 else one_sample(name, files).lanes
