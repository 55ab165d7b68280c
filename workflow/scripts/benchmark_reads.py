from pathlib import Path

from roughmaw.benchmarks.measure import write_comparisons
from roughmaw.benchmarks.reads import benchmark_reads
from roughmaw.io.references.reader import read_reference
from roughmaw.io.tsv import write_tsv
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    pairs = next(map(Path, snakemake.input), None)
    accuracy, speed = benchmark_reads(
        read_reference("rdp19"), snakemake.params.seed, snakemake.threads, pairs=pairs
    )
    write_tsv(accuracy, snakemake.output.accuracy, "%.3f")
    write_comparisons(speed, snakemake.output.speed)
