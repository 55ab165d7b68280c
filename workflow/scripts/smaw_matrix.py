from roughmaw.io.matrix import stack_shards
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    stack_shards(snakemake.input, snakemake.output[0])
