"""The `roughmaw` command."""

import logging
from importlib import import_module
from typing import Any

import click

from roughmaw.errors import reporting_to

_COMMANDS = ["run", "study", "classify", "index", "reduce", "select", "predict", "maws", "distance"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _COMMANDS:
            return None
        return getattr(import_module(f"roughmaw.commands.{name}"), name)

    def invoke(self, ctx: click.Context) -> Any:
        with reporting_to(logging.StreamHandler()):
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="roughmaw")
def main() -> None:
    """Analyse 16S studies, find gene panels, and reproduce the two papers behind both."""
