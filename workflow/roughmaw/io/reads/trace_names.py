"""Which Sanger traces are of one isolate, by the primers in their names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from roughmaw.io.reads.file_names import ENDINGS

_SEPARATORS = "._- +"
_WORD_END = r"(?![^\W_])"
_DIRECTION = re.compile(
    rf"((?<![A-Z])[FR]|(?<![^\W_])(?i:[fr]|fwd|rev|forward|reverse)){_WORD_END}"
)
# Primers are named by their place in the gene. Other small numbers are those of isolates.
_PRIMER = re.compile(
    r"(?<![^\W_])((?:[89]|27|63)[Ff]|(?:\d{3,4}|M13|16S)[FRfr]|[FR]\d{3,4}|F27|fD1|r[DP][12])"
    + _WORD_END
)


class _Label(NamedTuple):
    """A reading of a file's name, as in `soil3`, `27F`, `A01`."""

    isolate: str
    primer: str
    rest: str

    @property
    def is_forward(self) -> bool:
        return "f" in self.primer.lower()


def is_trace(path: Path) -> bool:
    return ".ab1" in map(str.lower, path.suffixes)


def is_forward(path: Path) -> bool:
    """Whether the name says that the trace was read along the gene."""
    label = _label(path, _PRIMER) or _label(path, _DIRECTION)
    return label is not None and label.is_forward


def group_traces(files: Iterable[Path]) -> Iterator[tuple[str, tuple[Path, ...]]]:
    """Each isolate's name and traces, the forward ones first.

    Traces go together if they have both directions and no primer twice. The strictest reading of
    the names is tried first, and last one that ignores what follows the primer, such as a well.
    """
    left = dict.fromkeys(files)
    for keeps_rest, pattern in product((True, False), (_DIRECTION, _PRIMER)):
        groups: dict[tuple[Path, str], dict[Path, _Label]] = defaultdict(dict)
        for file in left:
            if label := _label(file, pattern):
                name = "_".join(filter(None, [label.isolate, label.rest * keeps_rest]))
                groups[file.absolute().parent, name][file] = label
        for (folder, name), labels in groups.items():
            directions = {label.is_forward for label in labels.values()}
            if len(directions) == 2 and len({a.primer for a in labels.values()}) == len(labels):
                traces = sorted(labels, key=lambda file: (not labels[file].is_forward, file))
                yield name or folder.name, tuple(traces)
                left = {file: None for file in left if file not in labels}
    yield from ((stem_of(file), (file,)) for file in left)


def stem_of(path: Path) -> str:
    return ENDINGS.sub("", path.name) or path.name


def _label(path: Path, pattern: re.Pattern[str]) -> _Label | None:
    stem = stem_of(path)
    for match in reversed(list(pattern.finditer(stem))):
        before, after = (s.strip(_SEPARATORS) for s in (stem[: match.start()], stem[match.end() :]))
        return _Label(before or after, match[1], after if before else "")
    return None
