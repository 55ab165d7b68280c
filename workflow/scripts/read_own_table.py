from roughmaw.io.expression import read_labelled_table
from roughmaw.io.table import Table
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    own = read_labelled_table(snakemake.input[0], **snakemake.params.entry)
    Table(own.values, own.labels, own.groups).save(snakemake.output[0])
