"""Which runs in a working folder are alive. Snakemake's own lock outlives a killed run."""

import fcntl
import os
import shutil
from contextlib import suppress
from pathlib import Path


class FolderLock:
    """Every run shares it for as long as it lives, and the system frees it however the run ends."""

    def __init__(self, folder: Path) -> None:
        (folder / ".snakemake").mkdir(exist_ok=True)
        self._file = os.open(folder / ".snakemake" / "roughmaw.lock", os.O_CREAT | os.O_RDWR, 0o666)

    def take_alone(self) -> bool:
        """Whether no other run is alive. If so, none starts until this one shares or ends."""
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:  # also where the file system has no locks, as nothing is then known
            return False
        return True

    def share(self) -> None:
        with suppress(OSError):
            fcntl.flock(self._file, fcntl.LOCK_SH)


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
