"""Permutation tests of diversity that keep to a design's units and blocks.

With independent samples in classes, their statistics are those of scikit-bio's `permanova` and
`permdisp` and of SciPy's `kruskal`, none of which takes subjects or a numeric column.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from roughmaw.studies.findings.design import Design

PERMANOVA, PERMDISP = "PERMANOVA", "PERMDISP"
_ROUNDING = 1e-9  # a permutation that only renames the classes must count as a tie


class Outcome(NamedTuple):
    test: str
    statistic: float
    p: float
    r_squared: float  # the share of the variation within blocks that the labels explain


def permanova(distances: NDArray[np.float64], design: Design, orders: NDArray[np.int64]) -> Outcome:
    """Anderson's (2001) pseudo-F, in the regression form of McArdle and Anderson (2001)."""
    products = design.centred(design.centred(_unit_squares(distances, design)).T) / -2
    basis = design.basis()
    explained = sum(np.sum(axis[orders] @ products * axis[orders], axis=1) for axis in basis.T)
    return _f_test(PERMANOVA, _ratio(explained, np.trace(products)), basis.shape[1], design.freedom)


def permdisp(distances: NDArray[np.float64], design: Design, orders: NDArray[np.int64]) -> Outcome:
    """Anderson's (2006) test of whether classes differ in the distance to their centroids."""
    squares = _unit_squares(distances, design)
    spreads = np.zeros(orders.shape)
    for members in design.predictors().T:
        shuffled, size = members[orders], members.sum()
        to_members = shuffled @ squares / size
        among_members = np.sum(to_members * shuffled, axis=1, keepdims=True) / size
        spreads += shuffled * np.sqrt(np.maximum(to_members - among_members / 2, 0))
    spreads, basis = design.centred(spreads.T).T, design.basis()
    explained = sum(np.sum(axis[orders] * spreads, axis=1) ** 2 for axis in basis.T)
    shares = _ratio(explained, np.sum(spreads**2, axis=1))
    return _f_test(PERMDISP, shares, basis.shape[1], design.freedom)


def rank_test(values: NDArray[np.float64], design: Design, orders: NDArray[np.int64]) -> Outcome:
    """Kruskal and Wallis's H for classes, or Spearman's correlation for numbers."""
    ranks = design.centred(rankdata((design.averaging @ values).round(10)))
    if not design.classes:
        design = design._replace(values=rankdata(design.values))
    shares = _explained(ranks, design, orders)
    within = " within subjects" * bool(design.blocks.any())
    if design.classes:
        name, statistic = "Kruskal-Wallis", design.freedom * shares[0]
    else:
        name, statistic = "Spearman", np.sign(ranks @ design.values) * np.sqrt(shares[0])
    return Outcome(name + within, float(statistic), _p(shares), float(shares[0]))


def least_p(design: Design, orders: NDArray[np.int64]) -> float:
    """The p of a perfect difference, which few samples keep from being small."""
    return _p(_explained(design.centred(design.values.astype(float)), design, orders))


def _explained(
    centred: NDArray[np.float64], design: Design, orders: NDArray[np.int64]
) -> NDArray[np.float64]:
    explained = sum((axis[orders] @ centred) ** 2 for axis in design.basis().T)
    return _ratio(explained, centred @ centred)


def _unit_squares(distances: NDArray[np.float64], design: Design) -> NDArray[np.float64]:
    """Mean squared distances between units. Unlike centroids', more samples do not shrink them."""
    squares = design.averaging @ (design.averaging @ distances**2).T
    np.fill_diagonal(squares, 0)
    return squares


def _f_test(name: str, shares: NDArray[np.float64], terms: int, freedom: int) -> Outcome:
    share = float(shares[0])
    statistic = share / terms / max((1 - share) / (freedom - terms), _ROUNDING**2)
    return Outcome(name, statistic, _p(shares), share)


def _ratio(part: NDArray | float, whole: NDArray | float) -> NDArray[np.float64]:
    return np.where(whole > _ROUNDING**2, part / np.maximum(whole, _ROUNDING**2), 0.0)


def _p(shares: NDArray[np.float64]) -> float:
    return float(np.mean(shares >= shares[0] - _ROUNDING))
