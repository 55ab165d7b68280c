"""The figures that the two papers report. They are compared with, and never computed from."""

import pandas as pd

from roughmaw.io.tsv import read_tsv
from roughmaw.locations import RESOURCES


def cancer_table(number: int) -> pd.DataFrame:
    """Table 1, 2, 3 or 4 of Meenachi and Ramakrishnan (2018), with rates in percent."""
    return read_tsv(RESOURCES / "published" / f"cancer_table{number}.tsv")


def bacteria_figures() -> dict[str, float]:
    """The figures in the text of Fici et al. (2018)."""
    return dict(read_tsv(RESOURCES / "published" / "bacteria.tsv").to_numpy())
