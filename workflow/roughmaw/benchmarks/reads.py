"""The read classifier's accuracy and speed, beside its peers and its own stripped-down forms."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from roughmaw.benchmarks.measure import ROUGHMAW, Comparison, Cost, time_command
from roughmaw.benchmarks.reads_holdout import (
    EITHER_STRAND,
    KINDS,
    Guess,
    Outcomes,
    as_read,
    split_reference,
    with_errors,
)
from roughmaw.benchmarks.reads_peers import PEERS, Dada2, Kraken, Peer, Rdp, Sintax
from roughmaw.errors import logger
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.samples import find_samples
from roughmaw.io.reads.sequences import write_fasta
from roughmaw.io.references.lineages import LabelledSequences, Lineage
from roughmaw.reads.classify import DEFAULT_CONFIDENCE, Call, classify_sequences
from roughmaw.reads.confidence.calibration import calibrate, gold_calibration
from roughmaw.reads.copies import distinct_sequences
from roughmaw.reads.index import Index
from roughmaw.reads.search.absent_words import words_present
from roughmaw.words.alphabet import encode

_TIMED_KINDS = {"v4": "V4", "full": "full-length"}


def benchmark_reads(
    whole: LabelledSequences,
    seed: int,
    threads: int,
    peers: tuple[type[Peer], ...] = PEERS,
    timed_reads: int = 20_000,
    pairs: Path | None = None,
) -> tuple[pd.DataFrame, list[Comparison]]:
    """A row of accuracy for each tool, kind of read and rank; and the times of whole processes."""
    rng = np.random.default_rng(seed)
    with TemporaryDirectory() as scratch:
        trial = Trial(*split_reference(whole, rng), KINDS, rng, Path(scratch), threads)
        rows = [*trial.score(peers), *trial.score_stripped_down()]
        speeds = list(trial.time_all(timed_reads))
        return pd.DataFrame(rows), speeds + ([trial.time_pairs(pairs)] if pairs else [])


class Trial:
    """A reference, and reads of each of `kinds` from the queries."""

    def __init__(
        self,
        reference: LabelledSequences,
        queries: LabelledSequences,
        kinds: tuple[str, ...],
        rng: np.random.Generator,
        folder: Path,
        threads: int,
    ) -> None:
        self.reference, self.rng, self.folder, self.threads = reference, rng, folder, threads
        self.truth: dict[str, Lineage] = dict(zip(queries.ids, queries.lineages, strict=True))
        self.index = Index.build(reference, threads)
        self.peers: list[Peer] = []
        self.costs: dict[tuple[str, str], Cost] = {}
        self.reads = {}
        for kind in kinds:
            reads = (as_read(gene, kind, rng) for gene in queries.sequences)
            self.reads[kind] = [read for read in map(Record, queries.ids, reads) if read.sequence]
            write_fasta(self.reads[kind], folder / f"{kind}.fasta")

    def score(self, peers: tuple[type[Peer], ...]) -> Iterator[dict[str, object]]:
        """Our own rows, and those of each of `peers` that is installed."""
        yield from self._score_index("roughmaw", self.index)
        for peer in peers:
            if peer.is_installed():
                self.peers.append(peer(self.reference, self.folder / peer.program, self.threads))
                yield from self._score_peer(self.peers[-1])
            else:
                logger.info("%s is left out, as it is not installed", peer.name)

    def score_stripped_down(self) -> Iterator[dict[str, object]]:
        plain = _with_plain_words(self.index, self.reference, self.threads)
        yield from self._score_index("roughmaw, plain words", plain)
        for kind in self.reads:
            by_identity = [
                Guess(call.lineage, [1 - (call.distance or 0)] * len(call.lineage))
                for call in self._calls(self.index, kind)
            ]
            yield from self._score("roughmaw, uncalibrated", kind, by_identity, 0, False)

    def time_all(self, count: int) -> Iterator[Comparison]:
        """Beside the peers that were scored."""
        self.index.save(self.folder / "reference.index")
        ids, sequences, lineages, _ = self.reference
        headers = map("{}\t{}".format, ids, map(";".join, lineages))
        write_fasta(map(Record, headers, sequences), self.folder / "reference.fasta")
        for kind, label in _TIMED_KINDS.items():
            many = self.folder / "many.fasta"
            write_fasta(self._distinct(kind, count), many)
            job, ours = f"Classify {count:,} {label} reads", self._time(many, "index", repeats=3)
            rivals = [peer for peer in self.peers if isinstance(peer, Sintax | Kraken)]
            theirs = {peer.name: peer.classify(many, False)[1] for peer in rivals}
            yield from _beside(job, ours, theirs)

            job = f"Index the reference and classify {len(self.reads[kind]):,} {label} reads"
            theirs = {
                peer.name: _in_turn(peer.training, self.costs[peer.name, kind])
                for peer in self.peers
                if isinstance(peer, Rdp | Dada2)
            }
            yield from _beside(job, self._time(self.folder / f"{kind}.fasta", "fasta"), theirs)

    def time_pairs(self, folder: Path) -> Comparison:
        """After `time_all`. On one thread, so that the times are the processor's."""
        ours = self._time(folder.absolute(), "index", repeats=2, threads=1)
        job = "Merge and classify a study's pairs, on one thread"
        if not Sintax.is_installed():
            return Comparison(job, ours)
        lanes = [lane.files for sample in find_samples([folder]) for lane in sample.lanes]
        options = ["--threads", 1, "--fastqout", self.folder / "merged.fastq"]
        costs = (
            time_command(["vsearch", "--fastq_mergepairs", first, "--reverse", second, *options])
            for first, second in lanes
        )
        return Comparison(job, ours, "vsearch, merging alone", reduce(_in_turn, costs))

    def _time(self, reads: Path, suffix: str, repeats: int = 1, threads: int = 0) -> Cost:
        options = f"--reference reference.{suffix} --threads {threads or self.threads} -o calls.tsv"
        with TemporaryDirectory() as cache:  # an empty one, so that a FASTA file is indexed
            command = [*ROUGHMAW, "classify", reads, *options.split()]
            return time_command(command, repeats, self.folder, ROUGHMAW_CACHE=cache)

    def _calls(self, index: Index, kind: str) -> Iterator[Call]:
        sequences = (read.sequence for read in self.reads[kind])
        return classify_sequences(index, sequences, threads=self.threads)

    def _score_index(self, tool: str, index: Index) -> Iterator[dict[str, object]]:
        for kind in self.reads:
            guesses = [Guess(call.lineage, call.confidences) for call in self._calls(index, kind)]
            yield from self._score(tool, kind, guesses, DEFAULT_CONFIDENCE, True)

    def _score_peer(self, peer: Peer) -> Iterator[dict[str, object]]:
        for kind in filter(self.reads.__contains__, peer.kinds):
            reads = self.folder / f"{kind}.fasta"
            found, self.costs[peer.name, kind] = peer.classify(reads, kind in EITHER_STRAND)
            guesses = [found.get(read.id, Guess()) for read in self.reads[kind]]
            yield from self._score(
                peer.name, kind, guesses, peer.usual_cutoff, peer.has_probabilities
            )

    def _distinct(self, kind: str, count: int) -> Iterator[Record]:
        """The queries over and over with a few substitutions, so that no tool gains by repeats."""
        sequences: dict[bytes, None] = {}
        reads = cycle(self.reads[kind])
        while len(sequences) < count:
            sequences[with_errors(next(reads).sequence, 0.005, self.rng, indel_share=0)] = None
        return (Record(f"read{number}", sequence) for number, sequence in enumerate(sequences))

    def _score(
        self, tool: str, kind: str, guesses: list[Guess], cutoff: float, has_probabilities: bool
    ) -> Iterator[dict[str, object]]:
        truths = [self.truth[read.id] for read in self.reads[kind]]
        for rank in ("family", "genus"):
            depth = self.reference.ranks.index(rank) + 1
            outcomes = Outcomes.of(guesses, truths, self.reference.lineages, depth)
            best = outcomes.best_cutoff()
            yield {
                "tool": tool,
                "reads": kind,
                "rank": rank,
                "novel": 100 * (1 - outcomes.known.mean()),
                "cutoff": float(cutoff),
                "accuracy": outcomes.accuracy(cutoff),
                "wrong_calls": outcomes.wrong_calls(cutoff),
                "best_cutoff": best,
                "best_accuracy": outcomes.accuracy(best),
                "best_wrong_calls": outcomes.wrong_calls(best),
                "calibration_error": outcomes.calibration_error() if has_probabilities else np.nan,
            }


def _with_plain_words(index: Index, reference: LabelledSequences, threads: int) -> Index:
    """The same classifier with all short absent words in place of the minimal ones."""
    distinct = distinct_sequences(reference, gold_calibration()[1][0])
    sequences = encode([each.sequence for each in distinct])
    absent = ~words_present(sequences)
    absent.flags.writeable = False
    library = index.library._replace(absent_words=absent)
    network = calibrate(library, sequences, index.lineages, threads)
    return replace(index, library=library, network=network)


def _in_turn(first: Cost, second: Cost) -> Cost:
    return Cost(first.seconds + second.seconds, np.fmax(first.megabytes, second.megabytes))


def _beside(job: str, ours: Cost, theirs: dict[str, Cost]) -> list[Comparison]:
    return [Comparison(job, ours, *peer) for peer in theirs.items()] or [Comparison(job, ours)]
