"""What every script of the workflow runs inside."""

import logging
from contextlib import AbstractContextManager

from roughmaw.compute.process import tune_process
from roughmaw.errors import reporting_to


def workflow_job(log: str) -> AbstractContextManager[None]:
    """Notes go to the terminal and to `log`, and an error to `log` alone.

    The workflow repeats such errors as its last lines, where they are not lost in its output.
    """
    tune_process()
    terminal = logging.StreamHandler()
    terminal.addFilter(lambda record: record.levelno < logging.ERROR)
    return reporting_to(terminal, logging.FileHandler(log, "w", encoding="utf-8"))
