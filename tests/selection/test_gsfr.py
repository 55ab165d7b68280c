from itertools import combinations

import numpy as np
import pytest

from paper_fixtures import (
    noisy_table,
)
from roughmaw import GSFRSelector
from roughmaw.selection.dependency import Dependency
from roughmaw.selection.java_random import JavaRandom


def test_java_random_gives_javas_numbers():
    random = JavaRandom(42)
    assert [random.next_int(), random.next_int()] == [-1170105035, 234785527]
    random = JavaRandom(42)
    assert [random.below(10) for _ in range(5)] == [0, 3, 8, 4, 0]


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
