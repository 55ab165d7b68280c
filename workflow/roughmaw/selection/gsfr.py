"""Genetic search fuzzy-rough selection, as published."""

from collections.abc import Iterator
from itertools import islice
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_scalar

from roughmaw.classifiers.base import Floats
from roughmaw.selection.base import SubsetSelector
from roughmaw.selection.dependency import Dependency
from roughmaw.selection.genetic import Generation, evolve, starting_population


class GSFRSelector(SubsetSelector):
    """The selector of Meenachi and Ramakrishnan (2018); the defaults are the paper's.

    On wide tables nearly any subset has fitness 1, so the search stops at once and returns its
    smallest random starting subset. To find genes, use `PanelClassifier`.

    Parameters
    ----------
    population : int
        The number of chromosomes, each of which is a subset of the features.
    generations : int
        At most. The search stops early when all chromosomes score the same.
    crossover : float
        The chance of a one-point crossover for each pair of chromosomes.
    mutation : float
        The chance of a flip for each bit.
    random_state : int
        Seeds the starting population as Weka's `-S` does, and the rest of the search.

    Attributes
    ----------
    fitness_ : array, generations × population

    Examples
    --------
    >>> from roughmaw import GSFRSelector
    >>> GSFRSelector().fit([[0, 5], [0, 6], [9, 5], [9, 6]], list("aabb")).get_support().tolist()
    [True, False]
    """

    def __init__(
        self,
        population: int = 20,
        generations: int = 20,
        crossover: float = 0.8,
        mutation: float = 0.05,
        random_state: int = 1,
    ) -> None:
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.random_state = random_state

    def search(self, values: Floats, classes: NDArray[np.int64]) -> Iterator[Generation]:
        """Every generation, as if the search never stopped early."""
        check_scalar(self.population, "population", Integral, min_val=2)
        check_scalar(self.generations, "generations", Integral, min_val=0)
        check_scalar(self.crossover, "crossover", Real, min_val=0, max_val=1)
        check_scalar(self.mutation, "mutation", Real, min_val=0, max_val=1)
        check_scalar(self.random_state, "random_state", Integral, min_val=0)
        start = starting_population(values.shape[1], self.population, int(self.random_state))
        random = np.random.default_rng(self.random_state)
        search = evolve(Dependency(values, classes), start, self.crossover, self.mutation, random)
        return islice(search, self.generations + 1)

    def _select(self, values: Floats, classes: NDArray[np.int64]) -> ArrayLike:
        history = []
        for generation in self.search(values, classes):
            history.append(generation.fitness)
            if generation.converged:
                break
        self.fitness_ = np.array(history)
        return np.flatnonzero(generation.best)
