"""A statement that can be checked, and the one rule that turns measurements into a verdict."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

MARGIN = 1.0  # points of accuracy within which two figures count as the same
AHEAD, LEVEL, BEHIND = 1.0, 0.5, 0.0  # what a claimed lead scores

VERDICT_RULE = (
    "A claim is checked once for each rank, data set or cell that it covers. Two accuracies are "
    f"level if they differ by at most {MARGIN:g} point or one sample. Where a lead is claimed, "
    "being level is half a pass, or a whole one if the paper's own figures are level too. A claim "
    "is reproduced if every check passes, partly reproduced if half do, and otherwise not "
    "reproduced. It is not tested if its data were left out."
)
# Our own checks have no paper to reproduce.
CHECK_VERDICTS = {
    "reproduced": "holds",
    "partly reproduced": "partly holds",
    "not reproduced": "does not hold",
}


class Claim(NamedTuple):
    claim: str
    published: str
    measured: str
    rule: str
    checks: Sequence[float]  # each from 0, a failure, to 1, a pass
    is_main: bool = False  # whether it counts toward the verdict on the whole paper

    @property
    def verdict(self) -> str:
        return verdict(self.checks)


class Judgement(NamedTuple):
    """What a paper's result tables show. Claims on time differ from run to run."""

    claims: list[Claim]
    time_claims: list[Claim]
    own_checks: list[Claim]

    @property
    def verdict(self) -> str:
        return verdict([fmean(c.checks) for c in self.claims if c.is_main and len(c.checks)])


def verdict(checks: Sequence[float]) -> str:
    if not len(checks):
        return "not tested"
    if min(checks) == 1:
        return "reproduced"
    return "partly reproduced" if fmean(checks) >= 0.5 else "not reproduced"


def standings(leads: ArrayLike, margin: ArrayLike = MARGIN) -> NDArray[np.float64]:
    """AHEAD, LEVEL or BEHIND for each lead."""
    gaps = np.asarray(leads, float)
    return np.select([gaps > margin, -gaps > margin], [AHEAD, BEHIND], LEVEL).ravel()


def tally(outcomes: NDArray[np.float64]) -> str:
    """
    >>> tally(standings([3, 0.5, -1, 2]))
    'ahead in 2, level in 2'
    """
    names = {"ahead": AHEAD, "level": LEVEL, "behind": BEHIND}
    counts = {name: np.sum(outcomes == score) for name, score in names.items()}
    return ", ".join(f"{name} in {count}" for name, count in counts.items() if count)


def claims_table(by_paper: Mapping[str, Iterable[Claim]]) -> pd.DataFrame:
    rows = [
        (paper, c.claim, c.published, c.measured if len(c.checks) else "", c.verdict, c.rule)
        for paper, claims in by_paper.items()
        for c in claims
    ]
    return pd.DataFrame(
        rows, columns=["paper", "claim", "published", "measured", "verdict", "rule"]
    )


def named(values: pd.Series, digits: int = 1) -> str:
    """
    >>> named(pd.Series({"order": 99.43, "genus": 90.9}))
    'order 99.4, genus 90.9'
    """
    return ", ".join(f"{name} {value:,.{digits}f}" for name, value in values.items())
