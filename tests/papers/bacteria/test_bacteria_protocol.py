import numpy as np
import pytest

from paper_fixtures import SIGMAS, brute_accuracy, brute_knn, brute_pnn
from roughmaw import InputError
from roughmaw.papers.bacteria import protocol as bacteria
from roughmaw.papers.bacteria.taxa import write_labelled_set
from roughmaw.validation.folds import shuffled_folds


def test_sweeps_match_brute_force(cloud):
    _, distances, taxa = cloud
    table = bacteria.sweep(np.array_split(distances, 3), taxa, SIGMAS, [1, 2, 5])
    assert len(table) == 12
    for row in table.itertuples():
        rule = {"pnn": brute_pnn, "knn": brute_knn}[row.classifier]
        classes = taxa.classes[list(taxa.ranks).index(row.rank)]
        expected = brute_accuracy(rule, distances, classes, row.setting, np.arange(taxa.size))
        assert row.accuracy == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "rule", "setting"), [(bacteria.pnn, brute_pnn, 20), (bacteria.knn, brute_knn, 4)]
)
def test_cross_validation_matches_brute_force(cloud, model, rule, setting):
    _, distances, taxa = cloud
    fold_of = shuffled_folds(taxa.size, 5, 1)
    table = bacteria.cross_validate(
        np.array_split(distances, 4),
        taxa,
        fold_of,
        lambda rows: model(taxa.classes, rows, [setting]),
    )
    expected = [brute_accuracy(rule, distances, c, setting, fold_of) for c in taxa.classes]
    assert table["accuracy"].tolist() == pytest.approx(expected)


def test_own_sigma_is_chosen_from_the_training_folds_alone(cloud):
    _, distances, taxa = cloud
    fold_of, genus, hits = shuffled_folds(taxa.size, 3, 1), taxa.classes[1], 0
    for fold in range(3):
        seen = fold_of != fold
        inner, alone = distances[np.ix_(seen, seen)], np.arange(seen.sum())
        best = max(SIGMAS, key=lambda s: brute_accuracy(brute_pnn, inner, genus[seen], s, alone))
        guesses = [brute_pnn(row[seen], genus[seen], best) for row in distances[~seen]]
        hits += np.sum(guesses == genus[~seen])
    table = bacteria.cross_validate_own_sigma(lambda: [distances], taxa, fold_of, SIGMAS)
    assert table["accuracy"].iloc[-1] == pytest.approx(100 * hits / taxa.size)


def test_too_small_a_labelled_set_is_refused(gold, tmp_path):
    with pytest.raises(InputError, match="needs 20 sequences"):
        write_labelled_set(
            *(part[:5] for part in gold[:3]), gold.ranks, tmp_path / "a", tmp_path / "b"
        )
