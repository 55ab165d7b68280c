"""From the findings to the report."""

from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.files import REPORT
from roughmaw.studies.findings.results import Findings
from roughmaw.studies.report.page import write_study_report
from roughmaw.studies.report.summary import headline
from roughmaw.studies.steps.work import Work


def write_report(work: Work) -> None:
    write_study_report(*_results(work), work.draft(REPORT))


def summary(work: Work) -> list[str]:
    """The sentences that open the report."""
    return headline(*_results(work))


def _results(work: Work) -> tuple[Findings, FeatureTable, Names]:
    return work.take(Findings), work.take(FeatureTable), work.take(Names)
