"""Columns that give the label away, as a batch does when each class was run by itself."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

_ALL_BUT = 0.9  # balanced accuracy of the column alone
_MOSTLY = 0.8  # of a column's cells are numbers if it is a measurement; the rest are gaps
_FEWEST_TO_CUT = 12  # samples; a cut through fewer parts the classes by chance too often


def confounders(
    columns: Mapping[str, Sequence[str]], codes: np.ndarray, groups: np.ndarray | None
) -> list[str]:
    """The names of the columns that equal the label, or all but determine it."""
    group_of = np.arange(len(codes)) if groups is None else groups
    return [
        name
        for name, cells in columns.items()
        if _determines(_levels(cells, codes), codes, group_of)
    ]


def _levels(cells: Sequence[str], codes: np.ndarray) -> np.ndarray:
    """A column's values, numbered. A measurement is cut where the classes part best."""
    names, levels = np.unique(cells, return_inverse=True)
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce")
    is_measurement = len(names) > len(codes) / 4 and numbers.notna().mean() > _MOSTLY
    if not is_measurement or len(codes) < _FEWEST_TO_CUT:
        return levels
    from sklearn.tree import DecisionTreeClassifier

    ranks = numbers.rank().fillna(0).to_numpy()[:, None]
    tree = DecisionTreeClassifier(max_leaf_nodes=codes.max() + 1, class_weight="balanced")
    return tree.fit(ranks, codes).apply(ranks)


def _determines(levels: np.ndarray, codes: np.ndarray, groups: np.ndarray) -> bool:
    """Whether a sample's class is the usual one among the other groups' samples of its level.

    Its own group has no say, or every id of a sample or patient would count.
    """
    if len(set(zip(levels, codes, strict=True))) == len(set(levels)) == codes.max() + 1:
        return True  # the label under other names, even if it is the groups
    shares = np.eye(codes.max() + 1)[codes] / np.bincount(codes)
    of_level, of_own_group = (
        pd.DataFrame(shares).groupby(keys).transform("sum").to_numpy()
        for keys in ([levels], [levels, groups])
    )
    votes = of_level - of_own_group
    right = (votes.argmax(axis=1) == codes) & ~np.isclose(votes.max(axis=1), 0)
    return bool(np.average(right, weights=shares.sum(axis=1)) >= _ALL_BUT)
