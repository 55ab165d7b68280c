# The files behind the `reads` settings, as functions for reads.smk.

from roughmaw.runs.samples import batch_count, feature_files, read_files

with refusing():
    READ_FILES = {name: users_files(*read_files(entry)) for name, entry in READ_SAMPLES.items()}
FEATURE_FILES = {name: users_files(*feature_files(entry)) for name, entry in READ_SAMPLES.items()}
REFERENCE_FILES = users_files(
    None if IS_BUILT_IN_REFERENCE else READS["reference"], READS["taxonomy"]
)


def sample_reads(wildcards):
    return READ_FILES[wildcards.sample]


def sample_features(wildcards):
    return FEATURE_FILES[wildcards.sample]


def reference_files(wildcards):
    return REFERENCE_FILES


def excluded_taxa(wildcards):
    """A function, because Snakemake would take braces in a plain parameter for a wildcard."""
    return READS["exclude"]


def each_batch(pattern):
    """The input function for one output of all of a sample's batches."""

    def paths(wildcards):
        batches = 1 if sample_features(wildcards) else batch_count(sample_reads(wildcards))
        return expand(
            pattern, sample=wildcards.sample, batch=range(1, batches + 1), batches=batches
        )

    return paths
