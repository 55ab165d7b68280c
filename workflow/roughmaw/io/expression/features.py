"""Which fields are features to learn from, and which only tell about the samples."""

import re
from collections.abc import Sequence

import numpy as np

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError, logger
from roughmaw.io.expression.layout import Layout, repeats
from roughmaw.io.expression.row_names import are_whole
from roughmaw.io.expression.vocabulary import (
    GENE,
    TOTAL,
    UNASSIGNED_READS,
    is_clinical,
    may_be_clinical,
)
from roughmaw.io.identifiers import is_identifier
from roughmaw.wording import listing

_MOST_CLINICAL_FEATURES = 500  # a wider table is of genes, whatever they are called
_TELLING_GENES = 1000  # enough to show what the genes' values are like
_MOST_WHOLE_GENES = 0.01  # if more are whole, as in RSEM's counts, being whole says nothing
_MOST_NAMED = 100  # in one message
_DATE = re.compile(
    r"\d{1,2}[-. /](jan|feb|m[aä]r|mrz|apr|sep|o[ck]t|nov|de[cz])\w?([-. /]\d+)?"
    r"|(mar|sep|oct|dec)-\d\d|\d{4}-\d\d-\d\d( .*)?|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}"
)


def choose_features(
    layout: Layout, samples: np.ndarray, used: list[int], keep: Sequence[str], drop: Sequence[str]
) -> tuple[np.ndarray, list[Decision]]:
    """A mask of the fields. Those in `used` hold labels or groups. What is left out is named."""
    kept, dropped = _named(layout, keep, "keep"), _named(layout, drop, "drop")
    if both := [layout.fields[field] for field in kept if field in dropped or field in used]:
        raise InputError(
            f"{layout.grid.path}: {listing(both)} cannot be kept as a feature while it is "
            "dropped, or holds the labels or the groups"
        )
    is_feature = np.ones(len(layout.fields), bool)
    is_feature[[*used, *layout.id_fields[:1]]] = False

    def leave_out(fields: Sequence[int], message: str) -> list[str]:
        fields = [field for field in fields if is_feature[field] and field not in kept]
        is_feature[fields] = False
        if names := [layout.fields[field] for field in fields]:
            logger.info(message, listing(names, _MOST_NAMED))
        return names

    leave_out(dropped, "Left out as asked: %s")
    is_feature[_unnamed_and_empty(layout)] = False
    leave_out(_not_measurements(layout), "Not taken for expression values: %s")
    clinical = leave_out(
        _clinical_among_genes(layout, samples, np.flatnonzero(is_feature).tolist()),
        "Left out as clinical or technical data, not genes: %s. Use --keep for any that a panel "
        "may draw on",
    )
    _note_odd_names([layout.fields[field] for field in np.flatnonzero(is_feature)])
    reason = "Its name or its values are those of clinical or technical data, among genes."
    return is_feature, [
        *(given("keep", name) for name in keep),
        *(given("drop", name) for name in drop),
        *(inferred("drop", name, reason) for name in dict.fromkeys(clinical)),
    ]


def _named(layout: Layout, names: Sequence[str], verb: str) -> list[int]:
    found = {
        name: layout.fields_named(name)
        or [f for f, gene in enumerate(layout.genes) if gene == name]
        for name in names
    }
    if unknown := [name for name, fields in found.items() if not fields]:
        kind = "row" if layout.genes_in_rows else "column"
        raise InputError(f"{layout.grid.path}: there is no {kind} {listing(unknown)} to {verb}")
    return [field for fields in found.values() for field in fields]


def _unnamed_and_empty(layout: Layout) -> list[int]:
    unnamed = [f for f, name in enumerate(layout.fields) if not name and not layout.text_fields[f]]
    return [field for field in unnamed if np.isnan(layout.numbers[:, field]).all()]


def _not_measurements(layout: Layout) -> list[int]:
    """Text, ids and sums. A running number would betray classes that are sorted."""

    def by_name(name: str) -> bool:
        if not name:
            return not layout.genes_in_rows  # a probe with no symbol is still a gene
        return is_identifier(name) or any(p.fullmatch(name) for p in (TOTAL, UNASSIGNED_READS))

    named = [field for field, name in enumerate(layout.fields) if by_name(name)]
    return sorted({*named, *layout.id_fields, *np.flatnonzero(layout.text_fields).tolist()})


def _clinical_among_genes(layout: Layout, samples: np.ndarray, fields: list[int]) -> list[int]:
    """Age or survival time among genes. A table of clinical features alone keeps them."""
    names = layout.fields
    clinical = {field for field in fields if is_clinical(names[field])}
    genes = [f for f in fields if f not in clinical and GENE.fullmatch(names[f])]
    others = sorted(set(fields) - clinical - set(genes))
    if len(genes) > len(others):
        return sorted(clinical.union(_unlike_genes(layout, samples, others, genes)))
    return sorted(clinical) if len(fields) > _MOST_CLINICAL_FEATURES else []


def _unlike_genes(
    layout: Layout, samples: np.ndarray, fields: list[int], genes: list[int]
) -> list[int]:
    """Doubtful fields whose values are whole where the genes' are not, or above all of theirs."""
    typical = layout.numbers[:, genes[:: 1 + len(genes) // _TELLING_GENES]][samples]
    varying = [gene for gene in typical.T if np.fmin.reduce(gene) < np.fmax.reduce(gene)]
    genes_have_fractions = sum(map(are_whole, varying)) < _MOST_WHOLE_GENES * len(varying)
    highest = np.fmax.reduce(typical, axis=None) if len(genes) <= _TELLING_GENES else np.inf

    def is_unlike(field: int) -> bool:
        numbers = layout.numbers[samples, field]
        numbers = numbers[~np.isnan(numbers)]
        if len(np.unique(numbers)) < 2:
            return False
        return np.median(numbers) > highest or (genes_have_fractions and are_whole(numbers))

    return [field for field in fields if may_be_clinical(layout.fields[field]) and is_unlike(field)]


def _note_odd_names(names: list[str]) -> None:
    if repeated := repeats(names):
        logger.info("Genes that share a name are numbered and kept apart: %s", listing(repeated))
    if dates := [name for name in names if _DATE.fullmatch(name.lower())]:
        logger.warning(
            "These gene names look like dates, which Excel makes of names such as SEPT2 and "
            "MARCH1: %s",
            listing(dates),
        )
