from pathlib import Path

from roughmaw.benchmarks.panel_outside import measure_folder
from roughmaw.io.tsv import write_tsv
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    figures = measure_folder(Path(snakemake.input[0]), snakemake.threads)
    write_tsv(figures, snakemake.output[0], "%.3f")
