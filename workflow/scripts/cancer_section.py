from roughmaw.io.tsv import read_tsv
from roughmaw.papers.cancer.section import cancer_section
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    tables = {
        name: read_tsv(path, dtype={"dataset": str}) for name, path in snakemake.input.items()
    }
    section = cancer_section(tables, snakemake.params.settings, dict(snakemake.output.items()))
    section.save(snakemake.output.section)
