from pathlib import Path

from roughmaw.benchmarks.panel_outside import measure_folder
from roughmaw.errors import logged_to
from roughmaw.io.tsv import write_tsv

with logged_to(snakemake.log[0]):
    figures = measure_folder(Path(snakemake.input[0]), snakemake.threads)
    write_tsv(figures, snakemake.output[0], "%.3f")
