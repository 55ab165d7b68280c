"""Counts at a common sequencing depth. A sample's result depends on no other sample."""

import zlib
from typing import NamedTuple

import numpy as np

from roughmaw.panels.depth.encoding import Encoding

TRIMMED = 0.05  # of detected genes, as the highest can dominate a total
_MOST_OF_A_GENE = 1e15  # reads; more would overflow the draw


class Scaling(NamedTuple):
    """The way from a sample's values to a panel's, in training and in prediction alike."""

    encoding: Encoding
    most_reads: float = np.inf  # a deeper sample is thinned to this
    trimmed: float = TRIMMED  # 0 for taxa, whose few dominant members are the community

    def reads(self, sample: np.ndarray) -> np.ndarray:
        return thinned(self.encoding.reads(sample), self.most_reads)


def thinned(reads: np.ndarray, most: float) -> np.ndarray:
    """The counts that a run of `most` reads would have given, or all if there are no more.

    Dividing by depth evens out the means, but leaves a shallow sample its zeros and its greater
    noise. Keeping each read by chance evens out all three.
    """
    counts = np.nan_to_num(reads).astype(float).clip(0, _MOST_OF_A_GENE)
    if counts.sum() <= most:
        return reads
    # The sample seeds its own draw, from the generator whose stream NumPy never changes.
    random = np.random.RandomState(zlib.crc32(counts.astype("<i8").tobytes()))
    whole = (counts + random.random_sample(len(counts))).astype(np.int64)
    kept = random.binomial(whole, most / counts.sum())
    return np.where(np.isnan(reads), np.nan, kept).astype(reads.dtype)


def trimmed_mean(reads: np.ndarray, trimmed: float) -> float:
    """A sample's mean count without this share of its detected genes, the highest."""
    detected = np.sort(reads[reads > 0])
    kept = len(detected) - int(trimmed * len(detected))
    return float(detected[:kept].sum(dtype=float) / np.sum(~np.isnan(reads))) if kept else 1.0


def at_mean(reads: np.ndarray, trimmed: float, mean: float = 1) -> np.ndarray:
    """One sample's counts, scaled to this trimmed mean."""
    return (reads * (mean / trimmed_mean(reads, trimmed))).clip(min=0)
