"""`studies:` gives the command's files, and reruns only what a change touches."""

import shutil

import pytest
import yaml

from roughmaw import run_study
from roughmaw.runs import studies
from roughmaw.studies.files import RESULTS
from roughmaw.studies.settings import StudySettings
from small_project import STUDY, command, planned_rules, run
from study_fixtures import decisions_in, results_in

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workflow")]


def test_the_workflow_writes_what_the_command_does(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(finished[0])
    run_study("run1", tmp_path, **STUDY)
    for name in [*RESULTS, "counts/genus.tsv"]:
        ours = (finished[0] / "results/studies/my mice" / name).read_bytes()
        assert ours == (tmp_path / name).read_bytes(), name
    assert "Communities differ by diet" in (finished[0] / "results/report.html").read_text()


def test_new_metadata_reruns_only_the_findings(finished, tmp_path):
    sheet = shutil.copytree(finished[0], tmp_path / "copy") / "metadata.csv"
    sheet.write_text(sheet.read_text().replace("chow", "lean"))
    planned = planned_rules(run(command(sheet.parent, "--dry-run", "studies")))
    assert planned == {"study_findings", "study_report", "studies"}


def test_inferred_settings_in_the_config_change_no_result(finished, tmp_path):
    folder, study = shutil.copytree(finished[0], tmp_path / "copy"), "results/studies/my mice"
    settings = decisions_in(folder / study, "inferred")
    assert {"primers", "length", "depth", "baseline", "blanks"} <= settings.keys()
    config = yaml.safe_load((folder / "config.yaml").read_text())
    config["studies"]["my mice"] |= settings | {"depth": int(settings["depth"])}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    run(command(folder, "studies"))
    assert decisions_in(folder / study, "given") == settings | {"compare": "diet"}
    assert results_in(folder / study) == results_in(finished[0] / study)


@pytest.mark.parametrize(("gigabytes", "jobs"), [(1.5, 0), (3.5, 3), (90, 32)])
def test_only_a_large_study_is_read_by_several_jobs(tmp_path, gigabytes, jobs):
    with (tmp_path / "gut.fastq").open("wb") as file:
        file.truncate(int(gigabytes * 1e9))
    entry = StudySettings.of(reads=tmp_path)
    assert studies.reading_jobs(entry, studies.source_files(entry)) == jobs
