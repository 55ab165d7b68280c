"""The files behind an entry of `reads.samples`, and the jobs that share the samples."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from roughmaw.io.reads.folders import expand_folders

# A file or a folder, a list of them, or a count table with or without a FASTA file of its ASVs.
Entry = str | list[str] | dict[str, str]

_BATCH_BYTES = 100_000_000  # enough work to outweigh starting a job and loading the index


def read_files(entry: str | list[str]) -> list[str]:
    """The files of an entry of plain reads, with a folder's files in its place."""
    paths = [entry] if isinstance(entry, str) else entry
    return list(map(str, expand_folders(list(map(Path, paths)))))


def feature_files(entry: Entry) -> list[str]:
    """The entry's count table and its ASVs, or nothing if it has plain reads."""
    return (
        [entry[key] for key in ("counts", "asvs") if key in entry]
        if isinstance(entry, dict)
        else []
    )


def batches(files_of: Mapping[str, Iterable[str]]) -> list[list[str]]:
    """The samples of each job. They keep their order, so one added last changes the last job."""
    jobs: list[list[str]] = []
    room = 0
    for name, files in files_of.items():
        size = total_bytes(files)
        if not jobs or size > room:
            jobs.append([])
            room = _BATCH_BYTES
        jobs[-1].append(name)
        room -= size
    return jobs


def total_bytes(files: Iterable[str]) -> int:
    """A file that another rule has yet to make counts for nothing."""
    return sum(path.stat().st_size for path in map(Path, files) if path.is_file())
