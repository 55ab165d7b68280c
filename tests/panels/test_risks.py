import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from roughmaw import InputError, predict_samples
from roughmaw.panels.calibration import Calibration
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.model import LinearPanel
from roughmaw.panels.report.section import headline, panel_section
from roughmaw.panels.results import find_panel

RARE = np.arange(100) < 19


def test_calibration_finds_the_true_risks():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=20_000)
    true = expit(2 * scores - 2)
    both = np.column_stack([0 * scores, 0.1 * scores + 0.1])
    calibration = Calibration.fit(both, (rng.random(len(true)) < true).astype(int))
    evidence = calibration.evidence(both)
    assert calibration.risks(evidence)[:, 1] == pytest.approx(true, abs=0.02)
    assert np.mean(evidence.argmax(axis=1) == (true > true.mean())) > 0.99


@pytest.mark.slow
def test_with_no_signal_the_risk_is_the_prevalence(labelled, three_folds):
    noise = np.random.default_rng(0).normal(size=(600, 40))
    study = study_panel(labelled(noise[:100], RARE), max_genes=5)
    panel = study.model.panel
    new = panel.calibration.risks(panel.evidence(noise[100:, panel.genes]))[:, 1]
    for risks in (new, study.held_out["p(True)"]):
        assert risks.mean() == pytest.approx(0.19, abs=0.03)
    assert np.mean((new - np.resize(RARE, 500)) ** 2) < 0.19 * 0.81 + 0.01
    assert study.performance["brier"][0] < 0.19 * 0.81 + 0.01
    assert "not clearly better than chance" in headline(study)


@pytest.mark.slow
def test_a_weak_signal_in_a_rare_class_is_called_and_believed(labelled, three_folds):
    values, rare = np.random.default_rng(0).normal(size=(200, 4)), np.resize(RARE, 200)
    values[:, 0] += rare
    study = study_panel(labelled(values, rare), max_genes=2)
    assert 60 < study.auc < 80
    assert study.class_rates["sensitivity"].min() > 50
    assert study.beats_chance
    assert study.confusion.iloc[:, 1:].sum(axis=1).tolist() == [162, 38]


def test_the_report_names_the_smallest_panel_symbols_and_batch(labelled, tmp_path, three_folds):
    values, codes = np.random.default_rng(0).normal(size=(24, 6)), np.arange(24) % 2
    values[:, :3] += 9 * codes[:, None]
    about = {"symbols": dict.fromkeys(["g0", "g1", "g2"], "ESR1")}
    study = study_panel(labelled(values, codes, annotations={"Batch": list("aab" * 8)}, **about))
    assert "The first gene alone does as well" in headline(study)
    panel_section(study, "table", tmp_path)
    assert "ESR1" in (tmp_path / "genes.svg").read_text(encoding="utf-8")
    assert "By Batch" in (tmp_path / "samples.svg").read_text(encoding="utf-8")


def test_a_panel_keeps_to_the_listed_genes(frame, save, three_folds):
    listed = save("\ufeffGene,Probe\r\ndown,1\r\nN1,2\r\nOTHER,3\r\n", "assay.csv")
    model = find_panel(save(frame), "tissue", genes=listed).model
    assert model.genes[0] == "DOWN"
    assert set(model.needed) <= {"DOWN", "N1"}
    with pytest.raises(InputError, match="names none of the table's genes"):
        find_panel(save(frame), "tissue", genes=save("OTHER\n", "assay.csv"))


def test_rare_taxa_that_mark_a_class_are_found_in_any_units(labelled, save, tmp_path, three_folds):
    rng, codes = np.random.default_rng(0), np.arange(160) % 2
    present = np.full((160, 60), 0.4)
    present[:, :6] = np.where(codes, 0.4, 0.02)[:, None]
    present[:, -5:] = 1
    means = np.geomspace(20, 2000, 60) * rng.lognormal(0, 1, present.shape)
    reads = rng.poisson(means * (rng.random(present.shape) < present))
    model = study_panel(labelled(reads[:100], codes[:100]), max_genes=8).model
    assert isinstance(model.panel, LinearPanel)
    assert sum(int(taxon[1:]) < 6 for taxon in model.genes) >= 5

    model.save(tmp_path / "model.zip")
    new = pd.DataFrame(reads[100:]).add_prefix("g").add_prefix("s", axis=0)
    calls = predict_samples(tmp_path, save(new))["predicted"]
    assert np.mean(calls.astype(int) == codes[100:]) > 0.8
    for form in (100 * new.div(new.sum(axis=1), axis=0), np.log2(new + 1)):
        assert predict_samples(tmp_path, save(form))["predicted"].equals(calls)
    only_its_own = new[:1].loc[:, new.iloc[0] > 0]
    assert predict_samples(tmp_path, save(only_its_own))["predicted"][0] == calls[0]
