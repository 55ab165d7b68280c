"""Time and peak memory of whole commands, on a usual input and on one about ten times as large.

Large inputs are real ones, mutated. A workflow's memory is that of its largest job.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd

from roughmaw.benchmarks.measure import ROUGHMAW, Comparison, time_command
from roughmaw.benchmarks.panel_speed import time_select
from roughmaw.benchmarks.reads_holdout import as_read, with_errors
from roughmaw.benchmarks.studies import time_large_study
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.sequences import write_fasta
from roughmaw.io.references.lineages import LabelledSequences
from roughmaw.io.references.writer import write_reference


@dataclass
class Scale:
    """Each public method measures one row of the scale table."""

    genes: LabelledSequences
    folder: Path
    threads: int

    def __post_init__(self) -> None:
        self._random = np.random.default_rng(0)

    def matrix(self) -> Iterator[Comparison]:
        config = "papers: []\nbacteria: {own: {large: {sequences: genes.fasta}}}"
        for size in (3_000, 30_000):
            self._write_genes(size)
            yield self._time(f"{size:,} genes", "distance", "genes.fasta", "-o", "d.npy")
            (self.folder / "d.npy").unlink()
            yield self._run(f"{size:,} genes", config, "bacteria")

    def index(self) -> Iterator[Comparison]:
        for size in (45_000, 450_000):
            self._write_genes(size)
            yield self._time(f"{size:,} genes", "index", "genes.fasta", "-o", "index")

    def classify(self) -> Iterator[Comparison]:
        self._write_genes(len(self.genes.ids))
        yield self._time(f"{len(self.genes.ids):,} genes", "index", "genes.fasta", "-o", "index")
        amplicons = [r for gene in self.genes.sequences if (r := as_read(gene, "v4", self._random))]
        for size in (100_000, 1_000_000):
            distinct = dict.fromkeys(self._mutants(amplicons, size + size // 5))
            reads = (Record(f"r{i}", read) for i, read in enumerate(islice(distinct, size)))
            write_fasta(reads, self.folder / "reads.fasta")
            words = ["reads.fasta", "--reference", "index", "-o", "calls.tsv"]
            yield self._time(f"{min(size, len(distinct)):,} distinct V4 reads", "classify", *words)

    def length(self) -> Iterator[Comparison]:
        for length in (10_000, 100_000):
            joined = [b"".join(self.genes.sequences[i::100])[:length] for i in range(100)]
            repeats = [b"C%sG" % (b"A" * (length - i)) for i in range(10)]
            for name, sequences in [("sequences", joined), ("repeats", repeats)]:
                records = (Record(f"s{i}", sequence) for i, sequence in enumerate(sequences))
                write_fasta(records, self.folder / f"{name}.fasta")
                label = f"{len(sequences)} {name} of {length // 1000} kb"
                yield self._time(label, "distance", f"{name}.fasta", "-o", "d.npy")
                if name == "sequences":
                    yield self._time(label, "maws", "sequences.fasta", "-o", "words.tsv")

    def panel(self) -> Iterator[Comparison]:
        yield from time_select(200, 60_000, self.threads)
        yield from time_select(2_000, 60_000, self.threads)

    def study(self) -> Iterator[Comparison]:
        yield from time_large_study(400, 50_000, self.folder, self.threads)

    def comparison(self) -> Iterator[Comparison]:
        """Two classes, whole numbers that are mostly 0, and half of the features pure noise."""
        samples, features, factors = 7_000, 5_000, 30
        classes = self._random.integers(2, size=samples)
        hidden = self._random.normal(size=(samples, factors))
        hidden[:, :5] += 1.2 * classes[:, None]
        values = self._random.normal(size=(samples, features))
        values[:, ::2] += hidden @ self._random.normal(size=(factors, features // 2)) / 4
        table = pd.DataFrame((400 * (values - 1)).clip(0, 999).astype(int)).add_prefix("f")
        table = table.rename(index="s{}".format).assign(label=np.array(["a", "b"])[classes])
        table.to_csv(self.folder / "table.csv", index_label="sample")
        config = "papers: []\ncancer: {own: {generated: {table: table.csv, labels: label}}}"
        yield self._run("a generated table of 7,000 × 5,000", config, "cancer")

    def _mutants(self, originals: Sequence[bytes], count: int) -> Iterator[bytes]:
        return (with_errors(s, 0.02, self._random) for s in islice(cycle(originals), count))

    def _write_genes(self, size: int) -> None:
        step = max(1, len(self.genes.ids) // size)
        real = self.genes.sequences[::step][:size]
        larger = self.genes._replace(
            ids=[f"g{i}" for i in range(size)],
            sequences=[*real, *self._mutants(real, size - len(real))],
            lineages=list(islice(cycle(self.genes.lineages[::step]), size)),
        )
        write_reference(larger, range(size), self.folder / "genes.fasta")

    def _time(self, size: str, command: str, *words: str) -> Comparison:
        whole = [*ROUGHMAW, command, *words, "--threads", self.threads]
        return Comparison(f"roughmaw {command}, {size}", time_command(whole, folder=self.folder))

    def _run(self, size: str, config: str, target: str) -> Comparison:
        (self.folder / "config.yaml").write_text(config)
        return self._time(size, "run", target)._replace(job=f"roughmaw run {target}, {size}")
