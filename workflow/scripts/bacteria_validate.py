from roughmaw.io.matrix import read_strips
from roughmaw.io.tsv import write_tsv
from roughmaw.papers.bacteria.protocol import cross_validate, knn, labelled, pnn
from roughmaw.papers.bacteria.taxa import Taxa
from roughmaw.runs.job import workflow_job
from roughmaw.validation.folds import shuffled_folds

with workflow_job(snakemake.log[0]):
    taxa = Taxa.load(snakemake.input.taxa)
    fold_of = shuffled_folds(taxa.size, **snakemake.params.folds)
    classifier, setting = snakemake.wildcards.classifier, snakemake.params.setting
    train = {"pnn": pnn, "knn": knn}[classifier]
    tables = {
        distance: cross_validate(
            read_strips(snakemake.input[distance]),
            taxa,
            fold_of,
            lambda training: train(taxa.classes, training, [setting]),
        )
        for distance in ("smaw", "euclidean")
    }
    write_tsv(
        labelled(tables, snakemake.wildcards.dataset, classifier=classifier), snakemake.output[0]
    )
