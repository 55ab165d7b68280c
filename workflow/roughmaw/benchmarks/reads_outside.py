"""Tests of the read classifier that others drew up: Edgar's splits, and RDP's own growth."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from roughmaw.benchmarks.reads import Trial
from roughmaw.benchmarks.reads_holdout import plainly_named, rows_of
from roughmaw.benchmarks.reads_peers import PEERS, Peer
from roughmaw.errors import InputError
from roughmaw.io.references.builtin import read_training_set
from roughmaw.io.references.lineages import LabelledSequences
from roughmaw.io.references.reader import read_reference

_ADDITIONS = 2500  # as many as the hold-out has queries
_ACCESSION = re.compile(r"(?:[A-Z]{2}_)?[^_|.]+")
_EDGARS_REFERENCE = re.compile(r"(.+)([._])all(\.fasta.*)")

Split = tuple[str, LabelledSequences, LabelledSequences, tuple[str, ...]]  # and the kinds of read


def benchmark_outside(
    folder: Path, seed: int, threads: int, peers: tuple[type[Peer], ...] = PEERS
) -> pd.DataFrame:
    """A row of accuracy for each split under `folder`, tool, kind of read and rank."""
    rng = np.random.default_rng(seed)
    rows: list[dict[str, object]] = []
    for name, reference, queries, kinds in _splits(folder, rng):
        with TemporaryDirectory() as scratch:
            trial = Trial(reference, queries, kinds, rng, Path(scratch), threads)
            rows += ({"data": name} | row for row in trial.score(peers))
    if not rows:
        raise InputError(f"{folder} holds neither a NAME_all.fasta nor an rdp_trainset*.rda")
    return pd.DataFrame(rows)


def split_by_age(
    newer: LabelledSequences, older_ids: list[str], rng: np.random.Generator
) -> tuple[LabelledSequences, LabelledSequences]:
    """What the older release held, under today's names; and some of what was added since."""
    held = set(map(_accession, older_ids))
    is_old = np.array([_accession(name) in held for name in newer.ids])
    has_genus = np.array([len(lineage) == len(newer.ranks) for lineage in newer.lineages])
    added = rng.permutation(np.flatnonzero(has_genus & ~is_old))[:_ADDITIONS]
    genes = plainly_named(newer)
    return rows_of(genes, np.flatnonzero(has_genus & is_old)), rows_of(genes, np.sort(added))


def _splits(folder: Path, rng: np.random.Generator) -> Iterator[Split]:
    for path in sorted(folder.rglob("*")):
        if match := _EDGARS_REFERENCE.fullmatch(path.name):
            files = path, path.with_name(match.expand(r"\1\2test\3"))
            reference, queries = (plainly_named(read_reference(file)) for file in files)
            yield match[1], reference, queries, ("full",)  # the reads are cut already
        elif path.match("rdp_trainset*.rda"):
            split = split_by_age(read_reference("rdp19"), read_training_set(path).ids, rng)
            yield f"added since {path.stem}", *split, ("full", "v4")


def _accession(name: str) -> str:
    return match[0] if (match := _ACCESSION.match(name)) else name
