"""A small project folder that uses every stage, and ways to run the workflow in it."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import yaml

from roughmaw.io.builtin_tables import load_table
from roughmaw.io.references.builtin import load_gold
from roughmaw.locations import PROJECT
from study_fixtures import write_study

SNAKEMAKE = [sys.executable, "-m", "snakemake"]
STUDY = {"metadata": "metadata.csv", "compare": "diet", "reference": "my gènes.fasta"}


def write_project(folder):
    gold, khan = load_gold(), load_table("khan")
    folder.mkdir(parents=True, exist_ok=True)
    genes = [
        f">{name} {';'.join(lineage)}\n{sequence.decode()}\n"
        for name, sequence, lineage in list(zip(*gold[:3], strict=True))[2000:2120]
    ]
    (folder / "my gènes.fasta").write_text("".join(genes))
    reads = [
        f">r{i}\n{sequence[500:800].decode()}\n"
        for i, sequence in enumerate(gold.sequences[2100:2140])
    ]
    (folder / "my reads.fasta").write_text("".join(reads))
    table = pd.DataFrame(khan.values[:, :150], [f"s{i}" for i in range(63)]).add_prefix("gene")
    table.assign(tumour=np.char.add("type ", khan.labels)).to_csv(
        folder / "my table.csv", index_label="sample"
    )
    write_study(folder)
    own_table = {"table": "my table.csv", "labels": "tumour"}
    config = {
        "studies": {"my mice": {"reads": "run1", **STUDY}},
        "reads": {"samples": {"gut": "my reads.fasta"}, "reference": "my gènes.fasta"},
        "panels": {"tumours": own_table},
        "bacteria": {
            "datasets": [],
            "own": {"genes": {"sequences": "my gènes.fasta"}},
            "shards": 2,
            "folds": 3,
        },
        "cancer": {
            "datasets": ["gisette"],
            "own": {"mine": dict(own_table)},
            "folds": 2,
            "repeats": 2,
        },
    }
    (folder / "config.yaml").write_text(
        yaml.safe_dump(config, allow_unicode=True), encoding="utf-8"
    )
    return folder


def command(folder, *words, checkout=PROJECT):
    return [*SNAKEMAKE, "-s", checkout / "Snakefile", "-d", folder, "--cores", "2", *words]


def run(words, status=0, cwd=None, **variables):
    """The command's output and errors, in the order written."""
    done = subprocess.run(
        words,
        cwd=cwd,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def planned_rules(output):
    return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE))


def results(folder):
    """Every result whose bytes must be the same on every run."""
    root = folder / "results"
    paths = [path for pattern in ("*.tsv", "*.npy", "*.svg") for path in root.rglob(pattern)]
    kept = [p.relative_to(root) for p in paths if "time" not in p.name and ".partial" not in str(p)]
    assert len(kept) > 30
    return {str(path): (root / path).read_bytes() for path in kept}


def assert_same_results(folder, reference):
    ours, theirs = results(folder), results(reference)
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []
