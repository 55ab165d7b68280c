"""Four searches over one fitness. Each returns candidates in order, the most useful first."""

from collections.abc import Callable

import numpy as np

from roughmaw.panels.genes.fitness import PanelFitness

DEFAULT_SEARCH = "greedy"  # the quickest; the target `benchmark` compares their accuracy
POPULATION = 20
GENERATIONS = 30
_NO_GENES = np.empty(0, np.intp)
_SHORTLIST = 64  # whole vectors, so that the kernel has no slow remainder
_SHORTLIST_STEPS = 10


def greedy(fitness: PanelFitness, _rng: np.random.Generator) -> np.ndarray:
    """Add the gene that raises the fitness most, until none does or the panel is full."""
    panel, scores = _forward(fitness, np.arange(fitness.candidates))
    return panel[: scores.argmax() + 1]


def genetic(fitness: PanelFitness, rng: np.random.Generator) -> np.ndarray:
    """Evolve panels by tournaments, uniform crossover, and about two changed genes a child."""
    appeal = _appeal(fitness)
    panels = _informed_start(fitness, appeal, rng)
    scores = np.array([fitness(panel) for panel in panels])
    for _ in range(GENERATIONS * POPULATION):
        rivals = rng.integers(POPULATION, size=(2, 2))
        mother, father = (panels[pair[scores[pair].argmax()]] for pair in rivals)
        # Genes of both parents come first, then those of one; the mutations displace any.
        priority = rng.random((fitness.candidates,))
        priority[mother] += 1
        priority[father] += 1
        priority[mother[rng.random(len(mother)) < 1 / len(mother)]] = -1
        priority[_draw(appeal, rng.poisson(1), rng)] = 3
        size = max(len(mother), len(father)) + int(rng.integers(-1, 2))
        child = _highest(priority, min(max(size, 1), fitness.max_genes))
        score, worst = fitness(child), scores.argmin()
        if score > scores[worst] and score not in scores:  # copies would end the search early
            panels[worst], scores[worst] = child, score
    return _forward(fitness, panels[scores.argmax()])[0]


def swarm(fitness: PanelFitness, rng: np.random.Generator) -> np.ndarray:
    """Particle swarm with Clerc and Kennedy's constriction.

    A particle has a coordinate for each gene. Its panel is the genes that lie highest above 0.
    """
    inertia, pull = 0.7298, 1.4962

    def panel_at(position: np.ndarray) -> np.ndarray:
        return _highest(position, min(max((position > 0).sum(), 1), fitness.max_genes))

    positions = -rng.random((POPULATION, fitness.candidates))
    for position, panel in zip(
        positions, _informed_start(fitness, _appeal(fitness), rng), strict=True
    ):
        position[panel] *= -1
    velocities = np.zeros_like(positions)
    bests, best_scores = positions.copy(), np.full(POPULATION, -np.inf)
    for _ in range(GENERATIONS + 1):
        scores = np.array([fitness(panel_at(position)) for position in positions])
        improved = scores > best_scores
        bests[improved], best_scores[improved] = positions[improved], scores[improved]
        own, social = pull * rng.random((2, *positions.shape))
        leader = bests[best_scores.argmax()]
        velocities = (
            inertia * velocities + own * (bests - positions) + social * (leader - positions)
        )
        positions = positions + velocities
    return _forward(fitness, panel_at(bests[best_scores.argmax()]))[0]


def ant_colony(fitness: PanelFitness, rng: np.random.Generator) -> np.ndarray:
    """Stützle and Hoos's MAX–MIN ant system: ants draw genes by pheromone times appeal."""
    evaporation, faintest = 0.2, 1 / fitness.candidates
    appeal = _appeal(fitness)
    pheromone = np.ones(fitness.candidates)
    best, best_score = _NO_GENES, -np.inf
    for _ in range(GENERATIONS + 1):
        panels = _informed_start(fitness, pheromone * appeal, rng)
        scores = np.array([fitness(panel) for panel in panels])
        leader = panels[scores.argmax()]
        if scores.max() > best_score:
            best, best_score = leader, scores.max()
        pheromone = np.maximum((1 - evaporation) * pheromone, faintest)
        pheromone[leader] += evaporation
    return _forward(fitness, best)[0]


SEARCHES: dict[str, Callable[[PanelFitness, np.random.Generator], np.ndarray]] = {
    "greedy": greedy,
    "genetic": genetic,
    "swarm": swarm,
    "ant_colony": ant_colony,
}


def _forward(fitness: PanelFitness, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best of `genes`, each adding most to those before it, and the fitness after each."""
    panel, reached, taken = _NO_GENES, [], np.zeros(fitness.candidates, bool)
    for step in range(min(fitness.max_genes, len(genes))):
        # One gene changes the others' gains little, so most steps rescore only the leaders.
        if step % _SHORTLIST_STEPS == 0:
            leaders = genes[~taken[genes]]
        scores = fitness.with_each(panel, leaders)
        scores[taken[leaders]] = -np.inf
        order = np.argsort(-scores, kind="stable")
        panel, leaders = np.append(panel, leaders[order[0]]), leaders[order[:_SHORTLIST]]
        taken[panel[-1]] = True
        reached.append(scores[order[0]])
    return panel, np.array(reached)


def _appeal(fitness: PanelFitness) -> np.ndarray:
    """A weight for drawing each gene, which falls with its place by its fitness alone."""
    alone = fitness.with_each(_NO_GENES, np.arange(fitness.candidates))
    places = np.argsort(np.argsort(-alone, kind="stable"))
    return 1 / (places + fitness.max_genes)


def _informed_start(
    fitness: PanelFitness, weights: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """A population of panels drawn by `weights`: half of them full, and the rest smaller."""
    sizes = rng.integers(1, 2 * fitness.max_genes, POPULATION).clip(max=fitness.max_genes)
    return [_draw(weights, size, rng) for size in sizes]


def _draw(weights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """A weighted draw without replacement (Efraimidis and Spirakis 2006)."""
    return _highest(weights / rng.standard_exponential(len(weights)), size)


def _highest(priority: np.ndarray, size: int) -> np.ndarray:
    size = min(size, len(priority))
    return np.sort(np.argpartition(priority, -size)[-size:]) if size else _NO_GENES
