from roughmaw.errors import logged_to
from roughmaw.reads.index import open_index

with logged_to(snakemake.log[0]):
    source, *table = filter(None, [snakemake.params.built_in, *snakemake.input])
    open_index(source, table[0] if table else None, snakemake.threads).save(snakemake.output[0])
