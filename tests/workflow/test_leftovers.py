"""The workflow removes all that it wrote, and nothing else."""

import shutil

import pytest
import yaml

from small_project import command, run

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workflow")]

COUNTS = ["reads/counts", "studies/my mice/counts"]


def test_a_users_files_outlive_a_rerun_and_then_the_results(finished, tmp_path):
    folder = shutil.copytree(finished[0], tmp_path / "copy")
    results, work = folder / "results", "studies/my mice/intermediate"
    by_the_command = f"studies/other/intermediate/{'a' * 24}.amplicons"
    users_own = {f"{place}/notes.tsv" for place in [*COUNTS, work]} | {by_the_command}
    for name in users_own:
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text("mine")
    of_another_reference = [results / place / "level_1.tsv" for place in COUNTS]
    for table in of_another_reference:
        table.write_text("Feature ID\tgut\nBacteria\t3\n")
    assert list((results / work).glob("*.amplicons"))

    run(command(folder, "reads", "studies", "--forcerun", "reads_counts", "study_names"))
    assert all((results / name).read_text() == "mine" for name in users_own)
    assert not any(table.exists() for table in of_another_reference)

    edited = {f"{place}/genus.tsv" for place in COUNTS}
    for name in edited:
        (results / name).write_text((results / name).read_text().replace("g__", "g__my "))
    settings = yaml.safe_load((folder / "config.yaml").read_text())
    settings["studies"], settings["reads"]["samples"] = {}, {}
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    run(command(folder, "reads"))
    left = [*results.glob("studies/**/*"), *results.glob("reads/counts/*")]
    assert {str(f.relative_to(results)) for f in left if f.is_file()} == users_own | edited
