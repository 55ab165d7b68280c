from roughmaw.errors import logged_to
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.section import reads_section

with logged_to(snakemake.log[0]):
    reads_section(
        Abundances.load(*snakemake.input),
        snakemake.params.reference,
        snakemake.params.confidence,
        snakemake.params.exclude,
        dict(snakemake.output.items()),
    ).save(snakemake.output.section)
