import json
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import precision_recall_fscore_support
from sklearn.utils.estimator_checks import check_estimator

from roughmaw import FRNNClassifier, GSFRSelector, InputError, PNNClassifier
from roughmaw.classifiers.c45 import C45Classifier
from roughmaw.classifiers.cuts import best_cuts, n_log_n, sort_features
from roughmaw.papers.cancer.preparation import imputed
from roughmaw.selection.best_first import best_first
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.consistency import ConsistencySelector
from roughmaw.selection.dependency import Dependency
from roughmaw.selection.java_random import JavaRandom
from roughmaw.selection.random_subset import RandomSelector
from roughmaw.selection.stratify import weka_folds
from roughmaw.selection.wrapper import WrapperSelector
from roughmaw.validation.folds import stratified_folds
from roughmaw.validation.metrics import confusion, macro_rates


def noisy_table(seed, samples=40, features=7):
    """Three classes that the first two features tell apart, more or less."""
    random = np.random.default_rng(seed)
    classes = random.permutation(samples) % 3
    values = random.normal(size=(samples, features))
    values[:, :2] += 2.5 * (classes[:, None] == [0, 1])
    return values, classes


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        PNNClassifier(),
        *(FRNNClassifier(form=form) for form in ("frnn", "vqnn", "owa")),
        C45Classifier(),
        GSFRSelector(generations=2),
        CFSSelector(),
        ConsistencySelector(),
        WrapperSelector(),
        RandomSelector(),
    ],
    ids=repr,
)
def test_estimators_follow_scikit_learn(estimator):
    assert {check["status"] for check in check_estimator(estimator)} <= {"passed", "skipped"}


def test_java_random_gives_javas_numbers():
    random = JavaRandom(42)
    assert [random.next_int(), random.next_int()] == [-1170105035, 234785527]
    random = JavaRandom(42)
    assert [random.below(10) for _ in range(5)] == [0, 3, 8, 4, 0]


@pytest.mark.parametrize("seed", range(3))
def test_frnn_and_vqnn_match_their_definitions(seed):
    values, classes = noisy_table(seed)
    train, labels, queries = values[:30], classes[:30], 2 * values[30:]

    def quantifier(x, low, high):
        if x <= low or x >= high:
            return float(x >= high)
        if x <= (low + high) / 2:
            return 2 * (x - low) ** 2 / (high - low) ** 2
        return 1 - 2 * (x - high) ** 2 / (high - low) ** 2

    strict, vague = np.empty((2, len(queries), 3))
    for i, query in enumerate(queries):
        r = (np.maximum(0, 1 - abs(train - query) / np.ptp(train, axis=0)) ** 2).mean(axis=1)
        near = np.argsort(-r)[:10]
        for c in range(3):
            lower = min(max(1 - r[j], labels[j] == c) for j in near)
            strict[i, c] = (lower + max(min(r[j], labels[j] == c) for j in near)) / 2
            share = r[near][labels[near] == c].sum() / r[near].sum()
            vague[i, c] = (quantifier(share, 0.2, 1) + quantifier(share, 0.1, 0.6)) / 2
    for form, scores in [("frnn", strict), ("vqnn", vague)]:
        model = FRNNClassifier(form=form).fit(train, labels)
        np.testing.assert_allclose(model.class_scores(queries), scores, atol=1e-12)
        np.testing.assert_array_equal(model.predict_proba(queries).argmax(1), scores.argmax(1))


def test_owa_matches_fuzzy_rough_learn(khan, expected):
    """The answers are from fuzzy-rough-learn 0.2.2: `FRNN()(train, classes)(test)`."""
    values, test = khan.values[:, :50], np.arange(63) % 5 == 0
    model = FRNNClassifier(20, "owa").fit(values[~test], khan.labels[~test])
    theirs = np.loadtxt(expected / "khan_frlearn_owa.txt")
    np.testing.assert_allclose(model.class_scores(values[test]), theirs, atol=1e-9)


def test_gsfr_fitness_matches_its_definition():
    values, classes = noisy_table(0, 20, 4)
    fitness, member = Dependency(values, classes), classes == np.arange(3)[:, None]
    each = np.maximum(0, 1 - abs(values[:, None] - values) / values.std(axis=0, ddof=1))
    for subset in [s for size in range(4) for s in combinations(range(4), size)]:
        r = np.maximum(0, each[:, :, list(subset)].sum(axis=2) - len(subset) + 1)[:, None]
        lower = np.minimum(1, 1 - r + member).min(axis=2)
        upper = np.maximum(0, r + member - 1).max(axis=2)
        gamma = lower[np.arange(20), classes].mean()
        mask = np.isin(range(4), subset)
        assert fitness(mask) == pytest.approx((gamma + 1 - (upper - lower).mean()) / 2)


