"""A panel from one simulated cohort, on others in the forms that people bring."""

import numpy as np
import pandas as pd
import pytest

from roughmaw import InputError, predict_samples
from roughmaw.io.expression import LabelledTable
from roughmaw.io.tsv import read_tsv
from roughmaw.panels.evaluation import nested
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.report.validation import read_predictions
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.panels.transfer.calls import FLAT, NO_COMPARISON, REVERSED, TRANSFERRED

GENES, MARKERS = 200, 12
BASELINE = np.random.default_rng(0).normal(8, 1.5, GENES)
OFFSETS = np.random.default_rng(1).normal(0, 0.7, GENES)  # of another platform
CLASSES = np.array(["-ve", "pos"] * 12)  # a spreadsheet would take the first for a formula


def cohort(seed, effects=(1.25, -1.25)):
    """Log2 values, in which each class lies `effects` from the middle of the first genes."""
    values = np.random.default_rng(seed).normal(BASELINE, 0.5, (len(CLASSES), GENES))
    values[:, :MARKERS] += np.outer(np.where(CLASSES == "pos", 1, -1), np.resize(effects, MARKERS))
    return pd.DataFrame(values).add_prefix("g").add_prefix("s", axis=0)


def counts(logs):
    depths = np.random.default_rng(2).uniform(1, 3, (len(logs), 1))
    return 0 * logs.astype(int) + np.random.default_rng(3).poisson(depths * 2**logs)


def trained(table, folder):
    labelled = LabelledTable(table.to_numpy(), CLASSES, list(table.columns), list(table.index))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nested, "FOLDS", 2)
        study_panel(labelled, MARKERS).model.save(folder / "model.zip")
    return folder


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(cohort(10), tmp_path_factory.mktemp("logs"))


@pytest.fixture(scope="module")
def count_model(tmp_path_factory):
    return trained(counts(cohort(10)), tmp_path_factory.mktemp("counts"))


def test_log2_and_linear_forms_get_the_same_calls_and_risks(model, count_model, save):
    new = cohort(11, effects=(0.3, -0.3))  # many lie near the threshold
    for panel, linear, logged in (
        (model, 2**new, new),
        (model, 2 ** (new + OFFSETS), new + OFFSETS),
        (count_model, counts(new), np.log2(counts(new) + 1)),
    ):
        one, other = (predict_samples(panel, save(table)) for table in (linear, logged))
        assert one["predicted"].tolist() == other["predicted"].tolist()
        assert one["p(pos)"].tolist() == pytest.approx(other["p(pos)"].tolist(), abs=0.01)


def test_a_like_sample_gets_the_same_sure_call_alone(model, save):
    whole, alone = (predict_samples(model, save(t)) for t in (cohort(11), cohort(11)[:1]))
    assert whole["predicted"].tolist() == CLASSES.tolist()
    assert whole["probability"].median() > 0.9
    assert alone["probability"][0] == pytest.approx(whole["probability"][0])


PLATFORMS = {
    "intensities": lambda logs: 0.7 * logs + OFFSETS + 4,
    "ratios to a reference": lambda logs: 0.3 * (logs - BASELINE),
    "TPM": lambda logs: (2 ** (logs + OFFSETS)).apply(lambda row: 1e6 * row / row.sum(), axis=1),
    "an assay of the markers": lambda logs: counts(logs + OFFSETS).iloc[:, :MARKERS],
    "gaps": lambda logs: (logs + OFFSETS + 2).mask(np.eye(*logs.shape) > 0).drop(columns="g1"),
}


@pytest.mark.parametrize("platform", PLATFORMS.values(), ids=PLATFORMS)
@pytest.mark.parametrize("rows", [np.s_[:], np.s_[1::2], np.s_[2:3]], ids=["all", "a class", "one"])
def test_another_platform_is_called_rightly_and_modestly(platform, rows, model, count_model, save):
    table = save(platform(cohort(11))[rows])
    for panel in (model, count_model):
        calls = predict_samples(panel, table)
        assert calls["predicted"].tolist() == CLASSES[rows].tolist()
        assert calls["probability"].between(0.5, 0.9).all()
        assert set(calls["note"]) == {TRANSFERRED}


