"""Each statistic against scikit-bio, SciPy or brute force."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csc_array
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix, TreeNode
from skbio.diversity import alpha_diversity, beta_diversity
from skbio.stats import distance

from roughmaw.studies.findings.depth import rarefaction_curves, rarefy
from roughmaw.studies.findings.design import Design, class_order
from roughmaw.studies.findings.diversity import diversity, ordinate
from roughmaw.studies.findings.permutation import least_p, permanova, permdisp, rank_test
from simulated_studies import abundances, random_tree, sequenced

LABELS = list("aaabbbbcccc")


def independent(labels, is_numeric=False):
    design = Design.of(list(map(str, labels)), [""] * len(labels), is_numeric)
    return design, design.orders()


def test_diversity_is_scikit_bios():
    rng = np.random.default_rng(0)
    counts, ids = sequenced(rng, abundances(rng, 6, 25), 200), [f"f{n}" for n in range(25)]
    alpha, distances = diversity(csc_array(counts), ids, random_tree(ids))
    on_tree = {"taxa": ids, "tree": TreeNode.read([random_tree(ids)])}
    options = {"faith_pd": on_tree, "unweighted_unifrac": on_tree}
    options["weighted_unifrac"] = on_tree | {"normalized": True}
    for name, values in alpha.items():
        assert np.allclose(values, alpha_diversity(name, counts.T, **options.get(name, {})))
    for name, matrix in distances.items():
        theirs = beta_diversity(name.replace("y_c", "yc"), counts.T, **options.get(name, {}))
        assert np.allclose(matrix, theirs.data)


def test_ordination_recovers_a_plane():
    distances = pdist(np.random.default_rng(0).normal(size=(8, 2)))
    points, explained = ordinate(squareform(distances))
    assert np.allclose(pdist(points), distances)
    assert sum(explained) == pytest.approx(1)


def test_rarefaction_is_the_mean_over_all_draws():
    reads = [0, 0, 0, 0, 1, 1, 2, 3]
    sizes, expected = rarefaction_curves(csc_array(np.bincount(reads)[:, None]))[0]
    means = [np.mean([len(set(draw)) for draw in combinations(reads, int(n))]) for n in sizes]
    assert np.allclose(expected, means)


def test_a_samples_draw_does_not_depend_on_the_others():
    counts = csc_array(np.random.default_rng(0).integers(50, 500, (10, 3)))
    drawn = rarefy(counts, ["a", "b", "c"], 400).toarray()
    assert (drawn.sum(axis=0) == 400).all()
    assert (rarefy(counts[:, [2, 0]], ["c", "a"], 400).toarray() == drawn[:, [2, 0]]).all()


def test_tests_of_independent_samples_are_the_usual_ones():
    points = np.random.default_rng(1).normal(size=(len(LABELS), 3))
    matrix, design = DistanceMatrix(squareform(pdist(points))), independent(LABELS)
    theirs = {
        permanova: distance.permanova(matrix, LABELS, permutations=0),
        permdisp: distance.permdisp(matrix, LABELS, test="centroid", permutations=0, dimensions=3),
    }
    for test, outcome in theirs.items():
        assert test(matrix.data, *design).statistic == pytest.approx(outcome["test statistic"])
    values, doses = points[:, 0].round(), points[:, 1]
    kruskal = stats.kruskal(*np.split(values, [3, 7])).statistic
    assert rank_test(values, *design).statistic == pytest.approx(kruskal)
    spearman = stats.spearmanr(values, doses).statistic
    assert rank_test(values, *independent(doses, True)).statistic == pytest.approx(spearman)


def test_p_is_the_share_of_all_splits_that_are_as_extreme():
    values = np.array([0.1, 1.2, 0.5, 1.9, 1.0, 2.2, 2.9, 1.4])
    gaps = [abs(2 * values[list(half)].sum() - values.sum()) for half in combinations(range(8), 4)]
    found = permanova(squareform(pdist(values[:, None])), *independent("aaaabbbb"))
    assert found.p == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-9), abs=0.03)
    assert least_p(*independent("aaabbb")) == pytest.approx(2 / 20, abs=0.03)


def test_pairs_give_the_paired_t_test():
    before, after = np.random.default_rng(2).normal(size=(2, 7))
    design = Design.of(["a"] * 7 + ["b"] * 7, list("1234567") * 2, False)
    found = permanova(squareform(pdist(np.r_[before, after][:, None])), design, design.orders())
    assert found.statistic == pytest.approx(stats.ttest_rel(before, after).statistic ** 2)
    assert (design.blocks[design.orders()] == design.blocks).all()


def test_a_control_is_the_baseline():
    assert class_order(["day 10", "day 2", "Untreated", ""]) == ["Untreated", "day 2", "day 10"]