def test_the_genetic_search_climbs_when_there_is_a_slope():
    values, classes = noisy_table(0, 30, 30)
    values[:, 3:] = 0  # three features matter, and few starting chromosomes have them all
    selector = GSFRSelector(population=4, generations=40).fit(values, classes)
    best = selector.fitness_.max(axis=1)
    assert np.all(np.diff(best) >= 0)
    assert best[-1] > best[0]
    assert selector.get_support()[:3].all()


def test_best_first_looks_past_a_step_without_gain():
    merits = {(): 0, (0,): 1, (0, 1): 0.9, (0, 1, 2): 2}

    def with_each(subset):
        return np.array([merits.get((*subset, f), 0.0) for f in range(4)], float)

    assert best_first(with_each, 0) == ((0, 1, 2), 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_wrappers_merit_is_frnns_accuracy(seed):
    values, classes = noisy_table(seed)
    selector, fold_of = WrapperSelector().fit(values, classes), weka_folds(classes, 5, 1)
    chosen, hits = selector.transform(values), 0
    for test in (fold_of == fold for fold in range(5)):
        guesses = FRNNClassifier().fit(chosen[~test], classes[~test]).predict(chosen[test])
        hits += np.sum(guesses == classes[test])
    assert selector.merit_ == hits / len(classes) > 0.6


@pytest.mark.parametrize("selector", [CFSSelector, ConsistencySelector])
def test_filters_find_the_features_that_matter(selector):
    assert list(selector().fit(*noisy_table(1, 90)).get_support(indices=True)) == [0, 1]


def test_c45_matches_weka_where_pruning_matters(expected):
    """J48's predictions on noisy classes, where it grows and prunes a large tree."""
    answers = json.loads((expected / "weka_j48_noisy.json").read_text())
    for seed, theirs in answers.items():
        random = np.random.default_rng(int(seed))
        values = random.integers(0, 12, (260, 4))
        classes = (values[:, 0] + values[:, 1] + random.integers(0, 12, 260)) // 12
        guesses = C45Classifier().fit(values[:200], classes[:200]).predict(values[200:])
        assert "".join(map(str, guesses)) == theirs


def test_cuts_of_features_that_are_mostly_zero_match_brute_force():
    values, classes = noisy_table(0)
    values = np.c_[(values - 1).clip(0).round(1), np.zeros(40)]

    def bits(part):
        return len(part) * entropy(np.bincount(part), base=2)

    gains, _ = best_cuts(*sort_features(values), classes, np.bincount(classes), n_log_n(40), 1)
    for column, gain in zip(values.T, gains, strict=True):
        cuts = [column <= value for value in np.unique(column)[:-1]]
        saved = [bits(classes) - bits(classes[low]) - bits(classes[~low]) for low in cuts]
        assert 40 * gain == pytest.approx(max(saved) - np.log2(len(cuts)) if cuts else 0)


def test_rates_match_scikit_learn():
    truth, guess = np.random.default_rng(0).integers(0, [[4], [3]], (2, 50))
    rates = macro_rates(confusion(truth, guess))
    theirs = precision_recall_fscore_support(truth, guess, average="macro", zero_division=0)[:3]
    specificity = np.mean([np.mean(guess[truth != c] != c) for c in range(4)])
    ours = [rates[name] / 100 for name in ("precision", "sensitivity", "f_measure", "specificity")]
    assert ours == pytest.approx([*theirs, specificity])


def test_groups_stay_whole_and_folds_stay_even():
    labels, groups = np.arange(60) // 30, np.arange(60) // 3
    fold_of = stratified_folds(labels, 5, 1, groups)
    assert all(len(set(fold_of[groups == group])) == 1 for group in groups)
    assert {np.sum(labels[fold_of == fold] == c) for fold in range(5) for c in (0, 1)} == {6}
    with pytest.raises(InputError, match="one group"):
        stratified_folds(labels, 5, 1, np.zeros(60))


def test_gaps_are_filled_from_the_training_rows():
    nan = np.nan
    seen, unseen = imputed(
        np.array([[1, nan], [3, nan], [nan, nan]]), np.array([[nan, nan], [99, 5]])
    )
    assert (seen.tolist(), unseen.tolist()) == ([[1, 0], [3, 0], [2, 0]], [[2, 0], [99, 5]])