def test_a_cohort_with_large_offsets_is_recentred(model, save, notes):
    offsets = 3 * OFFSETS
    offsets[:MARKERS] += np.resize([3, -3], MARKERS)  # as if all were far into one class
    calls = predict_samples(model, save(cohort(11) + offsets))
    assert calls["predicted"].tolist() == CLASSES.tolist()
    assert "recentred" in notes.text


def test_one_stray_sample_leaves_the_others_as_they_were(model, save):
    new = cohort(11)
    before = predict_samples(model, save(new))
    new.iloc[3] += 5
    after = predict_samples(model, save(new))
    assert after["note"].tolist() == [TRANSFERRED * (row == 3) for row in range(len(new))]
    assert after["predicted"].equals(before["predicted"])
    assert after["probability"].drop(3).equals(before["probability"].drop(3))


def test_a_failed_run_gets_no_call(model, save):
    new = cohort(11) + OFFSETS + 2
    new.iloc[0] = 0
    calls = predict_samples(model, save(new))
    assert calls["predicted"].tolist() == ["Unassigned", *CLASSES[1:]]
    assert calls["note"][0] == FLAT


@pytest.mark.parametrize("start", [35, 10], ids=["Ct", "delta Ct"])
def test_ct_values_need_their_flag(start, model, count_model, save):
    table = save(start - cohort(11))
    for panel in (model, count_model):
        assert predict_samples(panel, table, ct=True)["predicted"].tolist() == CLASSES.tolist()
        unflagged = predict_samples(panel, table)
        assert set(zip(unflagged["predicted"], unflagged["note"], strict=True)) == {
            ("Unassigned", REVERSED)
        }
    assert set(predict_samples(model, save(cohort(11)), ct=True)["note"]) == {REVERSED}


def test_genes_that_rise_together_need_references_or_a_cohort(save, tmp_path):
    model = trained(cohort(10, effects=[1.25]), tmp_path)
    new, genes = cohort(11, effects=[1.25]) + 5, SavedPanel.load(model).genes
    assert predict_samples(model, save(new[:2]))["predicted"].tolist() == CLASSES[:2].tolist()
    assert predict_samples(model, save(new[genes]))["predicted"].tolist() == CLASSES.tolist()
    assert set(predict_samples(model, save(new[genes][:2]))["note"]) == {NO_COMPARISON}


def test_labels_give_a_validation_and_change_no_call(roughmaw, model, save, tmp_path):
    labels = np.char.upper(CLASSES).astype(object)
    labels[:4] = "pos", "", "other", "pos"  # a mistake, no label, a new class, and no values
    new = cohort(11)
    new.iloc[3] = np.nan
    table, output = save(new.assign(status=labels)), tmp_path / "calls.tsv"
    for _ in range(2):  # the second run replaces the first one's files
        said = roughmaw("predict", model, table, "--labels", "status", "-o", output).output
        assert "On 22 new samples" in said
    calls = read_predictions(output)
    assert calls["predicted"].equals(predict_samples(model, table)["predicted"])
    assert calls["class"].tolist()[:6] == ["pos", "", "other", "pos", "-ve", "pos"]
    rates = read_tsv(tmp_path / "calls.rates.tsv").iloc[0]
    assert rates["balanced_accuracy"] == pytest.approx(50 + 50 * 10 / 12, abs=0.01)
    assert rates["auc_low"] < rates["auc"] <= rates["auc_high"]
    assert "Unassigned" in (tmp_path / "calls.html").read_text(encoding="utf-8")


def test_a_validation_of_one_class_has_no_auc(roughmaw, model, save, tmp_path):
    table = save(cohort(11)[1::2].assign(status="pos", sex="F"))
    said = roughmaw("predict", model, table, "--labels", "status", "-o", tmp_path / "p.tsv").output
    assert "All 12 labelled samples are of one class, and 100.0" in said
    assert read_tsv(tmp_path / "p.rates.tsv")["auc"].isna().all()
    with pytest.raises(InputError, match="no label is one of the panel's classes"):
        predict_samples(model, table, "sex")
