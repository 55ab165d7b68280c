from roughmaw.io.tsv import read_tsv, write_tsv
from roughmaw.papers.section import claims_section
from roughmaw.papers.verdicts import judge, verdict_tables
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    tables = {
        name: read_tsv(path, dtype={"dataset": str}) for name, path in snakemake.input.items()
    }
    judged = judge(snakemake.params.papers, tables, snakemake.params.sigma)
    for name, table in verdict_tables(judged).items():
        write_tsv(table.drop(columns="rule"), snakemake.output[name])
    claims_section(judged, tables, dict(snakemake.output.items())).save(snakemake.output.section)
