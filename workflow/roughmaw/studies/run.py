"""Samples that were sequenced together: their prepared reads, and what those are like."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from roughmaw.compute.threads import thread_map
from roughmaw.decisions import Decision
from roughmaw.io.cache import Cache
from roughmaw.io.reads.samples import Sample
from roughmaw.progress import progress
from roughmaw.studies import amplicons
from roughmaw.studies.amplicons import Amplicons, prepare_amplicons
from roughmaw.studies.cuts import CutReads, Cuts, choose_cuts, cut_reads
from roughmaw.studies.markers import Primers
from roughmaw.studies.samples import identity
from roughmaw.studies.survey import Survey
from roughmaw.wording import joined

Result = TypeVar("Result")

_MOST_HELD = 100_000_000  # bases of cut reads kept in memory; a larger run's are loaded again


class Run:
    """A sample's files are read once. Its amplicons are then kept in the folder `work`."""

    def __init__(
        self,
        samples: Sequence[Sample],
        primers: Primers,
        work: Path,
        length: tuple[int, ...] | None = None,
        threads: int | None = None,
    ) -> None:
        self.names, self.length, self.threads = [sample.name for sample in samples], length, threads
        self._samples, self._primers = samples, primers
        self._cache = Cache(Amplicons, work, ".amplicons", amplicons.__file__)
        self._entries = [self._cache.entry(identity(sample), primers) for sample in samples]
        self._held: dict[int, CutReads] = {}
        self._room = _MOST_HELD

    @cached_property
    def survey(self) -> Survey:
        survey = Survey()
        for sample in self.amplicons("Reading"):
            survey.add(sample)
        return survey

    @cached_property
    def cutting(self) -> tuple[Cuts, Decision]:
        return choose_cuts(self.survey, self.length)

    def amplicons(self, task: str) -> Iterator[Amplicons]:
        """Each sample's, in turn. `task` names the progress bar."""
        return self._each(self._amplicons_of, task)

    def map_cut(self, function: Callable[[int, CutReads], Result], task: str) -> Iterator[Result]:
        """`function` of each sample's number and its reads, cut to the truncation length."""
        cuts, _ = self.cutting
        return self._each(lambda number: function(number, self._cut_reads_of(number, cuts)), task)

    def methods(self, cuts: Cuts) -> str:
        """How the reads were prepared, in sentences for a paper."""
        sentences = ["Reads were turned to the sense strand with roughmaw."]
        if "merged" in cuts.forms:
            sentences.append("Mates were merged by their qualities.")
        primers = joined(" or ".join(sorted(names)) for names in self.survey.primers if names)
        sentences.append(
            f"Primer sites ({primers}) were cut off, with any spacers."
            if primers
            else "No primer was cut off the reads."
        )
        return " ".join(sentences + cuts.methods())

    def forget_other_samples(self) -> None:
        self._cache.keep_only(lambda: self._entries)

    def _each(self, function: Callable[[int], Result], task: str) -> Iterator[Result]:
        done = thread_map(function, range(len(self.names)), self.threads)
        return iter(progress(done, desc=task, total=len(self.names), unit=" samples"))

    def _amplicons_of(self, number: int) -> Amplicons:
        sample, entry = self._samples[number], self._entries[number]
        return self._cache.fetch(entry, lambda: prepare_amplicons(sample, self._primers))

    def _cut_reads_of(self, number: int, cuts: Cuts) -> CutReads:
        if number in self._held:
            return self._held[number]
        sample = cut_reads(self._amplicons_of(number), cuts)
        if len(sample.reads.codes) <= self._room:
            self._held[number] = sample
            self._room -= len(sample.reads.codes)
        return sample
