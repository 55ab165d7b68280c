from roughmaw.benchmarks.panel_accuracy import compare_selectors
from roughmaw.io.table import Table
from roughmaw.io.tsv import write_tsv
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    table = compare_selectors(Table.load(snakemake.input[0]), snakemake.wildcards.dataset)
    write_tsv(table, snakemake.output[0], "%.4f")
