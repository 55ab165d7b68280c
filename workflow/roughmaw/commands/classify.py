from pathlib import Path
from typing import Any

import click

from roughmaw.commands.options import (
    counts_option,
    output_option,
    reference_option,
    taxonomy_option,
    threads_option,
)


@click.command()
@click.argument("reads", nargs=-1, type=click.Path(exists=True, path_type=Path))
@reference_option
@taxonomy_option
@click.option(
    "--species",
    metavar="refseq|FASTA|none",
    help="Name species by these strains.  [default: the reference's own, if it has that rank]",
)
@counts_option
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="Cut each lineage where the chance that it is right falls below this.",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="NAME",
    help="Leave a taxon, such as chloroplast or mitochondria, out of the counts. Repeatable.",
)
@click.option(
    "--paired/--single",
    default=None,
    help="Take READS two by two as R1 and R2, or each alone.  [default: told from names and ids]",
)
@output_option("The taxonomy table. For NAME.tsv, the count tables go to NAME_counts/.")
@threads_option
def classify(reads: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Assign taxonomy to 16S READS, with a confidence at each rank.

    READS are files or folders. Mates, lanes and barcode folders are joined into samples,
    and Sanger traces into isolates.
    """
    if not reads and not options["counts"]:
        raise click.UsageError("Missing argument 'READS...'.")
    from roughmaw.errors import logger
    from roughmaw.reads.job import classify_files, counts_folder
    from roughmaw.reads.summary import summarize

    abundances = classify_files(reads, output, **options)
    logger.info("Wrote %s, and a count table for each rank in %s", output, counts_folder(output))
    click.echo(summarize(abundances))
