"""Ranks, screening, the fitness and the searches, against brute force."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import false_discovery_control, mannwhitneyu, norm, rankdata

from roughmaw.panels.genes import fitness as panel_fitness
from roughmaw.panels.genes import screen as panel_screen
from roughmaw.panels.genes import searches as panel_search
from roughmaw.panels.genes.fitness import SHARPNESS, PanelFitness, draw_anchors
from roughmaw.panels.genes.ranks import TOP_RANK, GeneOrder, positions, quantiles
from roughmaw.panels.genes.screen import class_shifts, screen
from roughmaw.panels.genes.searches import SEARCHES

tables = arrays(float, (7, 3), elements=st.sampled_from([np.nan, -2, 0, 0.5, 1, 9]))


def rng():
    return np.random.default_rng(0)


def planted(samples, genes, markers, shift=3, classes=2):
    codes = np.arange(samples) % classes
    values = rng().normal(size=(samples, genes))
    for marker in range(markers):
        values[:, marker] += shift * (codes == marker % classes)
    return GeneOrder(values).ranks(), codes


def fitness_by_definition(ranks, codes, genes, max_genes):
    """The positive region plus half the boundary region, each class weighted equally."""
    regions = []
    for sample, own in enumerate(ranks):
        similarity = np.exp(-SHARPNESS / max(max_genes, 10) * abs(ranks - own)[:, genes] / TOP_RANK)
        votes = similarity.prod(axis=1) / np.bincount(codes)[codes]
        votes[sample] = 0
        share = votes[codes == codes[sample]].sum() / votes.sum()
        lower, upper = share**2, 1 - (1 - share) ** 2
        regions.append(lower + (upper - lower) / 2)
    return np.mean([np.mean(regions, where=codes == code) for code in set(codes)])


@given(tables, st.sets(st.integers(0, 6), min_size=1))
def test_ranks_of_a_subset_ignore_the_other_samples(values, rows):
    rows = np.array(sorted(rows))
    counts = (~np.isnan(values[rows])).sum(axis=0).clip(min=1)
    expected = (rankdata(values[rows], axis=0, nan_policy="omit") - 0.5) / counts
    expected = np.nan_to_num(expected, nan=0.5)
    assert np.abs(GeneOrder(values).ranks(rows) - TOP_RANK * expected).max() <= 0.5001
    assert quantiles(values[rows], values[rows]) == pytest.approx(expected)


def test_new_values_are_placed_among_the_training_values():
    new = np.array([[-500], [20], [25], [1e9], [np.nan]])
    training = np.array([[20], [20], [np.nan], [30], [40]])
    assert quantiles(new, training).ravel().tolist() == [0.25, 0.25, 0.5, 0.875, 0.5]
    assert positions(new, training).ravel().tolist() == [0.125, 0.125, 0.375, 0.9375, 0.5]


def test_a_skewed_gene_is_placed_as_its_logarithm_is():
    training, new = np.array([[-1.0], [2], [3], [5], [7]]), np.array([[0], [2.5], [6]])
    assert positions(2**new, 2**training) == pytest.approx(positions(new, training))


def test_class_shifts_are_wilcoxon_z():
    ranks, codes = planted(21, 5, 3, shift=1, classes=3)
    for code, shifts in enumerate(class_shifts(ranks, codes)):
        test = mannwhitneyu(
            ranks[codes == code], ranks[codes != code], False, "greater", method="asymptotic"
        )
        assert shifts == pytest.approx(norm.isf(test.pvalue), abs=0.02)


@given(arrays(float, 12, elements=st.floats(0, 1).map(lambda p: round(p**3, 4) * 0.997)))
def test_discoveries_follow_benjamini_and_hochberg(p_values):
    expected = false_discovery_control(p_values) <= panel_screen.FALSE_DISCOVERY_RATE
    assert panel_screen._discoveries(p_values).tolist() == expected.tolist()


def test_screen_keeps_each_class_its_markers_and_little_noise():
    ranks, codes = planted(36, 200, 3, classes=3)
    ranks[:, 7] = 100
    candidates = screen(ranks, codes, 50, rng())
    assert set(candidates[:3]) == {0, 1, 2}
    assert len(candidates) < 10
    assert 7 not in candidates


def test_screen_finds_a_gene_that_only_matters_within_subtypes():
    codes, subtype = np.arange(60) % 2, np.arange(60) // 2 % 2
    values = rng().normal(size=(60, 30))
    values[:, 0] += 3 * codes + 6 * subtype
    values[:, 1] += 6 * (codes ^ subtype)
    ranks = GeneOrder(values).ranks()
    assert np.abs(class_shifts(ranks, codes)[:, 1]).max() < 1
    assert 1 in screen(ranks, codes, 50, rng())


@given(st.lists(st.sets(st.integers(0, 5), max_size=3), min_size=1, max_size=4))
def test_incremental_fitness_equals_the_definition(subsets):
    ranks, codes = planted(11, 6, 2, classes=3)
    fitness = PanelFitness(ranks, codes, 4, rng())
    for subset in subsets:
        genes, others = (np.array(sorted(part), int) for part in (subset, set(range(6)) - subset))
        assert fitness(genes) == pytest.approx(fitness_by_definition(ranks, codes, genes, 4), 1e-5)
        expected = [fitness_by_definition(ranks, codes, [*genes, other], 4) for other in others]
        assert fitness.with_each(genes, others) == pytest.approx(expected, 1e-4)


def test_fitness_does_not_saturate_on_noise():
    ranks, codes = planted(40, 40, 20, shift=1.5)
    fitness = PanelFitness(ranks, codes, 20, rng())
    assert fitness(np.arange(20, 40)) < 0.6
    assert fitness(np.arange(5)) < fitness(np.arange(10)) < fitness(np.arange(20)) < 1
    with pytest.raises(ValueError, match="cap"):
        fitness(np.arange(21))


def test_anchors_keep_a_small_class_whole(monkeypatch):
    monkeypatch.setattr(panel_fitness, "MOST_ANCHORS", 10)
    codes = np.repeat([0, 1], [50, 3])
    assert np.bincount(codes[draw_anchors(codes, rng())]).tolist() == [7, 3]


@pytest.mark.parametrize("search", SEARCHES)
def test_each_search_finds_the_best_subset_of_a_small_problem(search, monkeypatch):
    monkeypatch.setattr(panel_search, "GENERATIONS", 8)
    ranks, codes = planted(18, 9, 3, shift=5, classes=3)
    fitness = PanelFitness(ranks[:, ::-1], codes, 3, rng())
    subsets = [genes for size in (1, 2, 3) for genes in combinations(range(9), size)]
    best = max(subsets, key=lambda genes: fitness(np.array(genes)))
    assert sorted(SEARCHES[search](fitness, rng())) == list(best)


@pytest.mark.slow
@pytest.mark.parametrize("search", SEARCHES)
def test_each_search_beats_as_many_random_panels(search):
    ranks, codes = planted(40, 300, 30, shift=1)
    fitness, draws = PanelFitness(ranks, codes, 20, rng()), rng()
    by_luck = max(fitness(draws.choice(300, 20, replace=False)) for _ in range(620))
    panel = SEARCHES[search](fitness, rng())
    assert len(set(panel)) == len(panel) <= 20
    assert fitness(panel) > by_luck + 0.1


@pytest.mark.parametrize(("effect", "kept"), [(6, 100), (1, 200)])
def test_large_fold_changes_are_preferred_only_among_strong_markers(effect, kept):
    rng, codes = np.random.default_rng(0), np.arange(200) % 2
    logs = rng.normal(0, 1.5, (200, 200)) + effect * codes[:, None]
    logs[:, 1::2] /= 10  # just as sure, but small
    chosen = screen(GeneOrder(logs).ranks(), codes, 5, rng, lambda genes: logs[:, genes])
    assert (len(chosen), np.sum(chosen % 2 == 0)) == (kept, 100)
