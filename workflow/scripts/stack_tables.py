from roughmaw.io.tsv import stack_tsv
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    stack_tsv(snakemake.input, snakemake.output[0])
