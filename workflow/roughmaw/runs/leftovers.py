"""The results of samples, panels and data sets that the settings no longer name."""

import glob
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from roughmaw.io.cache import ANY_DIGEST

# For each path pattern of a rule, the names that its first wildcard may take. None allows any.
Patterns = Mapping[str, Container[str] | None]
# Snakemake's record of the job that wrote a path: its `endtime` and `input`. Empty if none did.
Records = Callable[[str], Mapping[str, Any]]

# An output that names the files which its job wrote beside it, for jobs whose files are not known
# in advance. Were the folder the output, Snakemake would delete it with the user's files in it.
LISTING = ".tables"

_WILDCARD = re.compile(r"\{[^}]*\}")


def remove_results(
    folder: Path, outputs: Patterns, record_of: Records, keep: Container[str]
) -> list[str]:
    """Remove the outputs of names that are gone, and what was made from them. Return their paths.

    A file goes only if it is as a job left it, so whatever a user has added or edited stays.
    """
    stale = {path for path, _ in _unnamed(folder, outputs) if path not in keep and record_of(path)}
    if not stale:
        return []
    found = [path for pattern in outputs for path, _ in _fitting(folder, pattern)]
    sources = {path: record_of(path).get("input") or [] for path in found if path not in keep}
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
    for path in {path for path, _ in _unnamed(folder, logs)}:
        _remove(folder / path, folder)


def former_names(folder: Path, outputs: Patterns, logs: Patterns, record_of: Records) -> set[str]:
    """The names that are gone and that a job has run for. One that failed left only its log."""
    finished = {name for path, name in _unnamed(folder, outputs) if record_of(path)}
    return finished | {name for _, name in _unnamed(folder, logs)}


def remove_intermediates(folder: Path, work: str) -> None:
    """Remove a study's prepared reads. They are no job's outputs, so that they outlive a rerun."""
    for file in list((folder / work).glob(f"{ANY_DIGEST}.*")):
        _remove(file, folder)


def _unnamed(folder: Path, patterns: Patterns) -> Iterator[tuple[str, str]]:
    """Each path that fits a pattern under none of that pattern's names, and the name it has."""
    for pattern, names in patterns.items():
        if names is not None:
            found = _fitting(folder, pattern)
            yield from ((path, match[1]) for path, match in found if match[1] not in names)


def _fitting(folder: Path, pattern: str) -> Iterator[tuple[str, re.Match[str]]]:
    texts = _WILDCARD.split(pattern)
    matcher = re.compile("([^/]+)".join(map(re.escape, texts)))
    for path in glob.glob("*".join(map(glob.escape, texts)), root_dir=folder):  # noqa: PTH207
        if match := matcher.fullmatch(path):
            yield path, match


def _as_written(output: Path, ended: float) -> list[Path]:
    """The output, and the files that it lists, if nobody has touched them since their job ended."""
    if output.lstat().st_mtime != ended:
        return []
    names = output.read_text(encoding="utf-8").splitlines() if output.name == LISTING else []
    listed = map(output.with_name, names)
    return [*(file for file in listed if file.is_file() and file.stat().st_mtime <= ended), output]


def _remove(file: Path, top: Path) -> None:
    """The folders that this leaves empty go too."""
    file.unlink()
    with suppress(OSError):
        for parent in file.relative_to(top).parents[:-1]:
            (top / parent).rmdir()
