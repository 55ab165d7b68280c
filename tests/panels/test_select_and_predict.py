import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from roughmaw import PanelClassifier
from roughmaw.errors import InputError
from roughmaw.io.tsv import read_tsv
from roughmaw.locations import PROJECT
from roughmaw.panels.depth.evening import Depths
from roughmaw.panels.evaluation.nested import cross_validate, held_out_masks
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.predict import predict_samples
from roughmaw.panels.report.section import headline
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.panels.select import select_panel
from roughmaw.panels.transfer.calls import NO_VALUES
from roughmaw.validation.intervals import wilson_interval
from roughmaw.validation.svm import linear_svm

# Saved by release 0.1.0 from the `frame` fixture. Never renew it: add another beside it.
FIRST_MODEL = Path(__file__).parent / "model_v1.zip"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def parts(model):
    return model._replace(panel=vars(model.panel))


def test_select_then_predict(roughmaw, frame, save, tmp_path, three_folds):
    hostile = {"UP": "=CMD()", "DOWN": "<script>$x^$"}
    table, folder = save(frame.rename(columns=hostile)), tmp_path / "my panél"
    folder.mkdir()
    (folder / "mine.txt").write_text("keep")
    said = roughmaw("select", table, "--labels", "tissue", "-o", folder).output
    assert "of 'tissue' apart in held-out samples with an AUC of 100.0%" in said
    assert "fewer samples than the 10 folds, whose rates are rough: 'normal' and 'tumour'" in said
    assert (folder / "mine.txt").read_text() == "keep"

    panel = read_tsv(folder / "panel.tsv").set_index("gene")
    assert panel["marks"].to_dict() == {"'=CMD()": "tumour", "<script>$x^$": "normal"}
    assert panel[["chosen_percent", "auc"]].eq(100).all(axis=None)
    assert read_tsv(folder / "confusion.tsv").iloc[:, 1:].to_numpy().tolist() == [[6, 0], [0, 6]]
    assert read_tsv(folder / "performance.tsv")["accuracy"].tolist()[::3] == [100, 50]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;$x^$" in page
    assert "<script>$x^$" not in page
    assert "Read 12 samples and 4 genes" in page

    new = save(frame.rename(columns=hostile).iloc[:, :0:-1].assign(EXTRA=1.5).T, "new.csv")
    assert "Unlike" not in roughmaw("predict", folder, new, "-o", tmp_path / "p.tsv").output
    assert read_tsv(tmp_path / "p.tsv")["predicted"].tolist() == frame["tissue"].tolist()


def test_other_threads_and_separators_give_the_same_bytes(frame, save, tmp_path, three_folds):
    select_panel(save(frame), "tissue", tmp_path / "out", threads=1)
    first = contents(tmp_path / "out")
    other = frame.to_csv(sep=";", decimal=",", lineterminator="\r\n").encode("utf-16")
    select_panel(save(other), "tissue", tmp_path / "out", threads=3)
    assert contents(tmp_path / "out") == first


def test_no_file_of_the_user_is_replaced(roughmaw, frame, save, tmp_path):
    table, theirs = save(frame, "panel.tsv"), save("theirs", "held_out.tsv")
    model = save(FIRST_MODEL.read_bytes(), "saved.zip")
    before = contents(tmp_path)
    for words, cause in (
        (["select", table, "--labels", "tissue", "-o", tmp_path], "also an input"),
        (["select", theirs, "--labels", "tissue", "-o", tmp_path], "not an earlier result"),
        (["select", table, "--labels", "tissue", "-o", theirs], "is a file"),
        (["select", table, "--labels", "nothing", "-o", tmp_path / "out"], "named 'nothing'"),
        (["predict", model, table, "-o", table], "also an input"),
        (["predict", model, table, "-o", model], "also an input"),
        (["predict", tmp_path, table, "-o", tmp_path / "p.tsv"], "holds no model.zip"),
    ):
        result = roughmaw(*words)
        assert (result.exit_code, result.output.count("\n")) == (1, 1)
        assert cause in result.output
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_earlier_panel_whole(
    frame, save, tmp_path, monkeypatch, three_folds
):
    def full(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "out").mkdir()
    save(FIRST_MODEL.read_bytes(), "out/model.zip")
    monkeypatch.setattr("roughmaw.panels.report.section.panel_section", full)
    with pytest.raises(InputError, match="Free some space"):
        select_panel(save(frame), "tissue", tmp_path / "out", max_genes=1)
    assert contents(tmp_path / "out") == {"model.zip": FIRST_MODEL.read_bytes()}


def test_each_fold_is_predicted_as_by_a_panel_that_never_saw_it(three_folds):
    values, codes = np.random.default_rng(0).normal(size=(15, 5)), np.arange(15) % 2
    values[::4, 1] = np.nan
    nested = cross_validate(Depths(values, "log"), codes, None, 3)
    for test in held_out_masks(codes, 0):
        panel = PanelClassifier(3).fit(values[~test], codes[~test]).panel_
        assert nested.whole.scores[0, test] == pytest.approx(
            panel.scores(values[test][:, panel.genes])
        )


