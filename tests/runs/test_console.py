import logging

import pytest

from roughmaw.runs.console import StageProgress


def passes(progress, message="", level=logging.INFO, **extra):
    return progress.filter(logging.makeLogRecord({"msg": message, "levelno": level, **extra}))


@pytest.fixture
def progress():
    progress = StageProgress({"shard": "Matrix", "join": "Matrix", "page": "Report"})
    assert not passes(progress, event="workflow_started")
    return progress


def test_a_stage_takes_a_few_lines_however_many_jobs_it_has(progress, capsys):
    rules = [*["shard"] * 99, "join", "page", "all"]
    passes(progress, event="run_info", stats={rule: rules.count(rule) for rule in rules})
    for job, rule in enumerate(rules):
        assert not passes(progress, event="job_info", rule_name=rule, jobid=job)
        assert not passes(progress, event="job_finished", job_id=job)
    assert [line.partition("] ")[2] for line in capsys.readouterr().err.splitlines()] == [
        "Matrix: started",
        *(f"Matrix: {done} of 100 jobs" for done in (25, 50, 75)),
        "Matrix: done",
        "Report: started",
        "Report: done",
    ]


def test_only_routine_messages_are_held_back(progress):
    assert not passes(progress, "Select jobs to execute...")
    assert passes(progress, "Trying to restart job 3.")
    assert passes(progress, level=logging.ERROR, event="job_error")
    assert passes(StageProgress({}), "Building DAG of jobs...")  # as with --report
