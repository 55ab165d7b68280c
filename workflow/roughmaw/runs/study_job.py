"""One step of a study as a job of the workflow."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from roughmaw.io.files import Drafts
from roughmaw.runs.job import workflow_job
from roughmaw.studies.settings import StudySettings
from roughmaw.studies.steps.work import Work


@contextmanager
def study_job(snakemake: Any) -> Iterator[Work]:
    """The rule's `entry` parameter has the study's folder, and the settings that its step uses."""
    with workflow_job(snakemake.log[0]), Drafts() as drafts:
        entry = dict(snakemake.params.entry)
        folder = Path(entry.pop("folder"))
        yield Work(StudySettings.of(**entry), folder, drafts, snakemake.threads, is_split=True)
