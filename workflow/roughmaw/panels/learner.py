"""Fitting panels, from the choice of genes to the classifier, to any rows of one table."""

import numpy as np

from roughmaw.panels.genes.fitness import PanelFitness
from roughmaw.panels.genes.ranks import GeneOrder
from roughmaw.panels.genes.screen import screen
from roughmaw.panels.genes.searches import DEFAULT_SEARCH, SEARCHES
from roughmaw.panels.model import Panel, without_gaps

MAX_GENES = 50
_ALL = np.s_[:]


class Learner:
    """Sorts the table once. No panel depends on a row that it was not given."""

    def __init__(
        self,
        values: np.ndarray,
        class_count: int,
        max_genes: int = MAX_GENES,
        search: str = DEFAULT_SEARCH,
        seed: int = 0,
    ) -> None:
        self.values, self._order, self._class_count = values, GeneOrder(values), class_count
        self._max_genes, self._search, self._seed = max_genes, search, seed

    def fit(
        self, codes: np.ndarray, rows: np.ndarray | slice = _ALL, usable: np.ndarray | slice = _ALL
    ) -> Panel:
        """A panel of the `usable` columns, from `rows`. `codes` has the class of every row."""
        ranks = self._order.ranks(rows)[:, usable]
        chosen = choose_genes(ranks, codes[rows], self._max_genes, self._search, self._seed)
        genes = np.arange(self.values.shape[1])[usable][chosen]
        training = self.values.take(genes, axis=1)[rows]
        return Panel.fit(genes, training, codes[rows], self._class_count)


def choose_genes(
    ranks: np.ndarray,
    codes: np.ndarray,
    max_genes: int = MAX_GENES,
    search: str = DEFAULT_SEARCH,
    seed: int = 0,
) -> np.ndarray:
    """At most `max_genes` columns of `ranks` (see `GeneOrder`), the most useful first."""
    rng, codes = np.random.default_rng(seed), without_gaps(codes)
    candidates = screen(ranks, codes, max_genes, rng)
    if len(candidates) == 0:
        return candidates
    fitness = PanelFitness(ranks.take(candidates, axis=1), codes, max_genes, rng)
    return candidates[SEARCHES[search](fitness, rng)]
