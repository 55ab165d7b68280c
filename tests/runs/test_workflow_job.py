import pytest

from roughmaw.errors import logger
from roughmaw.runs.job import workflow_job


def test_a_jobs_error_goes_to_its_log(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("roughmaw.runs.job.tune_process", lambda: None)  # it would outlast the test

    def job():
        with workflow_job(str(tmp_path / "job.log")):
            logger.info("a note")
            (tmp_path / "absent.csv").read_text()

    with pytest.raises(SystemExit):
        job()
    assert capsys.readouterr().err == "a note\n"
    assert (tmp_path / "job.log").read_text().splitlines() == [
        "a note",
        f"Error: {tmp_path / 'absent.csv'}: No such file or directory",
    ]
