"""`studies:` gives the command's files, and reruns only what a change touches."""

import pytest
import yaml

from roughmaw import run_study
from roughmaw.io.references.writer import write_reference
from roughmaw.studies.files import RESULTS
from small_project import command, planned_rules, run
from study_fixtures import write_study

pytestmark = pytest.mark.slow


def test_a_study_in_the_workflow(tmp_path, monkeypatch, gold):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path)
    write_reference(gold, range(0, len(gold.ids), 50), tmp_path / "reference.fasta")
    options = {"metadata": "metadata.csv", "compare": "diet", "reference": "reference.fasta"}
    config = {"papers": [], "studies": {"my mice": {"reads": "run1", **options}}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    run(command(tmp_path))
    run_study("run1", "alone", **options)
    for name in [*RESULTS, "counts/genus.tsv"]:
        ours = (tmp_path / "results/studies/my mice" / name).read_bytes()
        assert ours == (tmp_path / "alone" / name).read_bytes(), name
    assert "Communities differ by diet" in (tmp_path / "results/report.html").read_text()

    sheet = tmp_path / "metadata.csv"
    sheet.write_text(sheet.read_text().replace("chow", "lean"))
    planned = planned_rules(run(command(tmp_path, "--dry-run")))
    assert planned == {"study_findings", "study_report", "report", "all"}
