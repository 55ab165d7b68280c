"""Files of class labels: CLS, a plain list, or a table with sample ids."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.classes import is_missing
from roughmaw.io.expression.vocabulary import is_identifier
from roughmaw.io.grid import fold, read_rows, split_header, tidy
from roughmaw.wording import listing

_MOST_CELLS = 10_000_000
_LABEL_NAMES = {"label", "labels", "class", "classes", "condition", "phenotype", "diagnosis"}


class LabelFile(NamedTuple):
    path: Path
    header: list[str]  # which may be the first sample's row
    rows: list[list[str]]

    def column(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]


def read_label_file(path: Path, name: str | None) -> LabelFile:
    """`name` is what followed the colon in `FILE:COLUMN`. For a CLS file it picks the reading."""
    rows, cells = [], 0
    for row in read_rows(path):
        rows.append(row)
        if (cells := cells + len(row.cells)) > _MOST_CELLS:
            raise InputError(f"{path}: a file of labels may have at most {_MOST_CELLS:,} cells")
    words = [" ".join(row.cells).split() for row in rows]
    if words and words[0] == ["#numeric"]:
        raise InputError(f"{path}: this CLS file holds a continuous phenotype, not classes")
    is_cls = len(words) > 2 and len(words[0]) > 1 and "".join(words[0]).isdecimal()
    if is_cls and words[1][0].startswith("#"):
        return LabelFile(path, ["class"], [[label] for label in _cls_labels(path, words, name)])
    header, body = split_header(iter(rows), path)
    return LabelFile(path, header, [[tidy(cell) for cell in row.cells] for row in body])


def label_column(file: LabelFile, name: str | None, candidates: list[int]) -> int:
    """The column called `name` or, with no name, the only one that can be meant."""
    names = {fold(name)} if name else _LABEL_NAMES
    found = [column for column in candidates if fold(file.header[column]) in names]
    if name is None and not found:
        found = [c for c in candidates if len(candidates) == 1 or _could_be_classes(file, c)]
    if len(found) != 1:
        raise InputError(
            f"{file.path}: say which column holds the labels, as '{file.path}:COLUMN'; "
            f"it has {listing([file.header[column] for column in candidates], 20)}"
        )
    if name is None and len(candidates) > 1:
        logger.info("%s: the labels are taken from %r", file.path.name, file.header[found[0]])
    return found[0]


def _could_be_classes(file: LabelFile, column: int) -> bool:
    sizes = Counter(map(fold, file.column(column)))
    shared = sum(size > 1 for label, size in sizes.items() if not is_missing(label))
    return shared > 1 and not is_identifier(file.header[column])


def _cls_labels(path: Path, words: list[list[str]], reading: str | None) -> list[str]:
    """Labels are the names of line 2, or stand for them in one of two ways."""
    names = " ".join(words[1]).removeprefix("#").split()
    labels = [label for line in words[2:] for label in line]
    declared = [count.lstrip("0") for count in words[0][:2]]
    if declared != [str(len(labels)), str(len(names))]:
        raise InputError(
            f"{path}: line 1 declares {' and '.join(declared)} as the numbers of samples and "
            f"classes, but there are {len(labels)} labels and {len(names)} class names"
        )
    by_name = {fold(name): name for name in names}
    used = [
        key for key in dict.fromkeys(map(fold, labels)) if key in by_name or not is_missing(key)
    ]
    if len(used) > len(names):
        raise InputError(f"{path}: there are more kinds of label than line 2 has class names")
    name_of = by_name if set(used) <= set(by_name) else _cls_reading(path, used, names, reading)
    return [name_of.get(fold(label), "") for label in labels]


def _cls_reading(
    path: Path, used: list[str], names: list[str], asked: str | None
) -> dict[str, str]:
    """GSEA gives the names to labels in their order of use, and GenePattern by their numbers."""
    gsea = dict(zip(used, names, strict=False))
    numbered = {str(number): name for number, name in enumerate(names, int("0" not in used))}
    if not set(used) <= set(numbered) or gsea.items() <= numbered.items():
        return gsea
    readings = {"gsea": gsea, "genepattern": numbered}
    if fold(asked or "") not in readings:
        label = next(label for label in used if gsea[label] != numbered[label])
        raise InputError(
            f"{path}: its labels do not come in the order 0, 1 …, so GSEA reads {label} as "
            f"{gsea[label]!r} and GenePattern as {numbered[label]!r}; say which is meant, as "
            f"'{path}:gsea' or '{path}:genepattern'"
        )
    return readings[fold(asked or "")]
