"""What a reference is taken to lack of a read's organism: the prior behind every confidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.reads.levels import DOMAIN, GENUS

# Shares of the practice reads. All others lack just their own sequence, which for a genus of one
# sequence is their genus too. So about a fifth are of a new genus. Of the sequences that were
# added to RDP, 13 to 19% were.
NEW_GENUS = 0.10
NEW_HIGHER_TAXON = (0.002, 0.003, 0.003, 0.008, 0.013)  # by level, from the domain to the family
NEW_SPECIES = 0.08  # of any genus alike: small genera grow more than their size suggests
THIN = 0.08  # the read's nearest references are missing too, whatever their taxa
PRESENT = 0.04  # nothing is missing

MOST_THINNED = 32
# Taxa with many more sequences than these are seldom missing from a reference.
_RARE_GENUS, _RARE_HIGHER_TAXON = 30, 300
_BROAD = 2000  # genera; a reference with a fifth as many lacks a higher taxon five times as often
_NARROWEST = 300


class Practice(NamedTuple):
    """For each read: the reference that it is made from, and those that it must do without."""

    sources: NDArray[np.int64]
    hidden: NDArray[np.int64]  # a range, as (first, end)
    thinned: NDArray[np.int64]  # how many of its nearest, besides those


def draw_sources(
    taxa: NDArray[np.int32], count: int, rng: np.random.Generator, has_outsiders: bool = False
) -> Practice:
    """About `count` reads. With `has_outsiders`, the caller adds those of the taxa left out."""
    parts = []
    for share, weights, ranges, is_thin in _cases(taxa, has_outsiders):
        if weights.any():
            sources = _spread_over(weights, round(share * count), rng)
            thinned = MOST_THINNED ** rng.random(len(sources)) * is_thin  # a few, more often
            parts.append((sources, ranges[sources], thinned))
    columns = [np.concatenate(column).astype(np.int64) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")  # neighbours share cached data
    return Practice(*(column[order] for column in columns))


def _cases(
    taxa: NDArray[np.int32], has_outsiders: bool
) -> Iterator[tuple[float, NDArray, NDArray, bool]]:
    """Each with its share, each reference's weight and hidden range, and whether it is thin."""
    sizes = taxa[..., 1] - taxa[..., 0]
    genera = len(np.unique(taxa[:, GENUS, 0]))
    narrowness = 1 if has_outsiders else _BROAD / np.clip(genera, _NARROWEST, _BROAD)
    for level, share in enumerate((*NEW_HIGHER_TAXON, NEW_GENUS)):
        rare = _RARE_GENUS if level == GENUS else _RARE_HIGHER_TAXON
        weights = (sizes[:, level] > 0) / (1 + (sizes[:, level] / rare) ** 4)
        yield share * (narrowness if DOMAIN < level < GENUS else 1), weights, taxa[:, level], False

    itself, alike = np.arange(len(taxa))[:, None] + [0, 1], np.ones(len(taxa))
    yield NEW_SPECIES, (sizes[:, GENUS] > 1) / sizes[:, GENUS].clip(min=1), itself, False
    yield THIN, alike, itself, True
    yield PRESENT, alike, 0 * itself, False
    rest = 1 - sum(NEW_HIGHER_TAXON) - NEW_GENUS - NEW_SPECIES - THIN - PRESENT
    yield rest, alike, itself, False


def _spread_over(weights: NDArray, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Even steps through the weights use each sequence as equally often as can be."""
    points = (np.arange(count) + rng.random()) / max(count, 1) * weights.sum()
    return np.searchsorted(weights.cumsum(), points).clip(max=len(weights) - 1)
