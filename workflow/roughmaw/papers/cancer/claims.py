"""The cancer paper's claims, judged on those of its six data sets that were run."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from roughmaw.papers.cancer.cells import RATES, Cells, lead
from roughmaw.papers.claims import AHEAD, LEVEL, Claim, Judgement, named, standings, tally

_CONVINCING = 95  # percent of random subsets; the usual level of a one-sided test

# From a source, as in `Cells`, to the claimed leads: a row for each data set.
Leads = Callable[[str], pd.DataFrame | pd.Series]


def judge(tables: dict[str, pd.DataFrame]) -> Judgement:
    """A table that was not made is an empty one."""
    cells = Cells(tables["accuracy"])
    claims = [*_same_figures(cells), *_comparisons(cells, "published", ""), *_other_leads(cells)]
    own_checks = [
        *_comparisons(cells, "nested", ", selecting inside each training fold"),
        _against_chance(cells, tables["control"]),
    ]
    return Judgement(claims, list(_time_claims(tables["times"])), own_checks)


def same_count(cells: Cells) -> pd.Series:
    """Whether GSFR keeps as many features as in the paper, which may count the class column."""
    paper, ours = (cells.get(s, "gsfr", "frnn", "features") for s in ("paper", "published"))
    return (paper - ours).abs() <= 1


def _same_figures(cells: Cells) -> Iterator[Claim]:
    paper, ours = (cells.get(s, "gsfr", "frnn", "features") for s in ("paper", "published"))
    yield Claim(
        "GSFR keeps this many features",
        named(paper, 0),
        named(ours, 0),
        "within one, since the paper counts the class column for the microarrays",
        same_count(cells).tolist(),
    )
    for selector, label in [("gsfr", "with GSFR"), ("none", "on all features")]:
        paper, ours = (cells.get(s, selector, "frnn") for s in ("paper", "published"))
        yield Claim(
            f"FRNN {label} is this accurate",
            named(paper),
            named(ours),
            "level with the paper's figure",
            ((paper - ours).abs() <= cells.margin).tolist(),
            is_main=selector == "gsfr",
        )


def _comparisons(cells: Cells, protocol: str, note: str) -> Iterator[Claim]:
    claims: dict[tuple[str, str], Leads] = {
        ("GSFR makes classifiers more accurate", "ahead of all features, for each classifier"): (
            lambda s: cells.by_classifier(s, "gsfr") - cells.by_classifier(s, "none")
        ),
        ("FRNN beats the other classifiers", "with GSFR, ahead of the other six"): (
            lambda s: lead(cells.by_classifier(s, "gsfr"), "frnn")
        ),
        ("GSFR beats the other selectors", "with FRNN, ahead of CFS, CSE, PCA and WSE"): (
            lambda s: lead(cells.by_selector(s), "gsfr")
        ),
    }
    for (claim, rule), leads in claims.items():
        yield _lead_claim(claim + note, rule, leads, cells.margin, protocol)._replace(is_main=True)


def _other_leads(cells: Cells) -> Iterator[Claim]:
    yield _lead_claim(
        "GSFR keeps fewer features than the other selectors",
        "fewer than CFS, CSE, PCA and WSE",
        lambda s: lead(-cells.by_selector(s, "features"), "gsfr"),
        0 * cells.margin,
    )
    yield _lead_claim(
        "GSFR has the best sensitivity, specificity, precision and F-measure",
        "ahead of CFS, CSE, PCA and WSE, for each rate",
        lambda s: pd.DataFrame({rate: lead(cells.by_selector(s, rate), "gsfr") for rate in RATES}),
        cells.margin,
    )


def _against_chance(cells: Cells, control: pd.DataFrame) -> Claim:
    beaten = pd.Series(
        {name: control.set_index("dataset").at[name, "percent_beaten"] for name in cells.datasets}
    )
    return Claim(
        "GSFR beats random subsets of its size",
        "",
        f"percent beaten: {named(beaten, 0)}",
        f"with FRNN on the same folds, it beats at least {_CONVINCING}% of them",
        [share >= _CONVINCING for share in beaten],
    )


def _time_claims(times: pd.DataFrame) -> Iterator[Claim]:
    cells = Cells(times.assign(protocol="published"))

    def seconds(source: str, selector: str) -> pd.DataFrame:
        return cells.by_classifier(source, selector, "seconds")

    yield _lead_claim(
        "With GSFR, FRNN is the quickest classifier",
        "quicker than the other six",
        lambda s: lead(-seconds(s, "gsfr"), "frnn"),
        0 * cells.margin,
    )
    yield _lead_claim(
        "GSFR makes classifiers quicker",
        "quicker than on all features, for each classifier",
        lambda s: seconds(s, "none") - seconds(s, "gsfr"),
        0 * cells.margin,
    )


def _lead_claim(
    claim: str, rule: str, leads: Leads, margin: pd.Series, protocol: str = "published"
) -> Claim:
    paper, ours = (
        standings(pd.DataFrame(leads(source)), margin.to_numpy()[:, None])
        for source in ("paper", protocol)
    )
    checks = np.where((paper == LEVEL) & (ours == LEVEL), AHEAD, ours)
    return Claim(claim, tally(paper), tally(ours), rule, checks.tolist())
