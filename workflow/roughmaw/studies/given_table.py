"""Features that another program has found."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.samples import MOST_SAMPLES


class GivenTable:
    """A `FeatureFinder` for a count table, and the FASTA file of its ASVs unless it has them."""

    def __init__(self, counts: PathLike, sequences: Sequence[PathLike]) -> None:
        self._counts, self._sequences = counts, sequences

    def sample_names(self) -> list[str]:
        return self._table.samples

    def find(self) -> FeatureTable:
        return self._table

    @cached_property
    def _table(self) -> FeatureTable:
        from roughmaw.io.reads.counts import read_features

        path = self._counts
        records, samples, counts = read_features(path, *self._sequences, most_samples=MOST_SAMPLES)
        if not counts.sum():
            raise InputError(f"{path}: every count is 0")
        return FeatureTable(
            "ASV",
            [record.id for record in records],
            [record.sequence.decode() for record in records],
            samples,
            counts,
            {"reads": counts.sum(axis=0).tolist()},
            f"The {len(records):,} features and their counts were taken from {Path(path).name}.",
        )
