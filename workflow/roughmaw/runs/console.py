"""What a run shows on the terminal. Snakemake's own log file keeps all that is left out here."""

import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping
from time import monotonic
from typing import Any

_REPORTS_PER_STAGE = 4
_ROUTINE_EVENTS = {
    "workflow_started", "run_info", "resources_info", "job_info", "group_info", "job_started",
    "job_finished", "progress",
}  # fmt: skip
# Routine messages that have no event. Any other one is shown, since it may matter.
_ROUTINE_OPENINGS = (
    "Building DAG of jobs", "Using shell", "Conda environments: ignored", "Select jobs to execute",
    "Activating conda environment", "Removing temporary output", "Write-protecting output",
)  # fmt: skip


class StageProgress(logging.Filter):
    """For Snakemake's terminal handler: a few lines for each stage replace those for each job.

    `stages` maps the names of rules to their stage. Warnings and errors always pass.
    """

    def __init__(self, stages: Mapping[str, str]) -> None:
        super().__init__()
        self._stages = stages
        self._began = monotonic()
        self._is_executing = False  # --report, --lint and the like keep their messages
        self._planned: Counter[str] = Counter()
        self._started: defaultdict[str, set[int]] = defaultdict(set)
        self._finished: Counter[str] = Counter()

    def filter(self, record: Any) -> bool:
        event = getattr(record, "event", None)
        self._is_executing |= event == "workflow_started"
        if record.levelno > logging.INFO or not self._is_executing:
            return True
        if event == "run_info":
            self._plan(record.stats)
        elif event == "job_info" and record.rule_name in self._stages:
            self._start(self._stages[record.rule_name], record.jobid)
        elif event == "job_finished":
            self._finish(record.job_id)
        return event not in _ROUTINE_EVENTS and not str(record.msg).startswith(_ROUTINE_OPENINGS)

    def _plan(self, jobs_by_rule: Mapping[str, int]) -> None:
        self._planned.clear()
        for rule in jobs_by_rule.keys() & self._stages.keys():
            self._planned[self._stages[rule]] += jobs_by_rule[rule]

    def _start(self, stage: str, job: int) -> None:
        if not self._started[stage]:
            self._say(stage, "started")
        self._started[stage].add(job)

    def _finish(self, job: int) -> None:
        for stage in [stage for stage, jobs in self._started.items() if job in jobs]:
            self._finished[stage] += 1
            # A checkpoint adds jobs that were not planned.
            done, total = (
                self._finished[stage],
                max(self._planned[stage], len(self._started[stage])),
            )
            if done == total:
                self._say(stage, "done")
            elif _REPORTS_PER_STAGE * done // total > _REPORTS_PER_STAGE * (done - 1) // total:
                self._say(stage, f"{done} of {total} jobs")

    def _say(self, stage: str, state: str) -> None:
        minutes, seconds = divmod(int(monotonic() - self._began), 60)
        print(f"[{minutes:2d}:{seconds:02d}] {stage}: {state}", file=sys.stderr, flush=True)
