"""The papers' methods beside the programs that the papers used, where those are installed."""

import os
import shutil
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from roughmaw.benchmarks.measure import (
    NOT_INSTALLED,
    ROUGHMAW,
    Comparison,
    Cost,
    time_call,
    time_command,
)
from roughmaw.classifiers.fuzzy_rough import FRNNClassifier
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.sequences import read_sequences, write_fasta
from roughmaw.io.table import Table
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.stratify import weka_folds

_SCMAW_SAMPLE = 150  # sequences; its time grows with the number of pairs
_NEIGHBOURS = 20


def compare_distance(name: str, fasta: str, threads: int) -> Comparison:
    records = list(read_sequences(fasta))
    with TemporaryDirectory() as folder:
        command = [*ROUGHMAW, "distance", Path(fasta).resolve(), "--ambiguous", "letter"]
        ours = time_command([*command, "--threads", threads, "-o", "d.npy"], 6, folder)
        theirs = _time_scmaw(records, folder, threads) if shutil.which("sc-maw") else NOT_INSTALLED
    peer = f"scMAW, extrapolated per pair from {_SCMAW_SAMPLE} sequences"
    return Comparison(f"roughmaw distance, {name}", ours, peer, theirs)


def compare_cfs(name: str, table: Table) -> Comparison:
    ours = time_call(lambda: CFSSelector().fit(table.values, table.labels))
    theirs, jar = NOT_INSTALLED, Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
    if jar.is_file() and shutil.which("java"):
        with TemporaryDirectory() as folder:
            Path(folder, "table.arff").write_text("\n".join(_arff_lines(table)))
            # Weka exits with 0 whatever happens, so only its output shows that it has selected.
            search = "weka.attributeSelection.CfsSubsetEval -s weka.attributeSelection.BestFirst"
            script = f'java -cp "$0" {search} -i table.arff | grep "Selected attributes"'
            theirs = time_command(["sh", "-c", script, jar.resolve()], folder=folder)
    return Comparison(f"CFSSelector.fit, {name}", ours, "Weka's CFS", theirs)


def compare_frnn(name: str, table: Table) -> Comparison:
    classes = np.unique(table.labels, return_inverse=True)[1]
    fold_of = weka_folds(classes, 10, 1)
    tests = [fold_of == fold for fold in range(10)]
    splits = [(table.values[~test], classes[~test], table.values[test]) for test in tests]
    model = FRNNClassifier(_NEIGHBOURS, "owa")
    ours = time_call(lambda: [model.fit(x, y).predict(new) for x, y, new in splits])
    theirs = NOT_INSTALLED
    if find_spec("frlearn"):
        from frlearn.classifiers import FRNN

        theirs = time_call(lambda: [FRNN()(x, y)(new) for x, y, new in splits], 1)
    return Comparison(f"FRNNClassifier (OWA), 10 folds, {name}", ours, "fuzzy-rough-learn", theirs)


def _time_scmaw(records: Sequence[Record], folder: str, threads: int) -> Cost:
    sample = records[:: max(1, len(records) // _SCMAW_SAMPLE)][:_SCMAW_SAMPLE]
    write_fasta(sample, Path(folder, "sample.fasta"))
    command = ["sc-maw", "-a", "DNA", "-k", 2, "-K", 2000, "-i", "sample.fasta", "-o", "d.txt"]
    cost = time_command(command, folder=folder, OMP_NUM_THREADS=str(threads))
    pairs = [len(group) * (len(group) - 1) for group in (records, sample)]
    return Cost(cost.seconds * pairs[0] / pairs[1])


def _arff_lines(table: Table) -> Iterator[str]:
    yield "@relation table"
    yield from (f"@attribute f{i} numeric" for i in range(table.values.shape[1]))
    yield f"@attribute class {{{','.join(np.unique(table.labels))}}}\n@data"
    for row, label in zip(table.values.tolist(), table.labels, strict=True):
        yield ",".join([*map(repr, row), label])
