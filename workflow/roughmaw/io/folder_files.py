"""The files under a folder of per-sample counts. The workflow lists them with no heavy library."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from roughmaw.errors import InputError

COMPRESSED = r"(\.(gz|bz2|xz|zst))?"
_MAY_HOLD_COUNTS = re.compile(
    rf"([^.]*|.*\.(sf|results|tab|tsv|txt|csv|xlsx|out|(htseq[-_]?)?(counts?)?)){COMPRESSED}", re.I
)
_MOST_FILES = 200_000  # salmon leaves about 15 for each sample
_LOG_FOLDERS = {"aux_info", "libParams", "logs"}


def may_hold_counts(path: Path) -> bool:
    return bool(_MAY_HOLD_COUNTS.fullmatch(path.name))


def files_under(folder: Path) -> Iterator[Path]:
    """Links are followed, as workflow managers publish their results so."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    count = 0
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name not in _LOG_FOLDERS
            and not here.resolve().is_relative_to((here / name).resolve())
        )
        if (count := count + len(names)) > _MOST_FILES:
            raise InputError(f"{folder}: it holds over {_MOST_FILES:,} files; name a folder in it")
        yield from (here / name for name in sorted(names) if not name.startswith("."))
