"""The class labels of a CLS file, as GSEA and GenePattern write them."""

from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.grid import Row, fold
from roughmaw.io.sheets.cells import is_missing


def cls_labels(path: Path, rows: list[Row], reading: str | None) -> list[str] | None:
    """None if the rows are no CLS file's. `reading` names the program, where the two differ."""
    words = [" ".join(row.cells).split() for row in rows]
    if words and words[0] == ["#numeric"]:
        raise InputError(f"{path}: this CLS file holds a continuous phenotype, not classes")
    has_counts = len(words) > 2 and len(words[0]) > 1 and "".join(words[0]).isdecimal()
    return _labels(path, words, reading) if has_counts and words[1][0].startswith("#") else None


def _labels(path: Path, words: list[list[str]], reading: str | None) -> list[str]:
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
    name_of = by_name if set(used) <= set(by_name) else _reading(path, used, names, reading)
    return [name_of.get(fold(label), "") for label in labels]


def _reading(path: Path, used: list[str], names: list[str], asked: str | None) -> dict[str, str]:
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
