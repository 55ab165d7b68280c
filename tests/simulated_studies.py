"""Count tables with known differences, as `analyse` takes them."""

import numpy as np
from scipy.sparse import csc_array

from roughmaw.io.references.lineages import RANKS
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.analysis import analyse
from roughmaw.studies.metadata import Metadata
from roughmaw.studies.settings import StudySettings

PER_GENUS = 3


def abundances(rng, samples, features=45):
    """Features × samples: log-normal, with a fifth of the features missing from each sample."""
    logs = rng.normal(0, 1.5, (features, 1)) + rng.normal(0, 0.7, (features, samples))
    return np.exp(logs) * (rng.random(logs.shape) < 0.8)


def sequenced(rng, amounts, depth=4000):
    return rng.multinomial(depth, (amounts / amounts.sum(axis=0)).T).T


def table_of(counts, samples=None, sequences=None, kind="ASV"):
    counts = np.asarray(counts, np.int64)
    reads = counts.sum(axis=0)
    return FeatureTable(
        kind=kind,
        ids=[f"ASV{n + 1}" for n in range(len(counts))],
        sequences=sequences or [""] * len(counts),
        samples=samples or [f"s{n + 1}" for n in range(counts.shape[1])],
        counts=csc_array(counts),
        steps={"reads": (reads + reads // 9).tolist(), "denoised": reads.tolist()},
        methods="Reads were simulated.",
    )


def names_of(features):
    """The first `PER_GENUS` features are of Genus0, the next of Genus1, and so on."""
    genera_in = {"Phylum": 8, "Class": 8, "Order": 4, "Family": 2, "Genus": 1}
    taxa = [
        ("Bacteria", *(f"{rank}{n // PER_GENUS // size}" for rank, size in genera_in.items()))
        for n in range(features)
    ]
    return Names(RANKS[:-1], taxa, [""] * features, [""] * features, "Names were made up.", [], [])


def random_tree(ids):
    rng, nodes = np.random.default_rng(0), list(ids)
    while len(nodes) > 1:
        first, second = nodes.pop(0), nodes.pop(0)
        nodes.append(f"({first}:{rng.random():.3f},{second}:{rng.random():.3f})")
    return f"{nodes[0]};" if len(ids) > 1 else f"({''.join(ids)}:0);" if ids else ";"


def metadata_of(labels, subjects=None, is_numeric=False):
    labels = list(map(str, labels))
    compare, groups = "diet" if any(labels) else None, None if subjects is None else "mouse"
    subjects = [""] * len(labels) if subjects is None else list(map(str, subjects))
    columns = {name: cells for name, cells in ((compare, labels), (groups, subjects)) if name}
    return Metadata(columns, compare, labels, is_numeric, groups, subjects, [])


def study_of(counts, labels=None, subjects=None, is_numeric=False, names=None, given=(), **options):
    """The findings, the table and the names."""
    table, names = table_of(counts, **options), names or names_of(len(counts))
    labels = [""] * len(table.samples) if labels is None else labels
    metadata = metadata_of(labels, subjects, is_numeric)
    settings = StudySettings.of(**dict(given))
    return analyse(table, names, random_tree(table.ids), metadata, settings, 1), table, names
