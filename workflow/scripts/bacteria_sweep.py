from functools import partial

from roughmaw.io.matrix import read_strips
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.bacteria.protocol import cross_validate_own_sigma, labelled, sweep
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.runs.job import workflow_job
from roughmaw.validation.folds import shuffled_folds

with workflow_job(snakemake.log[0]):
    taxa = Taxa.load(snakemake.input.taxa)
    fold_of = shuffled_folds(taxa.size, **snakemake.params.folds)
    sigmas, name = snakemake.params.sigmas, snakemake.wildcards.dataset
    readers = {d: partial(read_strips, snakemake.input[d]) for d in ("smaw", "euclidean")}
    sweeps = {d: sweep(read(), taxa, sigmas, snakemake.params.ks) for d, read in readers.items()}
    write_tsv(labelled(sweeps, name), snakemake.output.sweep)
    own = {d: cross_validate_own_sigma(read, taxa, fold_of, sigmas) for d, read in readers.items()}
    write_tsv(labelled(own, name, classifier="pnn"), snakemake.output.own_sigma)
