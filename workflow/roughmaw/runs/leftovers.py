"""The results of samples, panels and data sets that the settings no longer name."""

import glob
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# For each path pattern of a rule, the names that its first wildcard may take. None allows any.
Patterns = Mapping[str, Container[str] | None]
# Snakemake's record of the job that wrote a path: its `endtime` and `input`. Empty if none did.
Records = Callable[[str], Mapping[str, Any]]

_WILDCARD = re.compile(r"\{[^}]*\}")


def remove_results(
    folder: Path, outputs: Patterns, record_of: Records, keep: Container[str]
) -> list[str]:
    """Remove the outputs of names that are gone, and what was made from them. Return their paths.

    A file goes only if it is as a job left it, so whatever a user has added or edited stays.
    """
    found = [(path, is_named) for path, is_named in _fitting(folder, outputs) if path not in keep]
    stale = {path for path, is_named in found if not is_named and record_of(path)}
    if not stale:
        return []
    sources = {path: record_of(path).get("input") or [] for path, _ in found}
    while derived := {path for path in sources.keys() - stale if stale.intersection(sources[path])}:
        stale |= derived
    removed = []
    for path in sorted(stale):
        if files := _as_written(folder / path, record_of(path).get("endtime") or 0):
            removed.append(path)
        for file in files:
            _remove(file, folder)
    return removed


def remove_logs(folder: Path, logs: Patterns) -> None:
    for path in {path for path, is_named in _fitting(folder, logs) if not is_named}:
        _remove(folder / path, folder)


def _fitting(folder: Path, patterns: Patterns) -> Iterator[tuple[str, bool]]:
    """Each path that fits a pattern, and whether it has one of that pattern's names."""
    for pattern, names in patterns.items():
        texts = _WILDCARD.split(pattern)
        matcher = re.compile("([^/]+)".join(map(re.escape, texts)))
        for path in glob.glob("*".join(map(glob.escape, texts)), root_dir=folder):  # noqa: PTH207
            if match := matcher.fullmatch(path):
                yield path, names is None or match[1] in names


def _as_written(output: Path, ended: float) -> list[Path]:
    """The output's files that nobody has touched since its job ended."""
    if output.is_dir():
        # A file that was moved in keeps its date, but not its time of change.
        return [f for f in output.iterdir() if f.is_file() and f.stat().st_ctime <= ended]
    return [output] if output.lstat().st_mtime == ended else []


def _remove(file: Path, top: Path) -> None:
    """The folders that this leaves empty go too."""
    file.unlink()
    with suppress(OSError):
        for parent in file.relative_to(top).parents[:-1]:
            (top / parent).rmdir()
