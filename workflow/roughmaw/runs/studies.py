"""The files behind an entry of `studies`, and the jobs that share its samples."""

from collections.abc import Mapping
from typing import Any

from roughmaw.io.sheets.read_files import listed_files, sheet_among
from roughmaw.runs.samples import read_files, total_bytes

_JOB_BYTES = 1_000_000_000  # about a minute of one core
_MOST_JOBS = 32


def reads_of(entry: Mapping[str, Any]) -> list[str]:
    return [entry["reads"]] if isinstance(entry["reads"], str) else entry["reads"]


def source_files(entry: Mapping[str, Any]) -> list[str]:
    """All that the features are made from: reads and their sheet, or ASVs and their counts."""
    reads = reads_of(entry)
    if "counts" in entry:
        return [entry["counts"], *reads]
    if sheet := sheet_among(reads):
        lanes = [lane for lanes in listed_files(sheet).values() for lane in lanes]
        return [*reads, *read_files([str(path) for lane in lanes for path in lane])]
    return read_files(reads)


def metadata_file(entry: Mapping[str, Any]) -> str | None:
    """A sample sheet's other columns serve if no metadata is given."""
    sheet = None if "counts" in entry else sheet_among(reads_of(entry))
    return entry.get("metadata") or (str(sheet) if sheet else None)


def reading_jobs(entry: Mapping[str, Any], sources: list[str]) -> int:
    """None for a small study, which the job that finds its features reads itself."""
    jobs = 0 if "counts" in entry else total_bytes(sources) // _JOB_BYTES
    return min(jobs, _MOST_JOBS) if jobs > 1 else 0
