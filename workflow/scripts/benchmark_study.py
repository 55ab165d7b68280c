from pathlib import Path
from tempfile import TemporaryDirectory

from roughmaw.benchmarks.measure import write_comparisons
from roughmaw.benchmarks.studies import beside_dada2
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]), TemporaryDirectory() as folder:
    reads = next(map(Path, snakemake.input), None)
    write_comparisons([beside_dada2(reads, Path(folder), snakemake.threads)], snakemake.output[0])
