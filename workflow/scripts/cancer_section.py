from roughmaw.errors import logged_to
from roughmaw.io.tsv import read_tsv
from roughmaw.papers.cancer.section import cancer_section

with logged_to(snakemake.log[0]):
    tables = {
        name: read_tsv(path, dtype={"dataset": str}) for name, path in snakemake.input.items()
    }
    section = cancer_section(tables, snakemake.params.settings, dict(snakemake.output.items()))
    section.save(snakemake.output.section)
