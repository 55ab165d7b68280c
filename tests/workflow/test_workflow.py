import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from os import killpg

import pandas as pd
import pytest

from roughmaw.locations import PROJECT
from small_project import SNAKEMAKE, assert_same_results, command, planned_rules, run, write_project

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workflow")]

REPORTING = {"claims", "report", "all"}


def test_the_public_tables(finished):
    folder, _ = finished
    columns = {
        "bacteria_accuracy": "dataset rank classifier distance accuracy sd",
        "bacteria_reduction": "dataset tolerance kept_percent accuracy full_accuracy",
        "cancer_accuracy": "dataset protocol selector classifier features accuracy sd sensitivity "
        "specificity precision f_measure",
        "claims": "paper claim published measured verdict",
    }
    tables = {
        name: pd.read_csv(folder / f"results/tables/{name}.tsv", sep="\t") for name in columns
    }
    assert {name: " ".join(table.columns) for name, table in tables.items()} == columns
    assert len(tables["bacteria_accuracy"]) == 25
    assert tables["bacteria_accuracy"].query("rank == 'phylum'")["accuracy"].min() > 70
    assert tables["cancer_accuracy"].query("classifier == 'svm'")["accuracy"].min() > 50
    assert set(tables["claims"]["verdict"]) == {"not tested"}


def test_a_missing_data_set_is_named_and_a_second_run_does_nothing(finished):
    folder, first = finished
    second = run(command(folder))
    assert "Nothing to be done" in second
    for output in (first, second):
        left_out, last = output.splitlines()[-2:]
        assert left_out.startswith("Left out gisette: the mirror lacks")
        assert last == f"The report is {folder}/results/report.html"
    top = (folder / "results/report.html").read_text().partition("<main>")[0]
    assert "gisette_train.data" in top


def test_a_run_shows_stages_and_logs_each_job(finished):
    folder, output = finished
    assert len(output.splitlines()) < 60
    assert all(f"] {stage}: done" in output for stage in ("Bacteria paper", "Reads", "Report"))
    assert not planned_rules(output)
    assert "smaw_shard" in planned_rules(min(folder.glob(".snakemake/log/*")).read_text())


def test_a_data_set_is_picked_up_once_it_can_be_reached(finished, tmp_path):
    for part in ("train.data", "train.labels", "valid.data", "valid.labels"):
        (tmp_path / f"gisette_{part}").write_text("1\n")
    rules = planned_rules(run(command(finished[0], "-n"), ROUGHMAW_MIRROR=str(tmp_path)))
    assert rules == {
        "fetch_table",
        "cancer_compare",
        "cancer_compare_first",
        "cancer_search",
        "cancer_tables",
        "cancer_section",
        *REPORTING,
    }


def test_sigma_reruns_only_what_depends_on_it(finished):
    rules = planned_rules(run(command(finished[0], "-n", "--config", "bacteria={sigma: 4}")))
    assert rules == {
        "bacteria_validate",
        "bacteria_times",
        "bacteria_table",
        "bacteria_section",
        *REPORTING,
    }


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout")
    for name in ("workflow", "resources", "envs", "profiles"):
        shutil.copytree(PROJECT / name, copy / name, ignore=shutil.ignore_patterns("*.nb?"))
    for name in ("Snakefile", "config.yaml"):
        shutil.copy2(PROJECT / name, copy)
    return copy


