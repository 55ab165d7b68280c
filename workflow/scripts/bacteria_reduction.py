from roughmaw.io.matrix import read_strips
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.bacteria.reduction_cost import reduction_curve
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.runs.job import workflow_job
from roughmaw.validation.folds import shuffled_folds

with workflow_job(snakemake.log[0]):
    taxa = Taxa.load(snakemake.input.taxa)
    fold_of = shuffled_folds(taxa.size, **snakemake.params.folds)
    strips, tolerances = read_strips(snakemake.input.smaw), snakemake.params.tolerances
    curve = reduction_curve(strips, taxa.classes[-1], fold_of, tolerances, snakemake.threads)
    curve.insert(0, "dataset", snakemake.wildcards.dataset)
    write_tsv(curve, snakemake.output[0])
