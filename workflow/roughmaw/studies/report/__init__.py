"""A study's report: what was found, first and in sentences, and then the evidence."""

from roughmaw.studies.report.summary import headline

__all__ = ["headline"]
