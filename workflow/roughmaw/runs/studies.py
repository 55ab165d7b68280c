"""The files behind a study's settings, and the jobs that share its samples."""

from roughmaw.io.sheets.read_files import listed_files, sheet_among
from roughmaw.runs.samples import read_files, total_bytes
from roughmaw.studies.settings import StudySettings

_JOB_BYTES = 1_000_000_000  # about a minute of one core
_MOST_JOBS = 32


def source_files(settings: StudySettings) -> list[str]:
    """All that the features are made from: reads and their sheet, or ASVs and their counts."""
    reads = list(map(str, settings.reads))
    if settings.counts:
        return [str(settings.counts), *reads]
    if sheet := sheet_among(reads):
        lanes = [lane for lanes in listed_files(sheet).values() for lane in lanes]
        return [*reads, *read_files([str(path) for lane in lanes for path in lane])]
    return read_files(reads)


def reading_jobs(settings: StudySettings, sources: list[str]) -> int:
    """None for a small study, which the job that finds its features reads itself."""
    jobs = 0 if settings.counts else total_bytes(sources) // _JOB_BYTES
    return min(jobs, _MOST_JOBS) if jobs > 1 else 0
