"""Getting a built-in data set's files from a mirror or, through a cache, from the network."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.registry import RemoteFile, registry
from roughmaw.locations import ensure_cache_home

_LISTED = "the addresses in the report or in resources/registry.toml"
_KEPT_BY_A_CHECK = 30_000_000  # bytes; a larger file would hold up the start of a run
_REQUESTS_AT_ONCE = 4  # more would provoke a server's rate limit


def cache_folder() -> Path:
    ensure_cache_home()
    return Path(os.environ.get("ROUGHMAW_CACHE") or user_cache_path("roughmaw")).expanduser()


def obtain(dataset: str, mirror: PathLike | None = None) -> dict[str, Path]:
    """The data set's files by name, each checked against its checksum if it has one."""
    folder = _mirror_folder(mirror)
    return {
        file.name: _from_mirror(file, folder) if folder else _download(file)
        for file in registry()[dataset].files
    }


def why_unreachable(dataset: str, mirror: PathLike | None = None) -> str | None:
    """What is missing and how to supply it, or None if `obtain` can start."""
    return unreachable([dataset], mirror).get(dataset)


def unreachable(
    datasets: Sequence[str], mirror: PathLike | None = None, keep: bool = True
) -> dict[str, str]:
    """The data sets that `obtain` cannot get, each with the cause and how to supply it.

    With `keep`, all but the largest files go into the cache, so they are asked for only once.
    """
    folder = _mirror_folder(mirror)
    absent = {
        name: [f for f in registry()[name].files if not _is_in(folder or cache_folder(), f)]
        for name in datasets
    }
    if folder:
        return {
            name: f"{_mirror_lacks(files)} from {_LISTED}"
            for name, files in absent.items()
            if files
        }
    wanted = {file.name: file for files in absent.values() for file in files}
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        answers = pool.map(lambda file: _why_not_on_offer(file, keep), wanted.values())
        causes = dict(zip(wanted, answers, strict=True))
    return {
        name: f"{_cannot_download(failed, causes[failed[0].name])} from {_LISTED}"
        for name, files in absent.items()
        if (failed := [file for file in files if causes[file.name]])
    }


def _mirror_folder(mirror: PathLike | None) -> Path | None:
    name = mirror or os.environ.get("ROUGHMAW_MIRROR")
    if not name:
        return None
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise InputError(f"the mirror {name} is not a folder")
    return folder


def _from_mirror(file: RemoteFile, folder: Path) -> Path:
    path = folder / file.name
    if not path.is_file():
        raise InputError(f"{_mirror_lacks([file])} from {file.urls[0]}")
    if not _is_intact(path, file):
        raise InputError(f"{path} does not match its checksum; replace it with {file.urls[0]}")
    return path


def _download(file: RemoteFile) -> Path:
    """A cached copy that is damaged is downloaded again."""
    path = cache_folder() / file.name
    if path.is_file() and _is_intact(path, file):
        return path
    from roughmaw.io.transfer import TransferError, transfer

    try:
        transfer(file, path)
    except TransferError as error:
        raise InputError(f"{_cannot_download([file], str(error))} from {file.urls[0]}") from error
    return path


def _why_not_on_offer(file: RemoteFile, keep: bool) -> str:
    from roughmaw.io.transfer import TransferError, transfer

    try:
        transfer(file, cache_folder() / file.name, _KEPT_BY_A_CHECK if keep else 0)
    except TransferError as error:
        # A file that has changed is no passing trouble, so it is left for `obtain` to fail on.
        return "" if error.is_corrupt else str(error)
    except OSError as error:
        return f"the cache cannot be written: {error.strerror}; set ROUGHMAW_CACHE"
    return ""


def _is_in(folder: Path, file: RemoteFile) -> bool:
    return (folder / file.name).is_file()


def _is_intact(path: Path, file: RemoteFile) -> bool:
    if not file.sha256:
        return True  # it was read through when it came, and later damage is met on reading it
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _mirror_lacks(files: list[RemoteFile]) -> str:
    return f"the mirror lacks {_names(files)}. Fill it"


def _cannot_download(files: list[RemoteFile], cause: str) -> str:
    return f"{_names(files)} cannot be downloaded ({cause}). Run again, or fill {cache_folder()}"


def _names(files: list[RemoteFile]) -> str:
    return ", ".join(file.name for file in files)
