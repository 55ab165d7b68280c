"""Where the workflow and its resources are, in a wheel or in a checkout, and where caches go."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from stat import S_IFDIR, S_IRWXU
from tempfile import TemporaryFile, gettempdir, mkdtemp

PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
RESOURCES = PROJECT / "resources"


@cache
def ensure_cache_home() -> None:
    """Where the user's cache folder cannot be written, as in many containers, use a temporary one.

    numba, matplotlib, Snakemake and the downloads all follow `XDG_CACHE_HOME`.
    """
    try:
        usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        usual.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=usual).close()
    except (OSError, RuntimeError):  # the latter for a user who has no home at all
        with suppress(OSError):
            stand_in = _private_temporary_folder()
            os.environ["XDG_CACHE_HOME"] = stand_in
            os.environ.setdefault("MPLCONFIGDIR", stand_in)


def _private_temporary_folder() -> str:
    """The same one in each run, unless others could write to it: it will hold machine code."""
    folder = Path(gettempdir(), f"roughmaw-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(S_IRWXU)
    status = folder.lstat()
    is_private = status.st_uid == os.getuid() and status.st_mode == S_IFDIR | S_IRWXU
    return str(folder) if is_private else mkdtemp(prefix="roughmaw-")
