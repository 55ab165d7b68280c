import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

from roughmaw import PanelClassifier
from roughmaw.benchmarks import panel_accuracy, panel_outside, panel_peers
from roughmaw.benchmarks.panel_speed import time_fit, time_select, write_large_table
from roughmaw.io.builtin_tables import load_table
from roughmaw.io.expression import read_labelled_table
from roughmaw.io.table import Table
from roughmaw.panels.genes import searches as panel_search
from roughmaw.panels.model import FuzzyRoughPanel, LinearPanel

FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)


@pytest.fixture
def data(frame):
    return frame.drop(columns="tissue"), frame["tissue"]


def test_it_names_its_genes_and_predicts(data):
    model = PanelClassifier().fit(*data)
    assert model.get_feature_names_out().tolist() == ["UP", "DOWN"]
    assert model.predict(data[0]).tolist() == data[1].tolist()
    assert model.predict_proba(data[0]).sum(axis=1) == pytest.approx(1)
    assert PanelClassifier(1, random_state=None).fit(*data).get_support().sum() == 1


def test_a_logarithm_changes_no_gene_and_no_call(data):
    values, labels = data
    logged, raw = (PanelClassifier().fit(table, labels) for table in (values, 2**values))
    assert logged.genes_.tolist() == raw.genes_.tolist()
    assert raw.predict(2 ** (values + 0.3)).tolist() == labels.tolist()


def test_constant_and_empty_genes_are_never_chosen(data):
    values, labels = data[0].assign(N1=5.0, N2=np.nan), data[1]
    values.iloc[0, 0] = np.nan
    model = PanelClassifier().fit(values, labels)
    assert model.get_support().tolist() == [True, True, False, False]
    assert np.isfinite(model.predict_proba(values * np.nan)).all()
    flat = PanelClassifier().fit(np.ones((5, 2)), list("abbab"))
    assert not flat.get_support().any()
    assert flat.predict([[1, 1]]).tolist() == ["b"]


@pytest.mark.parametrize("kind", [FuzzyRoughPanel, LinearPanel])
def test_a_class_that_training_lacks_is_never_predicted(kind):
    panel = kind.fit(np.arange(1), np.array([[1.0], [2], [8], [9]]), np.array([1, 1, 2, 2]), 3)
    assert panel.scores(np.array([[0.0], [10]])).argmax(axis=1).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("settings", "labels", "cause"),
    [
        ({"search": "x"}, "ab", "search must"),
        ({"max_genes": 0}, "ab", ">= 1"),
        ({}, "aa", "one class"),
    ],
)
def test_bad_settings_and_labels_are_refused(settings, labels, cause):
    with pytest.raises(ValueError, match=cause):
        PanelClassifier(**settings).fit([[0], [1]], list(labels))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_it_is_a_scikit_learn_estimator():
    results = check_estimator(PanelClassifier(), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.slow
def test_it_is_right_and_sure_on_khan(khan):
    chances = cross_val_predict(
        PanelClassifier(), khan.values, khan.labels, cv=FOLDS, method="predict_proba"
    )
    assert np.mean(np.unique(khan.labels)[chances.argmax(axis=1)] == khan.labels) >= 0.95
    assert chances.max(axis=1).mean() > 0.85


@pytest.mark.slow
def test_it_is_unsure_of_noise():
    noise = np.random.default_rng(0).normal(size=(160, 2000))
    model = PanelClassifier().fit(noise[:60], np.arange(60) % 2)
    assert model.predict_proba(noise[60:]).max(axis=1).mean() < 0.62


@pytest.mark.slow
def test_accuracy_on_the_papers_test_files(mirror):
    tables = [load_table(name, mirror) for name in ("breast", "dlbcl", "srbct", "leukaemia")]
    scores = [
        PanelClassifier().fit(t.values, t.labels).score(t.test_values, t.test_labels)
        for t in tables
    ]
    assert np.mean(scores) >= 0.95


@pytest.mark.slow
def test_eeg_spectrum_beats_the_published_figure(mirror):
    table = load_table("eeg_spectrum", mirror)
    predicted = cross_val_predict(
        PanelClassifier(),
        table.values,
        table.labels,
        cv=StratifiedKFold(10, shuffle=True, random_state=0),
    )
    assert np.mean(predicted == table.labels) > 0.908


@pytest.mark.parametrize("peer", ["anova", "mrmr", "svm_rfe", "l1_logistic"])
def test_each_peer_finds_planted_genes(peer):
    codes, values = np.arange(40) % 2, np.random.default_rng(0).normal(size=(40, 30))
    values[:, [4, 9]] += 3 * codes[:, None]
    chosen = panel_peers.PEERS[peer]((values - values.mean(0)) / values.std(0), codes, 2)
    assert sorted(chosen) == [4, 9]


def test_the_benchmark_scores_every_method_on_held_out_samples(data, monkeypatch):
    monkeypatch.setattr(panel_search, "GENERATIONS", 1)
    monkeypatch.setattr(panel_accuracy, "REPEATS", 1)
    values, labels = data[0].to_numpy(), data[1].to_numpy(str)
    swapped = Table(values, labels, None, values, np.roll(labels, 1))
    table = panel_accuracy.side_by_side(panel_accuracy.compare_selectors(swapped, "toy"))
    assert {"panel (swarm)", "mrmr", "none"} <= set(table["selector"])
    assert table.query("protocol == 'nested'")["toy"].min() > 80
    assert table.query("protocol == 'test'")["toy"].max() < 20
    assert time_fit(swapped, "toy").job == "Fit a panel to toy, 12 × 4"


def test_the_large_table_can_be_read(tmp_path):
    write_large_table(tmp_path / "large.csv", 30, 7)
    assert read_labelled_table(tmp_path / "large.csv", "class").values.shape == (30, 7)


@pytest.mark.slow
def test_the_timed_commands_run():
    jobs = [comparison.job for comparison in time_select(30, 20, 1)]
    assert jobs == ["roughmaw select, 30 × 20", "roughmaw predict, 30 × 20"]


def test_calibration_changes_no_gene_and_no_ranking(khan):
    values, labels = khan.values[:, :30], khan.labels == khan.labels[0]
    quick, full = (
        PanelClassifier(3, calibrate=c).fit(values[::2], labels[::2]) for c in (False, True)
    )
    orders = (model.predict_proba(values[1::2])[:, 1].argsort() for model in (quick, full))
    np.testing.assert_array_equal(*orders)


def test_the_outside_benchmark_scores_other_cohorts(frame, save, tmp_path, monkeypatch):
    monkeypatch.setattr("roughmaw.panels.evaluation.nested.FOLDS", 2)
    monkeypatch.setattr("roughmaw.panels.evaluation.nested.REPEATS", 1)
    monkeypatch.setattr(panel_outside, "_TREES", 5)
    monkeypatch.setattr(panel_outside, "LABELS", "tissue")
    for folder in ("cohorts/alike", "cohorts/swapped", "taxa"):
        (tmp_path / folder).mkdir(parents=True)
        save(frame, f"{folder}/a.csv")
    save(frame[::-1], "cohorts/alike/b.csv")
    save(frame.assign(tissue=np.roll(frame["tissue"], 1)), "cohorts/swapped/b.csv")
    alike, swapped, taxa = panel_outside.measure_folder(tmp_path, 1).to_dict("records")
    assert [alike[way] for way in ("whole", "one_class", "alone")] == [100] * 3
    assert (swapped["whole"], alike["sure_and_wrong"], taxa["panel_auc"]) == (0, 0, 100)
