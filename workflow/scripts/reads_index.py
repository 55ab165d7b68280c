from roughmaw.reads.index import open_index
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    source, *table = filter(None, [snakemake.params.built_in, *snakemake.input])
    open_index(source, table[0] if table else None, snakemake.threads).save(snakemake.output[0])