def test_the_svm_is_scikit_learns():
    values, codes = np.random.default_rng(0).normal(size=(90, 2100)), np.arange(30) % 3
    values[::7, ::3], values[:, 5], test = np.nan, 1, np.arange(90) >= 30
    svm = make_pipeline(SimpleImputer(), MinMaxScaler(), SVC(kernel="linear")).fit(
        values[:30], codes
    )
    assert linear_svm(values, codes, test).tolist() == svm.predict(values[30:]).tolist()


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_intervals_are_wilsons(hits):
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert wilson_interval(hits / 20, 20) == pytest.approx(tuple(expected), abs=1e-6)


def test_a_class_in_one_group_is_named_and_never_right(frame, notes, labelled):
    groups = np.where(frame["tissue"] == "tumour", "a", "b")
    study = study_panel(labelled(frame.iloc[:, 1:].to_numpy(), frame["tissue"], groups))
    assert "lie in one group" in notes.text
    assert (study.folds, study.performance["accuracy"][0]) == (2, 0)
    assert "do not rely on these genes" in headline(study)


def test_the_first_releases_model_still_opens(save):
    predictions = predict_samples(FIRST_MODEL, save("id,DOWN,UP\na,2,14\nb,8,8\nc,,14\nd,,\n"))
    assert predictions["predicted"].tolist() == ["tumour", "normal", "tumour", "Unassigned"]
    assert predictions["p(tumour)"].tolist() == pytest.approx(
        [0.9554, 0.0807, 0.8346, np.nan], abs=1e-4, nan_ok=True
    )
    assert predictions["genes_missing"].tolist() == [0, 0, 1, 2]


def test_a_lone_sample_with_no_values_keeps_its_row(save):
    (row,) = predict_samples(FIRST_MODEL, save("id,DOWN,UP\nblank,NA,NA\n")).to_numpy().tolist()
    assert row == pytest.approx(
        ["blank", "Unassigned", np.nan, np.nan, np.nan, 2, 0, NO_VALUES], nan_ok=True
    )


def test_a_table_without_half_of_the_panel_is_refused(frame, save):
    with pytest.raises(InputError, match="lacks 1 of the panel's 2 genes: 'DOWN'"):
        predict_samples(FIRST_MODEL, save(frame[["UP", "N1"]]))
    with pytest.raises(InputError, match="none of the model's genes"):
        predict_samples(FIRST_MODEL, save(frame[["N1", "N2"]]))


@pytest.mark.parametrize("form", [np.exp2, lambda logs: 100 * 2**logs, lambda logs: logs - 7])
def test_the_first_releases_model_is_never_sure_on_another_scale(form, frame, save):
    predictions = predict_samples(FIRST_MODEL, save(form(frame[["UP", "DOWN"]])))
    assert predictions["predicted"].tolist() == frame["tissue"].tolist()
    assert predictions["probability"].max() < 0.9


def test_damage_to_any_byte_of_a_model_is_caught_or_harmless(save):
    whole, model = FIRST_MODEL.read_bytes(), parts(SavedPanel.load(FIRST_MODEL))
    flipped = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in range(len(whole))]
    messages = set()
    for content in [*flipped, *(whole[:end] for end in range(0, len(whole), 50))]:
        try:
            np.testing.assert_equal(parts(SavedPanel.load(save(content, "model.zip"))), model)
        except InputError as error:
            messages.add(str(error).rpartition("; ")[2])
    assert messages == {"run `roughmaw select` again"}


@pytest.mark.parametrize(
    ("change", "advice"),
    [({"version": 3}, "upgrade"), ({"format": "x"}, "no gene panel"), ({"genes": []}, "damaged")],
)
def test_a_foreign_model_is_refused(change, advice, tmp_path):
    with ZipFile(FIRST_MODEL) as old, ZipFile(tmp_path / "model.zip", "w") as new:
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | change))
        for name in set(old.namelist()) - {"model.json"}:
            new.writestr(name, old.read(name))
    with pytest.raises(InputError, match=advice):
        SavedPanel.load(tmp_path)


@pytest.mark.slow
def test_the_workflow_runs_a_panel_without_the_papers(frame, save, tmp_path):
    save(frame.drop(columns="tissue").T, "my table.csv")
    save(frame[["tissue"]].assign(sex=list("FFM") * 4), "about.csv")
    entry = {"table": "my table.csv", "labels": "about.csv:tissue", "predict": "my table.csv"}
    entry |= {"validate": {"table": "my table.csv"}, "genes": save("UP\nDOWN\n", "list.txt").name}
    save(json.dumps({"papers": [], "panels": {"liver": entry}}), "config.yaml")
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        PROJECT / "Snakefile",
        "-d",
        tmp_path,
        "-c1",
    ]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    predictions = read_tsv(tmp_path / "results/panels/liver/predictions.tsv")
    assert predictions["predicted"].tolist() == frame["tissue"].tolist()
    page = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert "Gene panel: liver" in page
    assert "Panel validation: liver" in page
