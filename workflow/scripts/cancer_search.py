from roughmaw.io.table import Table
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.cancer.gsfr_search import describe_searches
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    tables = zip(snakemake.params.datasets, map(Table.load, snakemake.input), strict=True)
    for name, table in describe_searches(tables, **snakemake.params.search).items():
        write_tsv(table, snakemake.output[name], "%.6f")
