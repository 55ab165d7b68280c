"""Parameters that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from roughmaw.compute.threads import available_threads

input_file = click.Path(exists=True, dir_okay=False, path_type=Path)

threads_option = click.option(
    "--threads",
    type=click.IntRange(min=1),
    default=available_threads,
    show_default="all cores",
    help="Threads to use.",
)

ambiguous_option = click.option(
    "--ambiguous",
    type=click.Choice(["break", "letter"]),
    default="break",
    show_default=True,
    help="Whether no word spans an IUPAC code, or each is a fifth letter N as in scMAW.",
)

reference_option = click.option(
    "--reference",
    default="rdp19",
    show_default=True,
    help="A saved index, a FASTA file, rdp19 or gold.",
)

counts_option = click.option(
    "--counts", type=input_file, help="A count table of the ASVs in READS. DADA2's needs no READS."
)

taxonomy_option = click.option(
    "--taxonomy",
    type=input_file,
    help="A mothur or QIIME 2 table of lineages, if the reference's headers hold none.",
)


def output_option(description: str) -> Callable[[Any], Any]:
    return click.option(
        "-o", "--output", required=True, type=click.Path(path_type=Path), help=description
    )
