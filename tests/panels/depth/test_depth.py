from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn import datasets

from roughmaw.panels.depth.encoding import find_encoding
from roughmaw.panels.depth.evening import Depths
from roughmaw.panels.depth.scaling import thinned
from roughmaw.panels.depth.units import decide_units
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.predict import predict_samples
from roughmaw.panels.report.section import panel_section
from roughmaw.panels.saved_model import SavedPanel
from roughmaw.panels.transfer.calls import call_samples

# Saved by release 0.1.0 from `reads()`, with 3 genes at most. Never renew it.
FIRST_COUNT_MODEL = Path(__file__).parent / "model_v1_counts.zip"
CODES = np.arange(24) % 2
EVERYONE = np.ones(24, bool)


def reads(depths=1 + 3 * CODES, seed=0):
    """200 genes, of which g100 is high in class 1."""
    random = np.random.RandomState(seed)
    means = np.geomspace(0.3, 3000, 200) * random.lognormal(0, 0.2, (24, 200))
    means[:, 100] *= 1 + 4 * CODES
    return random.poisson(means * (depths * random.uniform(0.8, 1.2, 24))[:, None])


def per_million(counts):
    return 1e6 * counts / counts.sum(axis=1, keepdims=True)


def depths_of(values):
    values = values.astype(np.float32)
    return Depths(values, decide_units(values).value)


def as_frame(values):
    return pd.DataFrame(values).add_prefix("g").add_prefix("s", axis=0)


FORMS = {
    "counts": lambda counts: counts,
    "pseudocount": lambda counts: counts + 1,
    "CPM": per_million,
    "log2": lambda counts: np.log2(counts + 1),
    "log10": lambda counts: np.log10(counts + 1),
    "log of a half more": lambda counts: np.log2(counts + 0.5),
    "voom": lambda counts: np.log2(per_million(counts + 0.5)),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_counts_are_had_back(form):
    counts = reads(depths=np.full(24, 0.5))
    values = form(counts).round(5)
    encoding = find_encoding(values, decide_units(values).value)
    np.testing.assert_allclose([encoding.reads(row) for row in values], counts, rtol=1e-3)


def test_other_tables_are_left_as_they_are(khan):
    rng = np.random.default_rng(0)
    brighter = rng.normal(0, 0.3, (24, 3000)) + rng.normal(7, 1.5, 3000) + CODES[:, None]
    for values in (
        rng.random((24, 300)) < 0.2 + 0.4 * CODES[:, None],
        rng.binomial(2, 0.2 + 0.4 * CODES[:, None], (24, 300)),
        brighter.round(2),
        brighter.round(3),
        (2**brighter).round().clip(min=100),
        np.hstack([rng.normal([60, 130, 220, 75], 12, (24, 4)), rng.random((24, 6))]).round(),
        brighter.clip(min=6),
        (rng.normal(0, 1, (24, 3000)) * (0.7 + 0.3 * CODES[:, None])).clip(-1.5, 1.5),
        khan.values[:24],
        datasets.load_wine().data[::7][:24],
        datasets.load_breast_cancer().data[:24],
    ):
        depths = depths_of(values)
        assert depths.evened(depths.fair_depth(CODES, EVERYONE)).values is depths.values


def test_a_thinned_sample_is_like_a_shallow_one():
    rng = np.random.default_rng(0)
    deep, shallow = rng.poisson(40, 5000).astype(float), rng.poisson(2, 5000)
    assert ks_2samp(thinned(deep, 10_000), shallow).pvalue > 0.05
    assert thinned(deep, deep.sum()) is deep


def test_only_the_training_labels_decide_on_thinning():
    depths, training = depths_of(reads()), np.arange(24) < 16
    depth = depths.fair_depth(CODES, training)
    assert 0.5 < depth / reads()[CODES == 0].sum(axis=1).mean() < 1
    assert depths.fair_depth(np.where(training, CODES, 1 - CODES), training) == depth
    assert depths.fair_depth(np.arange(24) // 12, EVERYONE) == np.inf


def test_a_failed_sample_sets_no_depth():
    counts = reads()
    counts[0], counts[2] = 0, counts[2] // 1000
    assert depths_of(counts).fair_depth(CODES, EVERYONE) > counts[4].sum() / 2


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_predict_scales_exactly_as_training_did(form, labelled, tmp_path, three_folds):
    table = labelled(form(reads()).astype(np.float32), CODES)
    study_panel(table, max_genes=3).model.save(tmp_path / "model.zip")
    model = SavedPanel.load(tmp_path)
    for rows in (np.s_[:], np.s_[5:6], np.s_[::-1]):
        scaled = call_samples(model, table.values[rows], np.ones(200, bool), ct=False)
        np.testing.assert_array_equal(scaled.values, model.panel.training[rows])


def test_depth_that_flips_misleads_no_prediction(labelled, save, tmp_path, three_folds):
    study = study_panel(labelled(reads(), CODES), max_genes=1)
    study.model.save(tmp_path / "model.zip")
    new = as_frame(reads(4 - 3 * CODES, seed=1))
    for table in (new, new.iloc[:, :60:-1]):
        assert predict_samples(tmp_path, save(table))["predicted"].tolist() == list("01" * 12)
    new.iloc[0] = 0
    assert predict_samples(tmp_path, save(new))["predicted"][0] == "Unassigned"


@pytest.mark.parametrize(
    ("depths", "is_thinned"), [(1 + 3 * CODES, True), (np.repeat([1, 4], 12), False)]
)
def test_the_methods_say_what_was_done(depths, is_thinned, labelled, tmp_path, three_folds):
    study = study_panel(labelled(reads(depths), CODES), max_genes=1)
    methods = panel_section(study, "table", tmp_path).methods
    assert "scaled by each sample's trimmed mean" in methods
    assert ("thinned" in methods) == is_thinned == (study.model.depth.scaling.most_reads < np.inf)


def test_the_first_releases_count_model_predicts_as_it_did(save):
    new = as_frame(reads(seed=1)[:4])
    whole, part = (predict_samples(FIRST_COUNT_MODEL, save(t)) for t in (new, new.iloc[:, :160]))
    assert whole["p(1)"].tolist() == pytest.approx(
        [0.104029, 0.987153, 0.066389, 0.960451], abs=1e-6
    )
    assert part["p(1)"].tolist() == pytest.approx([0.103564, 0.98713, 0.068913, 0.95785], abs=1e-6)
