from pathlib import Path
from typing import Any

import click

from roughmaw.commands.options import (
    counts_option,
    input_file,
    output_option,
    reference_option,
    taxonomy_option,
    threads_option,
)


@click.command()
@click.argument("reads", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--metadata", type=input_file, help="A sheet with a row for each sample.")
@click.option("--compare", metavar="COLUMN", help="The column of the metadata to compare by.")
@click.option(
    "--groups", metavar="COLUMN", help="The column that names each sample's subject or cage."
)
@counts_option
@reference_option
@taxonomy_option
@click.option(
    "--species",
    help="refseq, a FASTA file with binomials, or none.  [default: the reference's own, or refseq]",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="NAME",
    help="Leave a taxon out of the comparisons, as organelles always are. Repeatable.",
)
@click.option(
    "--primers",
    metavar="FORWARD,REVERSE",
    help="From 5' to 3', or by names such as 515F; or none.  [default: inferred]",
)
@click.option(
    "--length",
    metavar="N",
    help="The truncation length; N,M for mates that do not overlap; or none.  [default: inferred]",
)
@click.option("--denoiser", help="asvs, or pools for noisy reads.  [default: inferred]")
@click.option(
    "--blanks",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="The blanks; sample=NAME names one; or none. Repeatable.  [default: inferred]",
)
@click.option(
    "--depth", metavar="N", help="The reads to draw from each sample.  [default: inferred]"
)
@click.option(
    "--baseline", metavar="CLASS", help="The class that changes are from.  [default: inferred]"
)
@output_option("The folder for the report and the tables.")
@threads_option
def study(reads: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Take a 16S study from its READS to ASVs, taxonomy, diversity and a report.

    READS are files, folders or a sample sheet. decisions.tsv lists each setting that was inferred,
    and why.
    """
    if not reads and not options["counts"]:
        raise click.UsageError("Missing argument 'READS...'.")
    from roughmaw.errors import logger
    from roughmaw.studies.files import REPORT
    from roughmaw.studies.job import run_study

    for sentence in run_study(reads, output, **options).summary:
        click.echo(sentence)
    logger.info("The report is %s", output / REPORT)
