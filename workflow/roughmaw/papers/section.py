"""The section that opens the report: each paper's claims, published beside measured."""

import pandas as pd

from roughmaw.papers.claims import VERDICT_RULE
from roughmaw.report.section import Section

_PAPERS = {
    "bacteria": (
        "Bacteria classification using minimal absent words",
        "Fici, Langiu, Lo Bosco and Rizzo (2018), AIMS Medical Science 5:23.",
    ),
    "cancer": (
        "Cancer classification by genetic fuzzy-rough selection",
        "Meenachi and Ramakrishnan (2018), Healthcare Technology Letters.",
    ),
}


def claims_section(claims: pd.DataFrame, judged_on: dict[str, list[str]]) -> Section:
    section = Section("Do the papers reproduce?")
    section.text(f"{VERDICT_RULE} Accuracies are in percent.")
    for paper, rows in claims.groupby("paper", sort=False):
        title, citation = _PAPERS[paper]
        section.heading(title)
        tally = ", ".join(f"{n} {verdict}" for verdict, n in rows["verdict"].value_counts().items())
        section.text(f"{citation} Of {len(rows)} claims: {tally}.")
        data = " / ".join(judged_on[paper])
        section.table(
            rows[["claim", "published", "measured", "verdict", "rule"]],
            f"{paper}_claims",
            f"Measured on {data}." if data else "None of this paper's data sets was run.",
        )
    return section
