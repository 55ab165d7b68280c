"""The one interface by which a study gets its features."""

from typing import NamedTuple, Protocol

from roughmaw.studies.community import FeatureTable


class FeatureFinder(Protocol):
    def sample_names(self) -> list[str]:
        """Known before the work, so that the metadata can be checked first."""

    def find(self) -> FeatureTable:
        """Sequences, their counts in each sample, and the reads left after each step."""


class Suitability(NamedTuple):
    share: float  # of the run's reads that its features would explain
    is_enough: bool  # so that no later denoiser need be tried
    evidence: str  # as a sentence


class Denoiser(FeatureFinder, Protocol):
    """A finder that is made from a `Run`."""

    def suitability(self) -> Suitability:
        """As cheaply as it can be told."""
