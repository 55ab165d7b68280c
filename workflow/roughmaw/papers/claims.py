"""A paper's claim, and the one rule that turns measurements into a verdict."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

MARGIN = 1.0  # points of accuracy within which two figures count as the same

VERDICT_RULE = (
    "Each claim is checked as its rule says, once for each rank, data set or cell that it covers. "
    "It is reproduced if every check passes, partly reproduced if at least half do, and otherwise "
    "not reproduced. It is not tested if its data were left out."
)


class Claim(NamedTuple):
    claim: str
    published: str
    measured: str
    rule: str
    checks: Sequence[bool]

    @property
    def verdict(self) -> str:
        if not len(self.checks):
            return "not tested"
        if all(self.checks):
            return "reproduced"
        return "partly reproduced" if 2 * sum(self.checks) >= len(self.checks) else "not reproduced"


def claims_table(paper: str, claims: Iterable[Claim]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "paper": paper,
            "claim": claim.claim,
            "published": claim.published,
            "measured": claim.measured if len(claim.checks) else "",
            "verdict": claim.verdict,
            "rule": claim.rule,
        }
        for claim in claims
    )


def listed(values: Iterable[float], digits: int = 1) -> str:
    return " / ".join(f"{value:,.{digits}f}" for value in values)
