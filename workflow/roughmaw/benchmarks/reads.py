"""The read classifier's accuracy and speed, beside its peers and its own stripped-down forms."""

from collections.abc import Iterator
from dataclasses import replace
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
from roughmaw.io.reads.sequences import write_fasta
from roughmaw.io.references.lineages import LabelledSequences, Lineage
from roughmaw.reads.classify import DEFAULT_CONFIDENCE, classify_sequences
from roughmaw.reads.confidence.calibration import calibrate, gold_calibration
from roughmaw.reads.copies import distinct_sequences
from roughmaw.reads.index import Index
from roughmaw.reads.search.absent_words import pack, words_present
from roughmaw.words.alphabet import encode

_TIMED_KINDS = {"v4": "V4", "full": "full-length"}


def benchmark_reads(
    whole: LabelledSequences,
    seed: int,
    threads: int,
    peers: tuple[type[Peer], ...] = PEERS,
    timed_reads: int = 20_000,
) -> tuple[pd.DataFrame, list[Comparison]]:
    """A row of accuracy for each tool, kind of read and rank; and the times of whole processes."""
    with TemporaryDirectory() as scratch:
        trial = _Trial(whole, seed, Path(scratch), threads)
        rows = list(trial.score_own())
        installed = []
        for peer in peers:
            if peer.is_installed():
                installed.append(peer(trial.reference, trial.folder / peer.program, threads))
                rows += trial.score_peer(installed[-1])
            else:
                logger.info("%s is left out, as it is not installed", peer.name)
        return pd.DataFrame(rows), list(trial.time_all(installed, timed_reads))


class _Trial:
    def __init__(self, whole: LabelledSequences, seed: int, folder: Path, threads: int) -> None:
        self.rng, self.folder, self.threads = np.random.default_rng(seed), folder, threads
        self.reference, queries = split_reference(whole, self.rng)
        self.truth: dict[str, Lineage] = dict(zip(queries.ids, queries.lineages, strict=True))
        self.costs: dict[tuple[str, str], Cost] = {}
        self.reads = {}
        for kind in KINDS:
            reads = (as_read(gene, kind, self.rng) for gene in queries.sequences)
            self.reads[kind] = [read for read in map(Record, queries.ids, reads) if read.sequence]
            write_fasta(self.reads[kind], folder / f"{kind}.fasta")
        ids, sequences, lineages, _ = self.reference
        headers = map("{}\t{}".format, ids, map(";".join, lineages))
        write_fasta(map(Record, headers, sequences), folder / "reference.fasta")

    def score_own(self) -> Iterator[dict[str, object]]:
        index = Index.build(self.reference, self.threads)
        index.save(self.folder / "reference.index")
        plain = _with_plain_words(index, self.reference, self.threads)
        for kind, reads in self.reads.items():
            sequences = [read.sequence for read in reads]
            for tool, used in (("roughmaw, plain words", plain), ("roughmaw", index)):
                calls = list(classify_sequences(used, sequences, threads=self.threads))
                guesses = [Guess(call.lineage, call.confidences) for call in calls]
                yield from self._score(tool, kind, guesses, DEFAULT_CONFIDENCE, True)
            by_identity = [
                Guess(call.lineage, [1 - (call.distance or 0)] * len(call.lineage))
                for call in calls
            ]
            yield from self._score("roughmaw, uncalibrated", kind, by_identity, 0, False)

    def score_peer(self, peer: Peer) -> Iterator[dict[str, object]]:
        for kind in peer.kinds:
            reads = self.folder / f"{kind}.fasta"
            found, self.costs[peer.name, kind] = peer.classify(reads, kind in EITHER_STRAND)
            guesses = [found.get(read.id, Guess()) for read in self.reads[kind]]
            yield from self._score(
                peer.name, kind, guesses, peer.usual_cutoff, peer.has_probabilities
            )

    def time_all(self, peers: list[Peer], count: int) -> Iterator[Comparison]:
        for kind, label in _TIMED_KINDS.items():
            many = self.folder / "many.fasta"
            write_fasta(self._distinct(kind, count), many)
            job, ours = f"Classify {count:,} {label} reads", self._time(many, "index", repeats=3)
            rivals = [peer for peer in peers if isinstance(peer, Sintax | Kraken)]
            theirs = {peer.name: peer.classify(many, False)[1] for peer in rivals}
            yield from _beside(job, ours, theirs)

            job = f"Index the reference and classify {len(self.reads[kind]):,} {label} reads"
            theirs = {
                peer.name: _in_turn(peer.training, self.costs[peer.name, kind])
                for peer in peers
                if isinstance(peer, Rdp | Dada2)
            }
            yield from _beside(job, self._time(self.folder / f"{kind}.fasta", "fasta"), theirs)

    def _time(self, reads: Path, suffix: str, repeats: int = 1) -> Cost:
        options = f"--reference reference.{suffix} --threads {self.threads} -o calls.tsv".split()
        return time_command([*ROUGHMAW, "classify", reads, *options], repeats, self.folder)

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
    absent = pack(~words_present(sequences))
    absent.flags.writeable = False
    library = index.library._replace(absent_words=absent)
    network = calibrate(library, sequences, index.lineages, threads)
    return replace(index, library=library, network=network)


def _in_turn(first: Cost, second: Cost) -> Cost:
    return Cost(first.seconds + second.seconds, np.fmax(first.megabytes, second.megabytes))


def _beside(job: str, ours: Cost, theirs: dict[str, Cost]) -> list[Comparison]:
    return [Comparison(job, ours, *peer) for peer in theirs.items()] or [Comparison(job, ours)]