@pytest.mark.parametrize(
    ("module", "users"),
    [
        (
            "classifiers/rdp.py",
            {"bacteria_rdp", "bacteria_times", "bacteria_table", "bacteria_section", *REPORTING},
        ),
        ("papers/cancer/figures.py", {"cancer_section", "report", "all"}),
        ("report/templates/page.css", {"panel_report", "study_report", "report", "all"}),
    ],
)
def test_editing_a_module_reruns_the_rules_that_use_it(finished, checkout, module, users):
    path = checkout / "workflow/roughmaw" / module
    original = path.read_bytes()
    path.write_bytes(original + b"\n")
    output = run(command(finished[0], "-n", checkout=checkout))
    path.write_bytes(original)
    assert planned_rules(output) == users


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("bacteria={sigam: 4}", "did you mean sigma?"),
        ("bacteria={sigma: wide}", "bacteria.sigma"),
        ("require_all_data=true", "rdp3000 is required"),
        ("mirror=nowhere", "the mirror nowhere is not a folder"),
        ("cancer={own: {khan: {table: a, labels: b}}}", "khan is a built-in data set"),
    ],
)
def test_a_bad_setting_stops_with_one_line(tmp_path, setting, message):
    output = run(command(tmp_path, "--config", setting), status=1)
    (line,) = [line for line in output.splitlines() if not line.startswith("Using workflow")]
    assert message in line


def test_a_corrupt_download_and_a_broken_fasta_each_give_one_message(tmp_path):
    for name in ("SRBCT_train.csv", "SRBCT_test.csv"):
        (tmp_path / name).write_text("<html>")
    (tmp_path / "genes.fasta").write_text(">a Bacteria;Bacillota\nMEEPQSD\n")
    (tmp_path / "config.yaml").write_text(
        "bacteria: {datasets: [], own: {genes: {sequences: genes.fasta}}}\n"
        "cancer: {datasets: [srbct, khan]}"
    )
    output = run(command(tmp_path, "fetch"), status=1, ROUGHMAW_MIRROR=str(tmp_path))
    checksum, fasta = output.splitlines()[-2:]
    assert "SRBCT_train.csv does not match its checksum" in checksum
    assert "genes.fasta: record 'a'" in fasta
    assert "Traceback" not in output
    assert "Error in rule read_own_sequences" in output
    assert [path.name for path in (tmp_path / "results/data").iterdir()] == ["khan.npz"]


def test_own_data_needs_no_paper(tmp_path):
    (write_project(tmp_path) / "config.yaml").write_text(
        "papers: []\npanels: {tumours: {table: my table.csv, labels: tumour}}"
    )
    rules = planned_rules(run(command(tmp_path, "-n")))
    assert {rule for rule in rules if "panel" not in rule} == {"report", "all"}


def test_use_as_a_module(finished, tmp_path):
    shutil.copy(finished[0] / "my gènes.fasta", tmp_path)
    (tmp_path / "config.yaml").write_text("the_hosts_own_setting: 1")
    (tmp_path / "Snakefile").write_text(
        f"module roughmaw:\n    snakefile: {str(PROJECT / 'workflow/Snakefile')!r}\n"
        "    config: {'bacteria': {'own': {'genes': {'sequences': 'my gènes.fasta'}}}}\n\n"
        "use rule * from roughmaw as roughmaw_*\n"
    )
    matrix = "results/bacteria/genes/smaw.npy"
    run([*SNAKEMAKE, "--cores", "2", matrix], cwd=tmp_path)
    assert (tmp_path / matrix).read_bytes() == (finished[0] / matrix).read_bytes()


def test_snakemakes_own_report(finished, tmp_path):
    where = ["-s", PROJECT / "Snakefile", "-d", finished[0]]  # and, as users type it, no --cores
    run([*SNAKEMAKE, *where, "--report", tmp_path / "snakemake.html"])
    assert "bacteria_genes_distances.svg" in (tmp_path / "snakemake.html").read_text()


@pytest.mark.kills
def test_twenty_kills_change_nothing(finished, tmp_path):
    folder, moments = write_project(tmp_path / "killed"), random.Random(0)
    for _ in range(20):
        job = subprocess.Popen(command(folder), start_new_session=True, stderr=subprocess.DEVNULL)
        time.sleep(moments.uniform(0.5, 3.5))
        with suppress(ProcessLookupError):
            killpg(job.pid, signal.SIGKILL)
        assert job.wait() in (0, -signal.SIGKILL)
    run(command(folder))
    assert_same_results(folder, finished[0])
