"""The table of a run's settings."""

from collections.abc import Sequence

import pandas as pd

from roughmaw.decisions import Decision
from roughmaw.report.section import Section


def add_decisions(section: Section, decisions: Sequence[Decision]) -> None:
    section.table(
        pd.DataFrame(decisions, columns=Decision._fields),
        "decisions",
        "The settings that you gave, and those that were inferred from the data. To overrule one, "
        "give it as an option of the command or as a key in config.yaml.",
    )
