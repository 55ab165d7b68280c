"""From a run's noisy reads to its pools and their counts, one sample at a time."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, hstack

from roughmaw.decisions import inferred
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.conserved import is_gene
from roughmaw.studies.finder import Suitability
from roughmaw.studies.pools.building import Pool, add_pools, templates_of
from roughmaw.studies.pools.chimeras import find_chimeras
from roughmaw.studies.pools.drawing import LONGEST_READ, draw_reads, usable_rows
from roughmaw.studies.pools.matching import (
    ONE_ORGANISM,
    SHORTEST_OVERLAP,
    Mask,
    Templates,
    joined,
)
from roughmaw.studies.pools.rare import add_rare_pools
from roughmaw.studies.run import Run
from roughmaw.studies.segments import spell, take
from roughmaw.words.alphabet import Encoded

# The reads that each round draws from those without a settled pool. They bound time and memory.
ROUNDS = (2_000, 8_000, *[32_000] * 8)
SETTLED_DEPTH = 20  # a pool that was made from fewer reads is made again if there are more


class PoolFinder:
    """Neither the order of the samples nor the threads have any effect on the result."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def sample_names(self) -> list[str]:
        return self._run.names

    def suitability(self) -> Suitability:
        """Never enough by itself: a pool may hold organisms that an ASV tells apart."""
        share = sum(self._table.steps["pooled"]) / self._run.survey.reads["all"]
        return Suitability(share, False, f"Pools explain {share:.0%} of all reads.")

    def find(self) -> FeatureTable:
        return self._table

    @cached_property
    def _table(self) -> FeatureTable:
        run = self._run
        pools = _build(run)
        counts, sized = _count(run, templates_of(pools))
        totals = counts.sum(axis=1)
        is_target = np.array([is_gene(pool.consensus) for pool in pools], np.bool_)
        is_target |= 2 * totals[is_target].sum() < totals.sum()  # the study is of another gene
        order = np.argsort(-totals * is_target, kind="stable")
        order = order[: np.count_nonzero(totals * is_target)]
        kept = order[~find_chimeras([pools[row] for row in order], totals[order], run.threads)]
        steps = {
            "reads": run.survey.sample_reads,
            "sized": sized,
            "pooled": counts[order].sum(axis=0),
            "non_chimeric": counts[kept].sum(axis=0),
        }
        pools, (cuts, length) = [pools[row] for row in kept], run.cutting
        if run.length is None:
            cuts, length = cuts._replace(lengths=()), inferred("length", None, "Pools need no cut.")
        pooling = _methods(pools, int(np.sum(~is_target)), len(order) - len(kept))
        return FeatureTable.numbered(
            "Pool",
            spell(joined([pool.consensus for pool in pools])),
            counts[kept],
            steps,
            kind="organism",
            samples=self.sample_names(),
            methods=f"{run.methods(cuts)} {pooling}",
            decisions=(length,),
        )


def _samples(run: Run, task: str) -> Iterator[Amplicons]:
    """Whole reads, unless the user set a length."""
    if run.length:
        return run.map_cut(lambda _, sample: sample.as_amplicons(), task)
    return run.amplicons(task)


def _count(run: Run, templates: Templates) -> tuple[csc_array, NDArray[np.int64]]:
    """The reads of each pool in each sample, and each sample's reads of a usable length."""
    columns, sized = [], []
    for sample in _samples(run, "Counting"):
        rows = usable_rows(sample)
        nearest, fits = templates.match(take(sample.reads, rows), run.threads)
        placed = fits.are_possible()
        reads = np.bincount(nearest[placed], sample.sizes[rows][placed], len(templates.sketches))
        columns.append(csc_array(reads.astype(np.int64)[:, None]))
        sized.append(sample.sizes[rows].sum())
    return hstack(columns, "csc"), np.array(sized)


def _build(run: Run) -> list[Pool]:
    """Rounds end when one has seen every read that is left, or has found nothing."""
    pools: list[Pool] = []
    threads = run.threads
    for seed, size in enumerate(ROUNDS):
        is_thin = np.array([*(pool.depth < SETTLED_DEPTH for pool in pools), True])
        are_wanted = partial(_are_unsettled, templates_of(pools), is_thin, threads)
        drawn = draw_reads(_samples(run, "Pooling"), size, seed, are_wanted)
        before, pools = len(pools), add_pools(pools, drawn.reads, threads)
        if len(drawn.lots) < size:
            return add_rare_pools(pools, drawn, threads)
        if size == ROUNDS[-1] and len(pools) <= before:
            break
    return pools


def _are_unsettled(
    templates: Templates, is_thin: Mask, threads: int | None, reads: Encoded
) -> Mask:
    nearest, fits = templates.match(reads, threads)
    return is_thin[nearest] | ~fits.are_close()


def _methods(pools: list[Pool], off_target: int, chimeras: int) -> str:
    sentences = [
        f"Reads of {SHORTEST_OVERLAP:,} to {LONGEST_READ:,} bases were pooled by organism, without"
        " a reference: groups of similar reads were split wherever some agreed on substitutions at"
        f" over {ONE_ORGANISM:.0%} of their bases, and a consensus was taken of each.",
        "Each read was counted for its nearest consensus, unless it differed from it by more than"
        " its own errors could explain.",
    ]
    if rates := [pool.error_rate for pool in pools if pool.depth > 1]:
        sentences.append(
            f"In the median pool, reads differed from the consensus at {np.median(rates):.1%} of"
            " their bases."
        )
    if lone := len(pools) - len(rates):
        sentences.append(f"Pools whose sequence is that of one read: {lone:,}.")
    if off_target:
        sentences.append(f"Pools removed as DNA of no 16S gene: {off_target:,}.")
    sentences.append(f"Pools removed as chimeras of commoner ones: {chimeras:,}.")
    return " ".join(sentences)
