"""A run's settings are on record, and giving them back changes no result."""

import json

import numpy as np
import pandas as pd
import pytest

from roughmaw import select_panel
from roughmaw.decisions import given
from roughmaw.io.tsv import read_tsv
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.files import FIGURES, MODEL_FILE, TABLES
from small_project import command, run

CLASSES = ["-ve", 'late, "mild"'] * 8
FORMS = {
    "counts": lambda reads: reads,
    "shares": lambda reads: reads / reads.sum(axis=1, keepdims=True),
    "linear": lambda reads: reads - 10,
    "log": lambda reads: np.log2(reads + 1),
}


def table_in(units):
    """One class is three times as deep, and high in g20."""
    rng, codes = np.random.default_rng(0), np.arange(16) % 2
    means = np.geomspace(0.5, 500, 40) * rng.lognormal(0, 0.2, (16, 40)) * (1 + 2 * codes[:, None])
    means[:, 20] *= 1 + 4 * codes
    values = pd.DataFrame(FORMS[units](rng.poisson(means))).add_prefix("g").add_prefix("s", axis=0)
    return values.assign(state=CLASSES)


def settings(folder, source):
    rows = read_tsv(folder / "decisions.tsv", dtype=str).query("source == @source")
    assert rows["reason"].notna().all()
    return dict(zip(rows["setting"], rows["value"], strict=True))


def assert_same_results(first, second):
    for file in (MODEL_FILE, *TABLES, *FIGURES):
        assert (first / file).read_bytes() == (second / file).read_bytes(), file
    assert not settings(second, "inferred")
    assert settings(first, "inferred").items() <= settings(second, "given").items()


@pytest.mark.parametrize("units", FORMS)
def test_the_command_takes_its_settings_back(units, roughmaw, save, tmp_path, three_folds):
    words = ["select", save(table_in(units)), "--labels", "state", "--max-genes", 2]
    roughmaw(*words, "-o", tmp_path / "first")
    inferred = settings(tmp_path / "first", "inferred")
    assert inferred["units"] == units
    assert inferred["classes"] == '"-ve","late, ""mild"""'
    assert "The values run from" in (tmp_path / "first/report.html").read_text(encoding="utf-8")
    options = [f"--{setting}={value}" for setting, value in inferred.items()]
    roughmaw(*words, *options, "-o", tmp_path / "second")
    assert_same_results(tmp_path / "first", tmp_path / "second")


def test_python_takes_its_settings_back(save, tmp_path, three_folds):
    table = table_in("counts")
    table.iloc[-1, -1] = "a class of one"
    asked = {"table": save(table), "labels": "state", "max_genes": 2}
    study = select_panel(**asked, output=tmp_path / "first")
    recorded = {decision.setting: decision.value for decision in study.decisions}
    select_panel(**asked | recorded, output=tmp_path / "second")
    assert_same_results(tmp_path / "first", tmp_path / "second")


def test_a_column_that_was_left_out_is_on_record(roughmaw, save, tmp_path, three_folds):
    table = save(table_in("log").assign(age=range(40, 56)))
    words = ["select", table, "--labels", "state", "--max-genes", 2]
    roughmaw(*words, "-o", tmp_path / "first")
    inferred = settings(tmp_path / "first", "inferred")
    assert inferred["drop"] == "age"
    options = [f"--{setting}={value}" for setting, value in inferred.items()]
    roughmaw(*words, *options, "-o", tmp_path / "second")
    assert_same_results(tmp_path / "first", tmp_path / "second")


@pytest.mark.slow
def test_the_workflow_takes_its_settings_back(save, tmp_path):
    def panel(name, **keys):
        entry = {"table": save(table_in("log")).name, "labels": "state", "max_genes": 2, **keys}
        save(json.dumps({"papers": [], "panels": {name: entry}}), "config.yaml")
        run(command(tmp_path, "panels"))
        return (tmp_path / "results/panels" / name).rename(tmp_path / name)

    first = panel("first")
    assert '"name": "decisions"' in (first / "section.json").read_text(encoding="utf-8")
    assert_same_results(first, panel("second", **settings(first, "inferred")))


def test_the_readers_decisions_are_passed_on(frame, labelled, three_folds):
    groups = given("groups", "patient")
    table = labelled(frame.iloc[:, 1:].to_numpy(), frame["tissue"], decisions=(groups,))
    assert groups in study_panel(table, max_genes=1).decisions
