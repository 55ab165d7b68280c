from roughmaw.benchmarks.measure import write_comparisons
from roughmaw.benchmarks.panel_speed import time_fit, time_select
from roughmaw.io.table import Table
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    fit = time_fit(Table.load(snakemake.input[0]), snakemake.params.dataset)
    write_comparisons([fit, *time_select(1000, 20_000, snakemake.threads)], snakemake.output[0])
