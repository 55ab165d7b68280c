from pathlib import Path

from roughmaw.errors import InputError, logged_to
from roughmaw.io.files import Drafts
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.rank_tables import write_rank_tables

with logged_to(snakemake.log[0]), Drafts() as drafts:
    abundances = Abundances.load(*snakemake.input)
    if not abundances.total():
        raise InputError("no sample has any reads")
    write_rank_tables(
        abundances.without(snakemake.params.exclude), Path(snakemake.output[0]), drafts
    )
