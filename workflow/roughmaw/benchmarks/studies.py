"""A whole study beside DADA2, and a large one through the command and the workflow."""

from collections.abc import Iterator
from pathlib import Path
from shutil import rmtree

import numpy as np

from roughmaw.benchmarks.measure import NOT_INSTALLED, ROUGHMAW, Comparison, Cost, time_command
from roughmaw.benchmarks.reads_peers import Dada2
from roughmaw.benchmarks.simulated_runs import V4, Design, draw_members, write_sample
from roughmaw.compute.threads import thread_map
from roughmaw.io.references.reader import read_reference
from roughmaw.studies.samples import study_samples

# The steps and settings of DADA2's tutorial, which are for V4 pairs of 2 × 250 without primers.
_DADA2 = """
library(dada2)
files <- read.delim("pairs.tsv", header = FALSE)
forward <- paste0("filtered/", seq_len(nrow(files)), "_F.fastq.gz")
reverse <- sub("_F", "_R", forward)
filterAndTrim(files$V1, forward, files$V2, reverse, truncLen = c(240, 160), maxN = 0,
  maxEE = c(2, 2), truncQ = 2, rm.phix = TRUE, multithread = {threads})
denoise <- function(reads) dada(reads, learnErrors(reads, multithread = {threads}),
  multithread = {threads})
merged <- mergePairs(denoise(forward), forward, denoise(reverse), reverse)
table <- removeBimeraDenovo(makeSequenceTable(merged), multithread = {threads})
write.csv(assignTaxonomy(table, "reference.fasta", multithread = {threads}), "taxonomy.csv")
"""


def beside_dada2(reads: Path | None, folder: Path, threads: int) -> Comparison:
    """On the pairs in the folder `reads`, or else on a simulated run. Indexes are cached."""
    source = reads.resolve() if reads else _simulate(folder, 20, 7500, 300, threads)
    samples = study_samples([source])
    _write_metadata([sample.name for sample in samples], folder)
    ours = min(_time_study(source, folder, threads) for _ in range(3))

    theirs = NOT_INSTALLED
    if Dada2.is_installed():
        lanes = (lane.files for sample in samples for lane in sample.lanes)
        (folder / "dada2").mkdir()
        (folder / "dada2/pairs.tsv").write_text("".join(f"{r1}\t{r2}\n" for r1, r2 in lanes))
        (folder / "dada2/study.R").write_text(_DADA2.format(threads=threads))
        reference = read_reference("rdp19")
        with (folder / "dada2/reference.fasta").open("w") as out:
            for lineage, gene in zip(reference.lineages, reference.sequences, strict=True):
                out.write(f">{';'.join(lineage)};\n{gene.decode()}\n")
        theirs = time_command([Dada2.program, "study.R"], folder=folder / "dada2")
    job = f"roughmaw study, {len(samples)} samples of {'real' if reads else 'simulated'} pairs"
    return Comparison(job, ours, Dada2.name, theirs)


def time_large_study(samples: int, pairs: int, folder: Path, threads: int) -> Iterator[Comparison]:
    source = _simulate(folder, samples, pairs, 2000, threads)
    _write_metadata([f"s{number}" for number in range(samples)], folder)
    size = f"{samples} samples of {pairs:,} pairs"
    yield Comparison(f"roughmaw study, {size}", _time_study(source, folder, threads))
    entry = f"{{reads: {source.name}, metadata: metadata.tsv, compare: half}}"
    (folder / "config.yaml").write_text(f"papers: []\nstudies: {{large: {entry}}}")
    workflow = time_command([*ROUGHMAW, "run", "--cores", threads], folder=folder)
    yield Comparison(f"roughmaw run, {size}", workflow)


def _time_study(reads: Path, folder: Path, threads: int) -> Cost:
    options = f"--metadata metadata.tsv --compare half --threads {threads} -o study"
    cost = time_command([*ROUGHMAW, "study", reads, *options.split()], folder=folder)
    rmtree(folder / "study")
    return cost


def _write_metadata(samples: list[str], folder: Path) -> None:
    rows = (f"{name}\t{'ab'[2 * row // len(samples)]}\n" for row, name in enumerate(samples))
    (folder / "metadata.tsv").write_text("sample\thalf\n" + "".join(rows), encoding="utf-8")


def _simulate(folder: Path, samples: int, pairs: int, members: int, threads: int) -> Path:
    rng, design, reads = np.random.default_rng(0), Design(keeps_primers=False), folder / "reads"
    truth, usual = draw_members(members, V4, rng), rng.lognormal(0, 2, members)

    def write(number: int) -> None:
        own = np.random.default_rng([1, number])
        shares = usual * own.lognormal(0, 1.5, members)
        write_sample(reads / f"s{number}", truth, shares / shares.sum(), pairs, design, own)

    reads.mkdir()
    list(thread_map(write, range(samples), threads))
    return reads
