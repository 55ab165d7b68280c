"""Which runs in a working folder are alive. Snakemake's own lock outlives a killed run."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from filelock import ReadWriteLock

# Another run holds the lock, or the file system has no locks, and then nothing is known.
_NOT_TO_BE_HAD = (OSError, sqlite3.Error)


class FolderLock:
    """Every run shares it for as long as it lives, and the system frees it however the run ends."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / ".snakemake" / "roughmaw.lock"
        self._path.parent.mkdir(exist_ok=True)
        self._held: ReadWriteLock | None = None

    def take_alone(self) -> bool:
        """Whether no other run is alive. If so, none starts until this one shares or ends."""
        try:
            self._anew().acquire_write(blocking=False)
        except _NOT_TO_BE_HAD:
            return False
        return True

    def share(self) -> None:
        with suppress(*_NOT_TO_BE_HAD):
            self._anew().acquire_read()

    def _anew(self) -> ReadWriteLock:
        """filelock cannot turn one kind of hold into the other."""
        if self._held:
            self._held.close()
        self._held = ReadWriteLock(self._path, is_singleton=False)
        return self._held


def clear_killed_runs(folder: Path) -> None:
    """Remove Snakemake's locks, and the drafts beside the outputs that they name.

    Only for a caller who holds the folder's lock alone.
    """
    locks = list(folder.glob(".snakemake/locks/*.lock"))
    listings = [lock.read_bytes() for lock in locks if lock.name.endswith(".output.lock")]
    outputs = [Path(os.fsdecode(line)) for listing in listings for line in listing.splitlines()]
    for place in {parent for output in outputs for parent in output.parents[:-1]}:
        for draft in list((folder / place).glob(".partial-*")):
            if draft.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
            else:
                draft.unlink()
    for lock in locks:
        lock.unlink()
