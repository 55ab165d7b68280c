from roughmaw.errors import logged_to
from roughmaw.taxonomy.abundance import Abundances
from roughmaw.taxonomy.table import join_parts

with logged_to(snakemake.log[0]):
    join_parts(snakemake.input.batches, snakemake.output.taxonomy)
    Abundances.load(*(f"{batch}.json" for batch in snakemake.input.batches), are_parts=True).save(
        snakemake.output.tally
    )
