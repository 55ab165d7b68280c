from roughmaw.reads.abundance import Abundances
from roughmaw.reads.section import reads_section
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    reads_section(
        Abundances.load(*snakemake.input),
        snakemake.params.reference,
        snakemake.params.confidence,
        snakemake.params.exclude,
        dict(snakemake.output.items()),
    ).save(snakemake.output.section)
