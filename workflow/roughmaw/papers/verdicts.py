"""Both papers' claims, from whichever result tables there are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from roughmaw.papers.bacteria import claims as bacteria
from roughmaw.papers.cancer import claims as cancer
from roughmaw.papers.claims import CHECK_VERDICTS, Judgement, claims_table

Tables = Mapping[str, pd.DataFrame]  # by names such as cancer_accuracy


def tables_of(paper: str, tables: Tables) -> dict[str, pd.DataFrame]:
    """One paper's tables, by their own names. One that was not made is empty."""
    own = {
        name.removeprefix(f"{paper}_"): t for name, t in tables.items() if name.startswith(paper)
    }
    return defaultdict(pd.DataFrame, own)


def judge(papers: Sequence[str], tables: Tables, sigma: float) -> dict[str, Judgement]:
    judges = {"bacteria": lambda own: bacteria.judge(own, sigma), "cancer": cancer.judge}
    return {paper: judges[paper](tables_of(paper, tables)) for paper in papers}


def verdict_tables(judged: Mapping[str, Judgement]) -> dict[str, pd.DataFrame]:
    """The tables `claims`, `time_claims` and `own_checks`."""
    tables = {
        kind: claims_table({paper: getattr(found, kind) for paper, found in judged.items()})
        for kind in Judgement._fields
    }
    checks = tables["own_checks"].drop(columns="published").rename(columns={"claim": "check"})
    return tables | {"own_checks": checks.replace({"verdict": CHECK_VERDICTS})}
