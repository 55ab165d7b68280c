from roughmaw.io.references.builtin import load_gold, load_rdp3000
from roughmaw.papers.bacteria.taxa import write_labelled_set
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]):
    load = {"gold": load_gold, "rdp3000": load_rdp3000}[snakemake.wildcards.dataset]
    write_labelled_set(*load(), snakemake.output.sequences, snakemake.output.taxa)
