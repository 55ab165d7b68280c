from collections import Counter
from math import log

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from roughmaw import InputError, PNNClassifier, smaw_distances
from roughmaw.classifiers.rdp import RdpModel, word_presence
from roughmaw.papers.bacteria import protocol as bacteria
from roughmaw.papers.bacteria.reduction import compact, reduce_rows, reduce_sequences
from roughmaw.papers.bacteria.reduction_cost import reduction_curve
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.validation.folds import shuffled_folds

SIGMAS = [0.5, 8.0, 30.0]


@pytest.fixture(params=[0, 1])
def cloud(request):
    """Overlapping classes of uneven size, at distances like sMAW's."""
    random = np.random.default_rng(request.param)
    genus = np.sort(np.r_[0:9, random.integers(0, 5, 41)])
    points = 25 * (random.normal(size=(9, 3))[genus] + 0.7 * random.normal(size=(50, 3)))
    taxa = Taxa(np.array(["family", "genus"]), np.array([genus // 3, genus]), np.array(list("abc")))
    return points, cdist(points, points), taxa


def brute_scores(row, classes, sigma):
    sigmas = np.broadcast_to(sigma, classes.max() + 1)
    members = {c: row[classes == c] for c in np.unique(classes)}
    return {c: logsumexp(-((d / sigmas[c]) ** 2)) - log(len(d)) for c, d in members.items()}


def brute_pnn(row, classes, sigma):
    scores = brute_scores(row, classes, sigma)
    return max(scores, key=scores.get)


def brute_knn(row, classes, k):
    return Counter(classes[np.argsort(row, kind="stable")[: int(k)]]).most_common(1)[0][0]


def brute_accuracy(rule, distances, classes, setting, fold_of):
    others = fold_of[:, None] != fold_of
    guesses = [rule(distances[i, seen], classes[seen], setting) for i, seen in enumerate(others)]
    return 100 * np.mean(guesses == classes)


@pytest.mark.parametrize("sigma", [8, np.linspace(4, 20, 9)])
def test_pnn_scores_match_the_formula(cloud, sigma):
    points, _, taxa = cloud
    queries, genus = points[:10] + 90, taxa.classes[1]  # so far off that plain exp underflows
    rows = cdist(queries, points)
    expected = softmax([list(brute_scores(row, genus, sigma).values()) for row in rows], axis=1)
    by_name = dict(enumerate(np.broadcast_to(sigma, 9)))
    precomputed = PNNClassifier(by_name, "precomputed").fit(cdist(points, points), genus)
    for shares in (
        PNNClassifier(sigma).fit(points, genus).predict_proba(queries),
        precomputed.predict_proba(rows),
    ):
        np.testing.assert_allclose(shares, expected, atol=1e-12)


def test_pnn_takes_sequences(gold):
    sequences, labels = [s[:60] for s in gold.sequences[:9]], list("aabbcc")
    distances = smaw_distances(sequences)
    direct = PNNClassifier(metric="smaw").fit(sequences[:6], labels).predict_proba(sequences[6:])
    network = PNNClassifier(metric="precomputed").fit(distances[:6, :6], labels)
    np.testing.assert_array_equal(direct, network.predict_proba(distances[6:, :6]))


@pytest.mark.parametrize(
    "options",
    [
        {"sigma": 0},
        {"sigma": [1, 2, 3]},
        {"sigma": {0: 1}},
        {"metric": "cosine"},
        {"metric": "precomputed"},
    ],
)
def test_pnn_refuses_bad_parameters(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        PNNClassifier(**options).fit([[0], [1]], [0, 1])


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


def test_rdp_matches_the_formula(gold):
    sequences = [sequence[100:150] for sequence in gold.sequences[::90]]
    genera = np.random.default_rng(0).integers(3, 40, 40)  # with gaps, and of uneven size
    words = [
        {s[i : i + 8] for i in range(43) if set(s[i : i + 8]) <= set(b"ACGT")} for s in sequences
    ]

    def score(query, genus):
        members = [words[i] for i in np.flatnonzero(genera == genus)]
        prior = {w: (sum(w in known for known in words[:40]) + 0.5) / 41 for w in query}
        return sum(
            log((sum(w in m for m in members) + prior[w]) / (len(members) + 1)) for w in query
        )

    model = RdpModel.train(word_presence(sequences[:40]), genera)
    for query, genus in zip(words[40:], model.predict(word_presence(sequences[40:])), strict=True):
        assert score(query, genus) == pytest.approx(max(score(query, g) for g in set(genera)))


def test_reduction_keeps_every_taxon_and_more_for_less_tolerance(cloud):
    _, distances, taxa = cloud
    genus, rows = taxa.classes[1], np.arange(1, taxa.size)
    strict, loose = reduce_rows(compact([distances], taxa.size), genus, rows, [0, 100])
    assert set(loose) < set(strict) <= set(rows)
    members = [rows[genus[rows] == g] for g in np.unique(genus[rows])]
    assert list(loose) == [m[distances[np.ix_(m, m)].sum(axis=1).argmin()] for m in members]


def test_too_large_a_reference_is_refused_before_any_work():
    with pytest.raises(InputError, match="at most 50,000"):
        reduce_sequences([b"ACGT"] * 50_001, np.zeros(50_001, int), 1)


def test_reduction_is_measured_against_the_nearest_neighbour(cloud):
    _, distances, taxa = cloud
    fold_of, genus = shuffled_folds(taxa.size, 2, 1), taxa.classes[1]
    (row,) = reduction_curve([distances], genus, fold_of, [100], 1).itertuples()
    assert row.full_accuracy == pytest.approx(
        brute_accuracy(brute_knn, distances, genus, 1, fold_of)
    )
    assert row.kept_percent == pytest.approx(2 * sum(len(set(genus[fold_of == f])) for f in (0, 1)))
