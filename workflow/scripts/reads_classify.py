from roughmaw.errors import logged_to
from roughmaw.io.reads.samples import one_sample
from roughmaw.reads.index import Index
from roughmaw.reads.table import write_features, write_reads

with logged_to(snakemake.log[0]):
    index = Index.load(snakemake.input.index)
    options = snakemake.output.taxonomy, snakemake.params.confidence, snakemake.threads
    if snakemake.input.features:
        from roughmaw.io.reads.counts import read_features

        asvs, table = snakemake.input.features
        abundances = write_features(index, read_features(table, asvs), *options)
    else:
        sample = one_sample(snakemake.wildcards.sample, snakemake.input.reads)
        part = int(snakemake.wildcards.batch) - 1, int(snakemake.wildcards.batches)
        abundances = write_reads(index, [sample], *options, part)
    abundances.save(snakemake.output.tally)
