from roughmaw.reads.species import open_species
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    open_species(snakemake.params.source, snakemake.threads).save(snakemake.output[0])
