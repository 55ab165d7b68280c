"""Sections as one self-contained HTML page."""

import platform
from collections.abc import Mapping, Sequence
from importlib import metadata

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from roughmaw.io.files import PathLike, write_text
from roughmaw.io.registry import registry
from roughmaw.locations import PACKAGE
from roughmaw.report.section import Section

_SOFTWARE = [
    "roughmaw", "snakemake", "numpy", "numba", "scipy", "pandas", "scikit-learn", "matplotlib",
    "biopython", "scikit-bio",
]  # fmt: skip


def write_page(
    title: str,
    sections: Sequence[Section],
    path: PathLike,
    missing: Mapping[str, str] | None = None,
) -> None:
    """`missing` maps each data set that was left out to how to supply it."""
    templates = Environment(
        loader=FileSystemLoader(PACKAGE / "report" / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    used = {name for section in sections for name in section.datasets}
    page = templates.get_template("page.html").render(
        title=title,
        sections=sections,
        missing=missing or {},
        registry=registry(),
        sources=[dataset for dataset in registry().values() if dataset.name in used],
        versions=_versions(),
        methods=" ".join(dict.fromkeys(s.methods for s in sections if s.methods)),
    )
    write_text(page, path)


def _versions() -> dict[str, str]:
    installed = {name: next(iter(metadata.distributions(name=name)), None) for name in _SOFTWARE}
    versions = {name: found.version for name, found in installed.items() if found}
    return versions | {"Python": platform.python_version()}
