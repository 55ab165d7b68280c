from roughmaw.errors import logged_to
from roughmaw.io.reads.samples import one_sample
from roughmaw.reads.index import Index
from roughmaw.reads.table import write_features, write_reads

with logged_to(snakemake.log[0]):
    index, settings = Index.load(snakemake.input.index), snakemake.params
    outputs = zip(snakemake.output.taxonomy, snakemake.output.tallies, strict=True)
    for (name, files), (table, tally) in zip(settings.samples.items(), outputs, strict=True):
        options = table, settings.confidence, snakemake.threads
        if name in settings.with_counts:
            from roughmaw.io.reads.counts import read_features

            write_features(index, read_features(*files), *options).save(tally)
        else:
            write_reads(index, [one_sample(name, files)], *options).save(tally)
