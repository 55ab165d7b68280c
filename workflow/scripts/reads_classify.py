from roughmaw.errors import logged_to
from roughmaw.io.reads.samples import one_sample
from roughmaw.reads.index import Index
from roughmaw.reads.isolates import write_isolates
from roughmaw.reads.job import choose_species
from roughmaw.reads.table import write_features, write_reads

with logged_to(snakemake.log[0]):
    index, settings = Index.load(snakemake.input.index), snakemake.params
    species = choose_species(index, next(iter(snakemake.input.species), settings.species))
    sequences = dict(zip(settings.isolates, snakemake.output.isolates, strict=True))
    strains = dict(zip(settings.isolates, snakemake.output.strains, strict=False))
    outputs = zip(snakemake.output.taxonomy, snakemake.output.tallies, strict=True)
    for (name, files), (table, tally) in zip(settings.samples.items(), outputs, strict=True):
        options = table, settings.confidence, snakemake.threads, species
        if name in settings.with_counts:
            from roughmaw.io.reads.counts import read_features

            write_features(index, read_features(*files), *options).save(tally)
            continue
        samples = [one_sample(name, files)]
        write_reads(index, samples, *options).save(tally)
        if name in sequences:
            write_isolates(samples, species, sequences[name], strains.get(name))
