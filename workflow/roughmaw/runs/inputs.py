"""Users' files as the inputs of rules."""

import re
from collections.abc import Iterable
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from roughmaw.errors import InputError

_WILDCARD = re.compile(r"\{\s*[.\w]+\s*(,.*)?\}")


def check_inputs(paths: Iterable[str]) -> None:
    """Raise for a file that no rule could read. A missing one may be another rule's output."""
    for path in paths:
        if wildcard := _WILDCARD.search(path):
            raise InputError(
                f"{path}: Snakemake takes {wildcard[0]} in a path for a wildcard; "
                "rename it, or link to it under a name with no braces"
            )
        _refuse_pipe(path)


def check_labels(labels: str) -> None:
    """Raise for a pipe as `FILE` or `FILE:COLUMN`, which would pass for the name of a column."""
    _refuse_pipe(labels)
    _refuse_pipe(labels.rpartition(":")[0])


def _refuse_pipe(path: str) -> None:
    try:
        mode = Path(path).stat().st_mode
    except OSError:
        return
    if not (S_ISREG(mode) or S_ISDIR(mode)):
        raise InputError(
            f"{path} is a pipe or a device, and the workflow reads an input more than once; "
            "save it to a file"
        )
