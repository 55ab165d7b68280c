from roughmaw.io.builtin_tables import load_table
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    load_table(snakemake.wildcards.dataset).save(snakemake.output[0])
