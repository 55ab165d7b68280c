import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from roughmaw.commands.options import threads_option


@click.command(context_settings={"ignore_unknown_options": True})
@click.option(
    "--init", is_flag=True, help="Write config.yaml, with any FASTQ files found here, and stop."
)
@click.option("--slurm", is_flag=True, help="Submit the jobs to a Slurm cluster.")
@threads_option
@click.argument("snakemake_args", nargs=-1, type=click.UNPROCESSED)
def run(init: bool, slurm: bool, threads: int, snakemake_args: tuple[str, ...]) -> None:
    """Run the workflow in this folder, with ./config.yaml if there is one.

    Other arguments go to Snakemake, as in `roughmaw run --cores 2 bacteria`.
    """
    from roughmaw.errors import InputError
    from roughmaw.io.files import write_text
    from roughmaw.locations import PROJECT, ensure_cache_home
    from roughmaw.runs.starter import advice, find_reads, starter_config

    if init:
        if Path("config.yaml").exists():
            raise InputError("config.yaml is here already; edit it, or move it away first")
        reads = find_reads(Path())
        write_text(starter_config(reads), "config.yaml")
        click.echo(advice(reads), err=True)
        return
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError(
            "--slurm needs Snakemake's Slurm plugin: run `make install-slurm` in a checkout, "
            "or `pip install snakemake-executor-plugin-slurm`"
        )
    where = ["--profile", PROJECT / "profiles" / "slurm"] if slurm else ["--cores", threads]
    words = ["-m", "snakemake", *where, "--snakefile", PROJECT / "Snakefile", *snakemake_args]
    ensure_cache_home()
    os.execv(sys.executable, [sys.executable, *map(str, words)])
