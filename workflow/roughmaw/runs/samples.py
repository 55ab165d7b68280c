"""The files behind an entry of `reads.samples`."""

from collections.abc import Iterable
from pathlib import Path

from roughmaw.io.reads.folders import expand_folders

# A file or a folder, a list of them, or a count table with or without a FASTA file of its ASVs.
Entry = str | list[str] | dict[str, str]

_BATCH_BYTES = 100_000_000  # enough work to outweigh starting a job and loading the index
_MOST_BATCHES = 32  # each of them reads the whole sample to find its share


def read_files(entry: Entry) -> list[str]:
    """The files that hold the entry's sequences, with a folder's files in its place."""
    if isinstance(entry, dict):
        return feature_files(entry)[:1]
    paths = [entry] if isinstance(entry, str) else entry
    return list(map(str, expand_folders(list(map(Path, paths)))))


def feature_files(entry: Entry) -> list[str]:
    """The entry's ASVs and their count table, or nothing if it has plain reads."""
    if not isinstance(entry, dict):
        return []
    return [entry.get("asvs", entry["counts"]), entry["counts"]]


def batch_count(files: Iterable[str]) -> int:
    """How many jobs share a sample. A file that another rule has yet to make gets one."""
    size = sum(path.stat().st_size for path in map(Path, files) if path.is_file())
    return min(1 + size // _BATCH_BYTES, _MOST_BATCHES)
