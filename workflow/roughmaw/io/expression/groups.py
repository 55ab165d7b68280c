"""Which samples come from one source, and so must share a fold."""

from collections import Counter

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.classes import unify
from roughmaw.io.expression.layout import repeats
from roughmaw.io.expression.vocabulary import PERSON
from roughmaw.io.files import PathLike
from roughmaw.io.grid import fold
from roughmaw.io.ids import tcga_patient
from roughmaw.wording import listing

_FLAGS = {"", "yes", "no", "y", "n", "true", "false", "0", "1"}  # "is a patient", not which one


def named_groups(name: str, cells: list[str], samples: list[str], table: PathLike) -> np.ndarray:
    groups = np.array(unify(cells, "group"))
    if ungrouped := [samples[sample] for sample in np.flatnonzero(groups == "")]:
        raise InputError(f"{table}: {name!r} is missing for samples {listing(ungrouped)}")
    return groups


def default_groups(
    samples: list[str], labels: np.ndarray, annotations: dict[str, list[str]]
) -> tuple[np.ndarray | None, str | None]:
    """Groups from whatever shows that samples share a person, and the name of that."""
    sources = {
        name: unify(cells, "group")
        for name, cells in annotations.items()
        if PERSON.fullmatch(name) and not set(map(fold, cells)) <= _FLAGS
    }
    if len(set(samples)) > len(set(labels)):  # or the "ids" are only the classes' names
        sources["sample id"] = samples
    sources["TCGA patient"] = list(map(tcga_patient, samples))

    group_of, used = np.arange(len(samples)), []
    for name, cells in sources.items():
        if len(set(cells)) > 1 and ((merged := _merge(group_of, cells)) != group_of).any():
            group_of = merged
            used.append(name)
    if not used:
        return None, None
    logger.info(
        "Samples with the same %s share a fold: %d samples in %d groups. Use --groups for others",
        " or ".join(map(repr, used)),
        len(samples),
        len(set(group_of)),
    )
    return _names(group_of, sources[used[0]], samples), " and ".join(used)


def _merge(group_of: np.ndarray, cells: list[str]) -> np.ndarray:
    """Join the groups of samples that share a cell. A group is numbered by its first sample."""
    merged, column = group_of.copy(), np.array(cells)
    for cell in filter(None, repeats(cells)):
        linked = merged[column == cell]
        merged[np.isin(merged, linked)] = linked.min()
    return merged


def _names(group_of: np.ndarray, cells: list[str], samples: list[str]) -> np.ndarray:
    """Call a group after its first sample's person or, if that is unknown, after the sample."""
    names = {group: cells[group] or samples[group] for group in set(group_of.tolist())}
    uses = Counter(names.values())
    return np.array([names[g] if uses[names[g]] == 1 else f"{names[g]} ({g})" for g in group_of])
