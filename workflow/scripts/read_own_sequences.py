from roughmaw.io.references.reader import read_reference
from roughmaw.papers.bacteria.reduction import check_size
from roughmaw.papers.bacteria.taxa import write_labelled_set
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    own = read_reference(*snakemake.input)
    check_size(len(own.ids))  # now, and not after the matrix has been computed
    write_labelled_set(
        own.ids,
        own.sequences,
        own.lineages,
        own.ranks,
        snakemake.output.sequences,
        snakemake.output.taxa,
    )
