"""Fitting panels, from the choice of genes to the classifier, to any rows of one table."""

from collections.abc import Callable

import numpy as np

from roughmaw.panels.depth.evening import Evened
from roughmaw.panels.genes.fitness import PanelFitness
from roughmaw.panels.genes.ranks import GeneOrder
from roughmaw.panels.genes.screen import class_shifts, screen
from roughmaw.panels.genes.searches import DEFAULT_SEARCH, SEARCHES
from roughmaw.panels.genes.stepwise import stepwise
from roughmaw.panels.model import FuzzyRoughPanel, LinearPanel, Panel, without_gaps
from roughmaw.panels.scales import LogScale, filled

MAX_GENES = 50
_REFERENCES = 30  # enough that their offsets on another platform mostly cancel
_STEADY = 2  # Wilcoxon's z of a reference gene is under this
_ALL = np.s_[:]


class Learner:
    """Sorts the table once. No panel depends on a row that it was not given."""

    def __init__(
        self,
        table: Evened,
        class_count: int,
        max_genes: int = MAX_GENES,
        search: str = DEFAULT_SEARCH,
        seed: int = 0,
        allowed: np.ndarray | None = None,
    ) -> None:
        """`allowed` has the columns that a panel may use, if not all."""
        self.table, self._order, self._class_count = table, GeneOrder(table.values), class_count
        self._max_genes, self._search, self._seed, self._allowed = max_genes, search, seed, allowed

    def fit(self, codes: np.ndarray, rows: np.ndarray | slice = _ALL) -> Panel:
        """A panel from `rows`. `codes` has the class of every row."""
        (columns, ranks), known = self._ranks(rows), without_gaps(codes[rows])

        def values_of(chosen: np.ndarray) -> np.ndarray:
            return self.table.values.take(columns[chosen], axis=1)[rows]

        def logs_of(chosen: np.ndarray) -> np.ndarray:
            values, scaled = values_of(chosen), self.table.scaling is not None
            return filled(LogScale.of(values, self.table.logged, scaled).logs(values))

        if self.table.sparse:
            chosen = stepwise(ranks, known, self._max_genes)
        else:
            chosen = choose_genes(ranks, known, self._max_genes, self._search, self._seed, logs_of)
        kind = LinearPanel if self.table.sparse else FuzzyRoughPanel
        return kind.fit(columns[chosen], values_of(chosen), codes[rows], self._class_count)

    def references(self, panel: Panel) -> np.ndarray:
        """Well-expressed columns that say least of the class, to compare the panel's with."""
        columns, ranks = self._ranks(_ALL)
        if self.table.sparse:
            return columns[:0]
        levels = self.table.values.mean(axis=0)[columns]  # NaN for a gene with gaps
        is_fit = ~np.isnan(levels) & ~np.isin(columns, panel.genes) & (np.ptp(ranks, axis=0) > 0)
        if not is_fit.any():
            return columns[:0]
        shifts = np.abs(class_shifts(ranks, panel.codes)).max(axis=0)
        steady = np.flatnonzero(is_fit & (levels >= np.median(levels[is_fit])) & (shifts < _STEADY))
        return columns[steady[np.argsort(shifts[steady], kind="stable")[:_REFERENCES]]]

    def _ranks(self, rows: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """The columns that these rows may choose from, and their ranks."""
        every, usable = np.arange(self.table.values.shape[1]), self.table.usable(rows)
        if self._allowed is not None:
            both = np.intersect1d(every[usable], self._allowed)
            usable = both if len(both) else self._allowed
        return every[usable], self._order.ranks(rows)[:, usable]


def choose_genes(
    ranks: np.ndarray,
    codes: np.ndarray,
    max_genes: int = MAX_GENES,
    search: str = DEFAULT_SEARCH,
    seed: int = 0,
    logs_of: Callable[[np.ndarray], np.ndarray] | None = None,
) -> np.ndarray:
    """At most `max_genes` columns of `ranks` (see `GeneOrder`), the most useful first."""
    rng = np.random.default_rng(seed)
    candidates = screen(ranks, codes, max_genes, rng, logs_of)
    if len(candidates) == 0:
        return candidates
    fitness = PanelFitness(ranks.take(candidates, axis=1), codes, max_genes, rng)
    return candidates[SEARCHES[search](fitness, rng)]
