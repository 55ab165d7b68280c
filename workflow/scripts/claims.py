import pandas as pd

from roughmaw.errors import logged_to
from roughmaw.io.tsv import read_tsv, write_tsv
from roughmaw.papers.section import claims_section
from roughmaw.papers.verdicts import judge

with logged_to(snakemake.log[0]):
    tables = {
        name: read_tsv(path, dtype={"dataset": str}) for name, path in snakemake.input.items()
    }
    claims, time_claims, judged_on = judge(snakemake.params.papers, tables, snakemake.params.sigma)
    write_tsv(claims.drop(columns="rule"), snakemake.output.claims)
    write_tsv(time_claims.drop(columns="rule"), snakemake.output.time_claims)
    claims_section(pd.concat([claims, time_claims]), judged_on).save(snakemake.output.section)
