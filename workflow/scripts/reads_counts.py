from pathlib import Path

from roughmaw.errors import InputError
from roughmaw.io.files import Drafts
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.rank_tables import list_rank_tables, write_rank_tables
from roughmaw.runs.job import workflow_job

with workflow_job(snakemake.log[0]), Drafts() as drafts:
    abundances = Abundances.load(*snakemake.input)
    if not abundances.total():
        raise InputError("no sample has any reads")
    listing = Path(snakemake.output.tables)
    list_rank_tables(listing, abundances.ranks, drafts)
    write_rank_tables(abundances.without(snakemake.params.exclude), listing.parent, drafts)
