"""The workflow as users' files and settings change, and as runs meet, stop or are killed."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
import yaml

from roughmaw.locations import PROJECT
from small_project import SNAKEMAKE, command, planned_rules, run

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own data")]

SETTINGS = """
papers: []
reads:
  samples: {gut 1: gut.fa, soil: lanes, run: {asvs: asvs.fa, counts: counts.tsv}}
  reference: reference.fa
  taxonomy: reference.tax
  exclude: ["{no wildcard}"]
panels:
  old: {table: table.csv, labels: labels.csv}
  new: {table: table.csv, labels: labels.csv, predict: cohort.csv}
cancer:
  own: {mine: {table: table.csv, labels: labels.csv}}
bacteria:
  own: {genes: {sequences: reference.fa, taxonomy: reference.tax}}
"""
TARGETS = ["reads", "panels", "fetch"]


@pytest.fixture(scope="module")
def project(tmp_path_factory, gold, khan):
    folder = tmp_path_factory.mktemp("own data")
    genes = list(zip(*gold[:3], strict=True))[2000:2040]
    reads = "".join(f">r{i}\n{gene[1][500:750].decode()}\n" for i, gene in enumerate(genes[::10]))
    table = "id,a,b,c\n" + "".join(
        f"s{i},{a},{b},{c}\n" for i, (a, b, c) in enumerate(khan.values[:30, :3])
    )
    files = {
        "config.yaml": SETTINGS,
        "reference.fa": "".join(f">{name}\n{gene.decode()}\n" for name, gene, _ in genes),
        "reference.tax": "".join(f"{name}\t{';'.join(taxa)}\n" for name, _, taxa in genes),
        "gut.fa asvs.fa lanes/soil.fa": reads,
        "counts.tsv": "id\tskin\n" + "".join(f"r{i}\t3\n" for i in range(4)),
        "table.csv cohort.csv": table,
        "labels.csv": "id,class\n" + "".join(f"s{i},{'xy'[i % 2]}\n" for i in range(30)),
    }
    (folder / "lanes").mkdir()
    for names, text in files.items():
        for name in names.split():
            (folder / name).write_text(text)
    run(command(folder, *TARGETS))
    return folder


@pytest.fixture
def folder(project, tmp_path):
    return shutil.copytree(project, tmp_path / "copy")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@contextmanager
def editing_settings(folder):
    settings = yaml.safe_load((folder / "config.yaml").read_text())
    yield settings
    (folder / "config.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))


def test_a_copied_or_touched_project_is_idle(folder):
    assert (folder / "results/reads/taxonomy/gut 1.tsv").is_file()
    (folder / "gut.fa").touch()
    assert "Nothing to be done" in run(command(folder, *TARGETS))


@pytest.mark.parametrize(
    ("name", "readers"),
    [
        ("gut.fa", {"reads_classify"}),
        ("lanes/soil.fa", {"reads_classify"}),
        ("counts.tsv", {"reads_classify"}),
        ("reference.fa", {"reads_index", "reads_classify", "read_own_sequences"}),
        ("reference.tax", {"reads_index", "reads_classify", "read_own_sequences"}),
        ("table.csv", {"panel_select", "panel_report", "panel_predict", "read_own_table"}),
        ("labels.csv", {"panel_select", "panel_report", "panel_predict", "read_own_table"}),
        ("cohort.csv", {"panel_predict"}),
    ],
)
def test_an_input_replaced_by_an_older_file_reruns(folder, name, readers):
    (folder / name).write_text((folder / name).read_text().swapcase())
    os.utime(folder / name, (1e9, 1e9))
    later = {"reads_counts", "reads_section", *TARGETS}
    assert planned_rules(run(command(folder, "-n", *TARGETS))) - later == readers


def test_what_leaves_the_settings_loses_its_results_and_nothing_else(folder):
    results = folder / "results"
    users_own = {"reads/taxonomy/notes.tsv", "panels/old/notes.txt", "panels/old/panel.tsv"}
    for name in users_own:
        (results / name).write_text("mine")
    with editing_settings(folder) as settings:
        del settings["reads"]["samples"]["soil"], settings["panels"]["old"]
        del settings["panels"]["new"]["predict"], settings["cancer"]
    before = files_in(results)
    for harmless in ("--dry-run", "--dag", "--list-rules"):
        run(command(folder, *TARGETS, harmless))
    assert files_in(results) == before

    assert "Removed what the config no longer asks for" in run(command(folder, *TARGETS))
    theirs = {name for name in before if any(map(name.count, ["soil", "old", "predict", "mine"]))}
    assert files_in(results) == before - theirs | users_own
    assert "soil" not in (results / "reads/counts/genus.tsv").read_text()


def test_the_last_sample_takes_the_count_tables_with_it(project, tmp_path):
    for name in ("gut.fa", "reference.fa", "reference.tax"):
        shutil.copy(project / name, tmp_path)
    reads = "papers: []\nreads: {reference: reference.fa, taxonomy: reference.tax, samples: {%s}}"
    for samples in ("gut: gut.fa", ""):
        (tmp_path / "config.yaml").write_text(reads % samples)
        run(command(tmp_path, "reads"))
    assert files_in(tmp_path / "results/reads") == {"reference.index"}


@contextmanager
def running(folder, target):
    """A run that is held in its first job, with a draft beside that job's output."""
    hold = folder / "hold"
    hold.mkdir(exist_ok=True)
    (hold / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "if '/scripts/' in sys.argv[0]:\n"
        "    os.mkdir(os.environ['DRAFT'])\n"
        "    time.sleep(600)\n"
    )
    draft = (folder / target).with_name(".partial-1")
    variables = {
        "DRAFT": str(draft),
        "PYTHONPATH": os.pathsep.join([str(hold), *filter(None, sys.path)]),
    }
    process = subprocess.Popen(
        command(folder, target, "--force"),
        env=os.environ | variables,
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while not draft.exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        yield process, draft
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def test_a_live_run_is_never_touched_even_after_another_was_killed(folder):
    with (
        running(folder, "results/data/mine.npz") as (first, _),
        running(folder, "results/panels/new/predictions.tsv") as (_, draft),
    ):
        os.killpg(first.pid, signal.SIGKILL)
        first.wait()
        run(command(folder, "--dry-run", "reads"))
        assert list(folder.glob(".snakemake/locks/*"))
        with editing_settings(folder) as settings:
            del settings["panels"]
        run(command(folder, "reads"))
        assert draft.exists()
        assert (folder / "results/panels/new/model.zip").exists()


def test_a_killed_run_is_cleared_by_the_next_but_not_by_a_dry_run(folder):
    with running(folder, "results/data/mine.npz") as (_, draft):
        pass
    run(command(folder, "--dry-run", "fetch"))
    assert draft.exists()
    run(command(folder, "fetch"))
    assert not draft.exists()
    assert (folder / "results/data/mine.npz").exists()


def test_ctrl_c_ends_with_one_line(folder):
    with running(folder, "results/data/mine.npz") as (process, _):
        os.killpg(process.pid, signal.SIGINT)
        output = process.stderr.read()
    assert output.splitlines()[-1].startswith("Interrupted")
    run(command(folder, "fetch"))
    assert (folder / "results/data/mine.npz").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("reads: {samples: {a: 'a{1}.fasta'}}", "a{1}.fasta: Snakemake takes {1}"),
        ("reads: {samples: {a: pipe}}", "pipe is a pipe"),
        ("reads: {samples: {a: empty}}", "empty: the folder holds no"),
        ("panels: {a: {table: a.csv, labels: 'pipe:class'}}", "pipe is a pipe"),
    ],
)
def test_an_input_that_no_rule_could_read_stops_with_one_line(tmp_path, settings, message):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "empty").mkdir()
    (tmp_path / "config.yaml").write_text(settings)
    output = run(command(tmp_path), status=1)
    (line,) = [line for line in output.splitlines() if not line.startswith("Using workflow")]
    assert message in line


