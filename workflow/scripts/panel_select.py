from pathlib import Path

from roughmaw.errors import logged_to
from roughmaw.panels.select import select_panel

with logged_to(snakemake.log[0]):
    select_panel(
        **snakemake.params.entry,
        output=Path(snakemake.output.model).parent,
        threads=snakemake.threads,
        name=snakemake.wildcards.panel,
        section_file=snakemake.output.section,
    )
