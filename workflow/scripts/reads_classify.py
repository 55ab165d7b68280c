from roughmaw.io.reads.samples import one_sample
from roughmaw.reads.index import Index
from roughmaw.reads.isolates import write_isolates
from roughmaw.reads.job import choose_species
from roughmaw.reads.table import write_each_sample, write_features
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    index, settings, output = Index.load(snakemake.input.index), snakemake.params, snakemake.output
    species = choose_species(index, next(iter(snakemake.input.species), settings.species))
    options = settings.confidence, snakemake.threads, species
    tables = dict(zip(settings.samples, output.taxonomy, strict=True))
    tallies = dict(zip(settings.samples, output.tallies, strict=True))

    for name in settings.with_counts:
        from roughmaw.io.reads.counts import read_features

        features = read_features(*settings.samples.pop(name))
        write_features(index, features, tables.pop(name), *options).save(tallies.pop(name))

    samples = {name: one_sample(name, files) for name, files in settings.samples.items()}
    counted = write_each_sample(index, list(samples.values()), tables.values(), *options)
    for abundances, tally in zip(counted, tallies.values(), strict=True):
        abundances.save(tally)

    strains = dict(zip(settings.isolates, output.strains, strict=False))
    for name, sequences in zip(settings.isolates, output.isolates, strict=True):
        write_isolates([samples[name]], species, sequences, strains.get(name))
