from pathlib import Path

import click

from roughmaw.commands.options import output_option, threads_option


@click.command()
@click.argument("model", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.argument("table", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--labels",
    metavar="COLUMN|FILE",
    help="The true classes, as for `select`. A validation report goes beside the output.",
)
@click.option("--ct", is_flag=True, help="The values are qPCR's Ct or ΔCt, so high means little.")
@output_option("The table of predictions, with each class's probability.")
@threads_option
def predict(
    model: Path, table: Path, labels: str | None, ct: bool, output: Path, threads: int
) -> None:
    """Predict the samples of TABLE with the panel that `roughmaw select` saved in DIR.

    Genes are matched by name, so their order and any further genes do not matter. The values
    may be linear or logged, and from another platform or cohort.
    """
    from roughmaw.errors import logger
    from roughmaw.panels.predict import write_predictions

    calls = write_predictions(model, table, output, labels, ct)["predicted"].value_counts()
    logger.info("Predicted %s", ", ".join(f"{count} × {name}" for name, count in calls.items()))
