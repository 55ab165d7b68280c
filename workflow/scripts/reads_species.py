from roughmaw.errors import logged_to
from roughmaw.reads.species import open_species

with logged_to(snakemake.log[0]):
    open_species(snakemake.params.source, snakemake.threads).save(snakemake.output[0])
