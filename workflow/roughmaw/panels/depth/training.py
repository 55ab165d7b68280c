"""Bringing new samples to the depth of a panel's training samples."""

from typing import NamedTuple

import numpy as np

from roughmaw.panels.depth.scaling import Scaling, at_mean, trimmed_mean


class TrainingDepth(NamedTuple):
    genes: list[str]  # all of the training table's
    profile: np.ndarray  # their mean counts at the common depth
    profile_mean: float  # the trimmed mean of `profile`
    scaling: Scaling

    def applied(self, values: np.ndarray, found: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The `wanted` columns of `values`, scaled so that the `found` ones are as in training."""
        profile = np.where(found, self.profile, np.nan)
        mean = trimmed_mean(profile, self.scaling.trimmed) / self.profile_mean
        share = np.nansum(profile, dtype=float) / self.profile.sum(dtype=float)
        scaling = self.scaling._replace(most_reads=share * self.scaling.most_reads)
        scaled = np.full((len(values), len(wanted)), np.nan, np.float32)
        for sample, reads in enumerate(map(scaling.reads, values)):
            if np.any(reads > 0):  # a sample with no reads has no values
                scaled[sample] = at_mean(reads, scaling.trimmed, mean)[wanted]
        return np.log1p(scaled)
