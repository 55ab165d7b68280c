from roughmaw.errors import logged_to
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.table import join_parts

with logged_to(snakemake.log[0]):
    join_parts(snakemake.input.batches, snakemake.output.taxonomy)
    Abundances.load(*snakemake.input.tallies, are_parts=True).save(snakemake.output.tally)
