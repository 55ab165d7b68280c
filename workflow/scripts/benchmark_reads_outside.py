from pathlib import Path

from roughmaw.benchmarks.reads_outside import benchmark_outside
from roughmaw.io.tsv import write_tsv
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    accuracy = benchmark_outside(Path(snakemake.input[0]), snakemake.params.seed, snakemake.threads)
    write_tsv(accuracy, snakemake.output[0], "%.3f")
