"""Which samples come from one source, and so must share a fold."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from roughmaw.decisions import NONE, Decision, given, inferred
from roughmaw.errors import InputError, logger
from roughmaw.io.expression.join import find_key
from roughmaw.io.expression.layout import repeats
from roughmaw.io.files import PathLike
from roughmaw.io.ids import tcga_patient
from roughmaw.io.sheets.cells import unify
from roughmaw.io.sheets.roles import Role, with_role
from roughmaw.wording import listing

Sources = dict[
    str, list[str]
]  # by name, a value for each sample. Samples that share one are joined

_AND = " and "
_SAMPLE_ID, _TCGA_PATIENT = "sample id", "TCGA patient"


class Groups(NamedTuple):
    names: np.ndarray | None  # each sample's group
    source: str | None
    decision: Decision


def columns_named(groups: str | None) -> list[str]:
    """The headings that the setting may name: itself, or several joined by "and"."""
    return list(dict.fromkeys([groups, *groups.split(_AND)])) if groups else []


def given_groups(
    setting: str, samples: list[str], annotations: Sources, table: PathLike
) -> Groups | None:
    """None if the setting names something that is not known about the samples."""
    known = _own_sources(samples) | annotations
    asked = [setting] if find_key(known, setting) else setting.split(_AND)
    names = [name for word in asked if (name := find_key(known, word))]
    if len(names) < len(asked):
        return Groups(None, None, given("groups", None)) if setting.lower() == NONE else None
    sources = {name: unify(known[name], "group") for name in names}
    if ungrouped := _without_value(samples, sources):
        raise InputError(f"{table}: {setting!r} is missing for samples {listing(ungrouped)}")
    return Groups(_groups(samples, sources), _AND.join(names), given("groups", _AND.join(names)))


def default_groups(samples: list[str], labels: np.ndarray, annotations: Sources) -> Groups:
    """Groups from whatever shows that samples share a person."""
    candidates = {
        name: unify(annotations[name], "group") for name in with_role(annotations, Role.SUBJECT)
    } | _own_sources(samples)
    if len(set(samples)) <= len(set(labels)):  # the "ids" are only the classes' names
        del candidates[_SAMPLE_ID]
    sources: Sources = {}
    group_of = np.arange(len(samples))
    for name, cells in candidates.items():
        if len(set(cells)) > 1 and ((merged := _merge(group_of, cells)) != group_of).any():
            group_of, sources[name] = merged, cells
    if not sources:
        reason = "No two samples have the same id, or the same value in a column such as 'patient'."
        return Groups(None, None, inferred("groups", None, reason))
    reason = (
        f"Samples with the same {' or '.join(map(repr, sources))} share a fold: "
        f"{len(samples)} samples in {len(set(group_of))} groups."
    )
    logger.info("%s Use --groups for others", reason)
    # A sample with no value stands alone, which the setting says by naming the ids too.
    setting = [*sources, *[_SAMPLE_ID] * bool(_without_value(samples, sources))]
    decision = inferred("groups", _AND.join(setting), reason)
    return Groups(_groups(samples, sources), _AND.join(sources), decision)


def _own_sources(samples: list[str]) -> Sources:
    return {_SAMPLE_ID: samples, _TCGA_PATIENT: list(map(tcga_patient, samples))}


def _without_value(samples: list[str], sources: Sources) -> list[str]:
    return [name for name, *cells in zip(samples, *sources.values(), strict=True) if not any(cells)]


def _groups(samples: list[str], sources: Sources) -> np.ndarray:
    group_of = np.arange(len(samples))
    for cells in sources.values():
        group_of = _merge(group_of, cells)
    return _names(group_of, next(iter(sources.values())), samples)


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
