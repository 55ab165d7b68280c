"""Both papers' claims, from whichever result tables there are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from roughmaw.papers.bacteria import claims as bacteria_claims
from roughmaw.papers.cancer import claims as cancer_claims
from roughmaw.papers.claims import claims_table


def judge(
    papers: Sequence[str], tables: Mapping[str, pd.DataFrame], sigma: float
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, list[str]]]:
    """The claims on accuracy, those on time, and the data sets that each paper was judged on."""
    table = defaultdict(pd.DataFrame, tables)
    fixed, own, sweep = (table[f"bacteria_{name}"] for name in ("accuracy", "own_sigma", "sweep"))
    on_accuracy = {
        "bacteria": bacteria_claims.accuracy_claims(fixed, own, sweep, sigma),
        "cancer": cancer_claims.accuracy_claims(table["cancer_accuracy"], table["cancer_control"]),
    }
    on_time = {
        "bacteria": bacteria_claims.time_claims(table["bacteria_times"]),
        "cancer": cancer_claims.time_claims(table["cancer_times"]),
    }
    run = set(table["bacteria_accuracy"].get("dataset", []))
    judged_on = {
        "bacteria": list(run & {bacteria_claims.PAPER_DATASET}),
        "cancer": cancer_claims.Cells(table["cancer_accuracy"]).datasets,
    }
    accuracy, time = (
        pd.concat(claims_table(paper, claims[paper]) for paper in papers)
        for claims in (on_accuracy, on_time)
    )
    return accuracy, time, judged_on
