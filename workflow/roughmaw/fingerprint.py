"""A digest of the code that a file runs and the data that this reads. It tells when a cached
result, a rule's output or a compiled kernel is stale."""

import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from roughmaw.locations import PACKAGE, RESOURCES

_IMPORT = re.compile(r"^\s*from roughmaw\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_DATA = re.compile(r'\b(PACKAGE|RESOURCES)((?: / "[^"]+")+)')


def fingerprint(files: Iterable[Path]) -> str:
    """It covers the files, every module of this package that they import at any depth, and every
    file or folder of data that one of those spells out under `PACKAGE` or `RESOURCES`."""
    waiting, seen = list(files), set()
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting += _used_by(path)
    return sha256(b"".join(sorted(map(_digest, seen)))).hexdigest()[:16]


def matching(root: Path, patterns: Iterable[str]) -> list[Path]:
    """The files under `root` that fit the patterns. A pattern whose files have moved would leave
    stale results in silence, so one that fits none is an error."""
    files = []
    for pattern in patterns:
        if not (found := [path for path in root.glob(pattern) if path.is_file()]):
            raise FileNotFoundError(f"no file under {root} matches {pattern}")
        files += found
    return files


@cache
def _used_by(path: Path) -> list[Path]:
    if path.suffix != ".py":
        return []
    text, candidates = path.read_text(encoding="utf-8"), []
    for root, parts in _DATA.findall(text):
        data = (PACKAGE if root == "PACKAGE" else RESOURCES).joinpath(*parts.split('"')[1::2])
        candidates += [data, *data.glob("[!.]*")]
    for module, names in _IMPORT.findall(text):
        stem = PACKAGE.joinpath(*module.split("."))
        submodules = ["__init__", *re.findall(r"\w+", names)] if stem.is_dir() else []
        candidates += [stem.with_suffix(".py"), *(stem / f"{name}.py" for name in submodules)]
    return [candidate for candidate in candidates if candidate.is_file()]


@cache
def _digest(path: Path) -> bytes:
    return sha256(path.read_bytes()).digest()
