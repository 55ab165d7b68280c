from pathlib import Path
from typing import Any

import click

from roughmaw.commands.options import input_file, output_option, threads_option


@click.command()
@click.argument("table", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--labels",
    required=True,
    metavar="COLUMN|FILE",
    help="A column, row or GEO characteristic of TABLE; a CLS file; or a table with sample ids, "
    "as FILE or FILE:COLUMN.",
)
@click.option("--classes", metavar="A,B", help="Keep only these classes.")
@click.option(
    "--groups", metavar="COLUMN", help="Keep the samples of each patient or batch in one fold."
)
@click.option(
    "--keep",
    multiple=True,
    metavar="NAME",
    help="Take a column such as age for a feature, which by default is left out. Repeatable.",
)
@click.option("--drop", multiple=True, metavar="NAME", help="Leave a feature out. Repeatable.")
@click.option(
    "--genes",
    type=input_file,
    help="Choose only among the genes in this file, such as those that a later platform measures.",
)
@click.option(
    "--units",
    type=click.Choice(["counts", "shares", "linear", "log"]),
    help="What the values are. By default it is inferred, and decisions.tsv says from what.",
)
@click.option(
    "--max-genes",
    type=click.IntRange(1, 500),
    default=50,
    show_default=True,
    help="The largest panel to consider.",
)
@output_option("The folder for the panel, its report and its model.")
@threads_option
def select(output: Path, **options: Any) -> None:
    """Find a small gene panel in TABLE, and estimate how well it predicts.

    TABLE is CSV, TSV, xlsx, ARFF, GCT, h5ad or a GEO series matrix or DataSet, with genes in rows
    or in columns; or a folder of counts from salmon, kallisto, RSEM, STAR or HTSeq.
    """
    from roughmaw.errors import logger
    from roughmaw.panels.select import select_panel

    select_panel(output=output, **options)
    logger.info("Open %s", output / "report.html")
