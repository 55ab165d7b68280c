from roughmaw.io.matrix import read_strips
from roughmaw.io.tsv import read_tsv
from roughmaw.papers.bacteria.section import bacteria_section
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    bacteria_section(
        snakemake.wildcards.dataset,
        read_strips(snakemake.input.smaw),
        Taxa.load(snakemake.input.taxa),
        {name: read_tsv(*snakemake.input[name]) for name in snakemake.params.tables},
        snakemake.params.settings,
        dict(snakemake.output.items()),
    ).save(snakemake.output.section)
