"""How long one fit takes beside FRFS, and the whole commands on a large table."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from roughmaw.benchmarks.measure import NOT_INSTALLED, ROUGHMAW, Comparison, time_call, time_command
from roughmaw.benchmarks.panel_peers import HAS_FRFS, frfs
from roughmaw.io.builtin_tables import load_table
from roughmaw.io.files import PathLike, atomic_path
from roughmaw.io.table import Table
from roughmaw.panels.estimator import PanelClassifier


def time_fit(table: Table, dataset: str) -> Comparison:
    samples, genes = table.values.shape
    codes = np.unique(table.labels, return_inverse=True)[1]
    return Comparison(
        f"Fit a panel to {dataset}, {samples} × {genes:,}",
        time_call(lambda: PanelClassifier().fit(table.values, codes)),
        "fuzzy-rough-learn's FRFS",
        time_call(lambda: frfs(table.values, codes)) if HAS_FRFS else NOT_INSTALLED,
    )


def time_select(samples: int, genes: int, threads: int) -> list[Comparison]:
    """`roughmaw select` on a table of this size, and then `roughmaw predict` on the same."""
    with TemporaryDirectory() as folder:
        write_large_table(Path(folder, "table.csv"), samples, genes)
        commands = {
            "select": ["table.csv", "--labels", "class", "-o", "panel"],
            "predict": ["panel", "table.csv", "-o", "predictions.tsv"],
        }
        return [
            Comparison(
                f"roughmaw {name}, {samples:,} × {genes:,}",
                time_command([*ROUGHMAW, name, *words, "--threads", threads], folder=folder),
            )
            for name, words in commands.items()
        ]


def write_large_table(path: PathLike, samples: int, genes: int) -> None:
    """Khan's samples and genes drawn again and again, under noise three times their spread."""
    khan, rng = load_table("khan"), np.random.default_rng(0)
    source = khan.values[:, np.arange(genes) % khan.values.shape[1]]
    noise, cells = 3 * source.std(axis=0), ",%.3f" * genes
    with atomic_path(path) as draft, draft.open("w", encoding="utf-8") as out:
        out.write("sample,class," + ",".join(f"g{gene}" for gene in range(genes)) + "\n")
        for sample, row in enumerate(rng.integers(len(source), size=samples)):
            values = rng.normal(source[row], noise).tolist()
            out.write(f"s{sample},{khan.labels[row]}{cells % tuple(values)}\n")
