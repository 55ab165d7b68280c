import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax

from paper_fixtures import brute_scores
from roughmaw import PNNClassifier, smaw_distances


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