def test_a_configfile_keeps_names_as_they_were_typed(project, tmp_path):
    reads = project / "gut.fa"
    settings = tmp_path / "other.yaml"
    settings.write_text(f"papers: []\nreads: {{samples: {{010: {reads}, no: {reads}}}}}")
    output = run(command(tmp_path, "-n", "--configfile", settings))
    assert set(re.findall(r"taxonomy/(\w+)\.tsv", output)) == {"010", "no"}


def test_spaces_in_the_paths_of_python_and_the_workflow(tmp_path):
    (tmp_path / "my python").symlink_to(sys.prefix)
    python = tmp_path / "my python" / Path(sys.executable).relative_to(sys.prefix)
    checkout = tmp_path / "my checkout"
    for name in ("workflow", "resources", "envs"):
        shutil.copytree(PROJECT / name, checkout / name, ignore=shutil.ignore_patterns("*.nb?"))
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(PROJECT / name, checkout)
    run([python, *command(tmp_path / "my data", "results/data/khan.npz", checkout=checkout)[1:]])
    assert (tmp_path / "my data/results/data/khan.npz").is_file()


def test_a_remote_module_stops_with_one_line(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=PROJECT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/workflow/Snakefile"
        (tmp_path / "Snakefile").write_text(
            f"module roughmaw:\n    snakefile: {address!r}\n\nuse rule * from roughmaw\n"
        )
        output = run([*SNAKEMAKE, "-n"], status=1, cwd=tmp_path, no_proxy="127.0.0.1")
        server.shutdown()
    (line,) = output.splitlines()
    assert "cannot be a remote module" in line


def test_a_temporary_input_from_a_host_workflow_leaves_it_idle(project, tmp_path):
    settings = {"papers": [], "cancer": {"own": {"mine": {"table": "t.csv", "labels": "l.csv"}}}}
    shutil.copy(project / "labels.csv", tmp_path / "l.csv")
    (tmp_path / "Snakefile").write_text(
        f"module roughmaw:\n    snakefile: {str(PROJECT / 'workflow/Snakefile')!r}\n"
        f"    config: {settings!r}\n\nuse rule * from roughmaw\n\n"
        f"rule table:\n    output: temp('t.csv')\n    shell: 'cp \"{project}/table.csv\" t.csv'\n"
    )
    words = [*SNAKEMAKE, "--cores", "1", "fetch"]
    run(words, cwd=tmp_path)
    assert "Nothing to be done" in run(words, cwd=tmp_path)
