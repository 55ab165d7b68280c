import numpy as np
import pytest

from roughmaw import PanelClassifier
from roughmaw.errors import InputError
from roughmaw.panels.evaluation.replicates import merged_with_groups, replicate_sets
from roughmaw.panels.evaluation.study import study_panel
from roughmaw.panels.report.section import headline, panel_section
from roughmaw.validation.confounders import confounders
from roughmaw.validation.groups import shuffled


def around(centres, noise, genes=300):
    """A sample near each of these numbered random points."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(max(centres) + 1, genes))[centres] + rng.normal(
        0, noise, (len(centres), genes)
    )


@pytest.mark.parametrize(
    ("times", "noise", "genes"),
    [(2, 0, 8), (2, 0.7, 300), (3, 0.05, 30), (8, 0.3, 300), (20, 0.1, 300), (40, 0, 300)],
)
def test_replicates_are_found(times, noise, genes):
    patients = np.arange(12 * times) % 12
    assert replicate_sets(around(patients, noise, genes), patients % 2).tolist() == list(patients)


def test_one_brighter_copy_with_gaps_is_found():
    patients = np.append(np.arange(50), 7)
    values = around(patients, 0.1)
    values[-1] += 0.5
    values[-1, ::20] = np.nan
    assert replicate_sets(values, patients % 2).tolist() == list(patients)


@pytest.mark.parametrize(("clusters", "size", "noise"), [(2, 6, 0.1), (4, 3, 0.5), (10, 5, 0.5)])
def test_a_tight_class_is_no_set_of_replicates(clusters, size, noise):
    codes = np.arange(clusters * size) % clusters
    assert len(set(replicate_sets(around(codes, noise), codes))) == len(codes)


@pytest.mark.parametrize(("batches", "size", "noise"), [(3, 20, 0.2), (8, 15, 0.6), (8, 8, 1)])
def test_a_tight_batch_is_no_set_of_replicates(batches, size, noise):
    batch = np.arange(batches * size) // size
    assert len(set(replicate_sets(around(batch, noise), np.arange(len(batch)) % 2))) == len(batch)


def test_rows_that_are_equal_by_chance_are_no_copies():
    values = np.random.default_rng(0).integers(2, size=(60, 4))
    assert len(set(replicate_sets(values, values[:, 0]))) == 60


def test_khans_samples_are_not_chained(khan):
    sets = replicate_sets(khan.values, np.unique(khan.labels, return_inverse=True)[1])
    assert len(set(sets)) >= len(sets) - 1


def test_replicates_join_the_given_groups():
    merged = merged_with_groups(np.array([0, 1, 1, 3, 4, 5]), np.array(list("aabbcd")))
    assert merged.tolist() == [0, 0, 0, 0, 4, 5]


def test_the_run_names_replicates_and_keeps_them_together(labelled, notes, tmp_path, three_folds):
    patients = np.append(np.arange(22), [0, 1])
    donors = np.array([f"d{number // 2}" for number in range(24)])
    table = labelled(around(patients, 0.1), patients % 2, donors, grouped_by="donor")
    study = study_panel(table, max_genes=2)
    assert "4 samples are copies or near copies" in notes.text
    assert "'s0 + s22' and 's1 + s23'" in notes.text
    assert study.held_out["group"].tolist() == [*donors[:22], "d0", "d0"]
    methods = panel_section(study, "table", tmp_path).methods
    assert "11 groups in one fold (samples of one donor, and 4 near copies" in methods
    with pytest.raises(InputError, match="copies of samples join all the groups"):
        study_panel(table._replace(groups=np.repeat(["a", "b"], 12)))


def test_shuffled_labels_go_with_the_groups_as_the_true_ones_do():
    rng, pairs = np.random.default_rng(0), np.arange(200) // 2
    replicates, matched = (shuffled(codes, pairs, rng) for codes in (pairs % 2, np.arange(200) % 2))
    assert np.all(replicates[::2] == replicates[1::2])
    assert np.all(matched[::2] != matched[1::2])
    assert 0.35 < np.mean(replicates == pairs % 2) < 0.65
    assert 0.35 < np.mean(matched == np.arange(200) % 2) < 0.65
    batches = np.repeat(np.arange(20), np.arange(1, 21))  # no two of one size
    assert np.mean([shuffled(batches % 2, batches, rng) == batches % 2 for _ in range(20)]) < 0.6


def test_replicates_do_not_make_the_classifier_sure_of_noise():
    patients = np.arange(90) // 3
    new = np.random.default_rng(1).normal(size=(50, 300))
    for noise, groups in ((0.1, None), (1.5, patients)):
        model = PanelClassifier().fit(around(patients, noise), patients % 2, groups)
        assert model.predict_proba(new).max(axis=1).mean() < 0.62


def test_columns_that_give_the_label_away_are_found():
    rng, number = np.random.default_rng(0), np.arange(60)
    codes = number // 30
    columns = {
        "batch": codes,
        "all but": np.where(number == 3, 1, codes),
        "plate": number // 10,
        "RIN": (rng.normal(6, 0.5, 60) + 3 * codes).round(2),
        "sex": number % 2,
        "leaning": np.where(number % 4, codes, 1 - codes),
        "age": rng.integers(30, 80, 60),
        "site": np.zeros(60, int),
        "id": [f"s{n}" for n in number],
        "patient": [f"p{n // 2}" for n in number],
    }
    cells = {name: list(map(str, column)) for name, column in columns.items()}
    assert confounders(cells, codes, number // 2) == ["batch", "all but", "plate", "RIN"]
    assert confounders({"batch": cells["batch"]}, codes, codes) == ["batch"]


def test_the_headline_names_them(labelled, three_folds):
    codes, values = np.arange(12) % 2, around(np.arange(12), 0, genes=4)
    assert "read from" not in headline(study_panel(labelled(values, codes)))
    values[:, 2] = codes
    table = labelled(values, codes, annotations={"run": list("ab" * 6), "sex": list("FFM" * 4)})
    assert "read from 'run' and 'g2'. Unless" in headline(study_panel(table))
