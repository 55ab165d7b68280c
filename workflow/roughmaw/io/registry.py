"""The built-in data sets: where their files are, their checksums and whom to cite."""

import tomllib
from functools import cache
from typing import NamedTuple

from roughmaw.locations import RESOURCES


class RemoteFile(NamedTuple):
    name: str
    sha256: str  # empty for a FASTA file that changes at its source
    urls: list[str]


class Dataset(NamedTuple):
    name: str
    description: str
    citation: str
    files: list[RemoteFile]


@cache
def registry() -> dict[str, Dataset]:
    listed = tomllib.loads((RESOURCES / "registry.toml").read_text(encoding="utf-8"))
    files = {name: RemoteFile(name, **entry) for name, entry in listed["files"].items()}
    return {
        name: Dataset(name, **entry | {"files": [files[file] for file in entry["files"]]})
        for name, entry in listed["datasets"].items()
    }
