"""roughmaw away from its checkout. These tests download packages."""

import os
import shutil
import sys
from importlib.util import find_spec

import pytest

from roughmaw.locations import PROJECT
from small_project import assert_same_results, command, run, write_project

pytestmark = pytest.mark.install

UV = PROJECT / ".tools/bin/uv"


def install(requirement, folder):
    """Into a new environment, with the locked versions, so that the results can be the same."""
    run([UV, "venv", "--python", sys.executable, folder])
    locked = folder / "locked.txt"
    run([UV, "export", "--frozen", "--no-emit-project", "--no-hashes", "-o", locked], cwd=PROJECT)
    run(
        [UV, "pip", "install", "--compile-bytecode", "--python", folder, "-c", locked, requirement],
        cwd=PROJECT,
    )
    return folder / "bin/roughmaw"


def test_a_read_only_wheel(finished, tmp_path):
    run([UV, "build", "--wheel", "--out-dir", tmp_path], cwd=PROJECT)
    roughmaw = install(next(tmp_path.glob("*.whl")), tmp_path / "env")
    (package,) = (tmp_path / "env").glob("lib/*/site-packages/roughmaw")
    # Permissions do not stop root, but a file in place of each cache folder stops anyone.
    for cache in list(package.rglob("__pycache__")):
        shutil.rmtree(cache)
        cache.touch()
    before = set(package.rglob("*"))

    folder = tmp_path / "empty"
    folder.mkdir()
    run([roughmaw, "run", "--init"], cwd=folder)
    assert (folder / "config.yaml").read_text() == (PROJECT / "config.yaml").read_text()
    run([roughmaw, "run", "--cores", "2", "fetch"], cwd=folder)
    assert {"gold.fasta", "khan.npz"} <= {path.name for path in (folder / "results/data").iterdir()}

    folder = write_project(tmp_path / "project")
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    homeless = dict.fromkeys(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "ROUGHMAW_CACHE"], "")
    homeless |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}
    run([roughmaw, "run", "--cores", "2"], cwd=folder, **homeless)
    assert list(tmp_path.glob("tmp/roughmaw-*/numba/*/*.nbc"))
    assert_same_results(folder, finished[0])
    assert set(package.rglob("*")) == before


@pytest.mark.skipif(not (PROJECT / ".git").exists(), reason="not a git checkout")
def test_an_install_from_git(tmp_path):
    roughmaw = install(f"git+{PROJECT.as_uri()}", tmp_path / "env")
    (tmp_path / "config.yaml").write_text("cancer: {datasets: [khan], folds: 2, repeats: 1}")
    run([roughmaw, "run", "--cores", "2", "results/tables/cancer_accuracy.tsv"], cwd=tmp_path)
    table = (tmp_path / "results/tables/cancer_accuracy.tsv").read_text()
    assert "khan\tpublished\tcfs\tfrnn\t112\t" in table


@pytest.mark.skipif("CONDA_EXE" not in os.environ, reason="no conda is active")
def test_the_conda_environment(finished, tmp_path):
    folder = write_project(tmp_path / "project")
    run(command(folder, "--sdm", "conda"))
    # Scripts fall back on the outer environment, which would hide a package that this one lacks.
    (python,) = folder.glob(".snakemake/conda/*/bin/python")
    everything = (
        "import importlib, pkgutil, roughmaw\n"
        "for module in pkgutil.walk_packages(roughmaw.__path__, 'roughmaw.'):\n"
        "    module.name.endswith('__main__') or importlib.import_module(module.name)\n"
        "import Bio, biom, h5py, python_calamine, rdata, skbio, tqdm"
    )
    run([python, "-s", "-c", everything], PYTHONPATH=str(PROJECT / "workflow"))
    for table in ("bacteria_accuracy", "bacteria_reduction", "cancer_accuracy"):
        ours, theirs = (f / f"results/tables/{table}.tsv" for f in (folder, finished[0]))
        assert ours.read_text() == theirs.read_text()


@pytest.mark.skipif(
    not (shutil.which("slurmctld") and find_spec("snakemake_executor_plugin_slurm"))
    or os.geteuid(),
    reason="needs Slurm, `make install-slurm` and root",
)
def test_slurm_gives_the_same_bytes(finished, tmp_path):
    folder = write_project(tmp_path / "project")
    output = run([PROJECT / "tests/run_on_slurm.sh"], cwd=folder)
    assert output.count("has been submitted with SLURM jobid") > 10
    assert_same_results(folder, finished[0])
