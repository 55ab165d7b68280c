"""The samples on two principal components, found without their labels."""

import re

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from roughmaw.io.expression import LabelledTable
from roughmaw.io.sheets.roles import Role, with_role
from roughmaw.panels.evaluation.design import Design
from roughmaw.panels.evaluation.neighbours import high_genes_ranks

MOST_BATCHES = 8  # as many as colours tell apart
_ORIGIN = re.compile(r"(?<![a-z])(site|cent(re|er)|cohort|study)(?![a-z])", re.I)


def sample_map(values: np.ndarray, table: LabelledTable, design: Design) -> pd.DataFrame:
    ranks = high_genes_ranks(values).astype(np.float32)
    ranks -= ranks.mean(axis=0)
    is_wide = ranks.shape[1] >= len(ranks)
    products = ranks @ ranks.T if is_wide else ranks.T @ ranks
    variances, axes = eigh(products, subset_by_index=[max(len(products) - 2, 0), len(products) - 1])
    points = (axes * np.sqrt(variances.clip(min=0)) if is_wide else ranks @ axes)[:, ::-1]
    found = pd.DataFrame(points.astype(float)).reindex(columns=[0, 1], fill_value=0.0)
    found.columns = ["first", "second"]
    runs, origins = (
        with_role(table.annotations, Role.RUN),
        filter(_ORIGIN.search, table.annotations),
    )
    for name in [*design.confounders, *runs, *origins, table.grouped_by]:
        if name and 1 < len(set(table.annotations.get(name, []))) <= MOST_BATCHES:
            found.insert(2, name, table.annotations[name], allow_duplicates=True)
            break
    return found
