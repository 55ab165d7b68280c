from roughmaw.errors import logged_to
from roughmaw.io.references.builtin import load_gold, load_rdp3000
from roughmaw.papers.bacteria.taxa import write_labelled_set

with logged_to(snakemake.log[0]):
    load = {"gold": load_gold, "rdp3000": load_rdp3000}[snakemake.wildcards.dataset]
    write_labelled_set(*load(), snakemake.output.sequences, snakemake.output.taxa)
