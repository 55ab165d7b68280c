"""Small inputs and brute-force answers for the tests of the papers and their methods."""

from collections import Counter
from math import log

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from roughmaw import smaw_distances
from roughmaw.io.table import Table
from roughmaw.papers.bacteria import protocol as bacteria
from roughmaw.papers.bacteria.rdp import cross_validate_rdp
from roughmaw.papers.bacteria.reduction_cost import reduction_curve
from roughmaw.papers.bacteria.taxa import Taxa, write_labelled_set
from roughmaw.papers.bacteria.times import time_classifiers
from roughmaw.papers.cancer.gsfr_search import describe_searches
from roughmaw.papers.cancer.protocol import Comparison
from roughmaw.papers.cancer.tables import accuracy_table, fold_times, time_table
from roughmaw.papers.verdicts import judge
from roughmaw.validation.folds import shuffled_folds

SEARCH = {"folds": 2, "seed": 1, "max_scored_rows": 20, "gsfr": {"generations": 2}}


SIGMAS = [0.5, 8.0, 30.0]


def noisy_table(seed, samples=40, features=7):
    """Three classes that the first two features tell apart, more or less."""
    random = np.random.default_rng(seed)
    classes = random.permutation(samples) % 3
    values = random.normal(size=(samples, features))
    values[:, :2] += 2.5 * (classes[:, None] == [0, 1])
    return values, classes


@pytest.fixture(params=[0, 1])
def cloud(request):
    """Overlapping classes of uneven size, at distances like sMAW's."""
    random = np.random.default_rng(request.param)
    genus = np.sort(np.r_[0:9, random.integers(0, 5, 41)])
    points = 25 * (random.normal(size=(9, 3))[genus] + 0.7 * random.normal(size=(50, 3)))
    taxa = Taxa(np.array(["family", "genus"]), np.array([genus // 3, genus]), np.array(list("abc")))
    return points, cdist(points, points), taxa


def brute_scores(row, classes, sigma):
    sigmas = np.broadcast_to(sigma, classes.max() + 1)
    members = {c: row[classes == c] for c in np.unique(classes)}
    return {c: logsumexp(-((d / sigmas[c]) ** 2)) - log(len(d)) for c, d in members.items()}


def brute_pnn(row, classes, sigma):
    scores = brute_scores(row, classes, sigma)
    return max(scores, key=scores.get)


def brute_knn(row, classes, k):
    return Counter(classes[np.argsort(row, kind="stable")[: int(k)]]).most_common(1)[0][0]


def brute_accuracy(rule, distances, classes, setting, fold_of):
    others = fold_of[:, None] != fold_of
    guesses = [rule(distances[i, seen], classes[seen], setting) for i, seen in enumerate(others)]
    return 100 * np.mean(guesses == classes)


def verdicts(tables, paper):
    """Of the paper's claims, and of our own checks."""
    return {c.claim: c.verdict for claims in judge([paper], tables, 8)[paper] for c in claims}


def blocks_of(blocks):
    """A section's blocks, with those inside folds."""
    return [b for block in blocks for b in [block, *blocks_of(block.get("blocks", []))]]


@pytest.fixture(scope="module")
def toy():
    random = np.random.default_rng(0)
    labels = np.tile(["NA", "b"], 15)
    values = random.normal(size=(30, 6)) + 8 * (labels == "b")[:, None] * (np.arange(6) < 4)
    values[3, 5] = np.nan
    return Table(values[:24], labels[:24], None, values[24:], labels[24:])


@pytest.fixture(scope="module")
def cancer_tables(toy):
    """Under the name of one of the paper's sets, so that published figures are joined."""
    runs = [Comparison(**SEARCH).run(toy, repeat).assign(dataset="srbct") for repeat in (0, 1)]
    return describe_searches([("srbct", toy)], **SEARCH) | {
        "accuracy": accuracy_table(pd.concat(runs)),
        "times": time_table(fold_times(runs[0])),
    }


@pytest.fixture(scope="module")
def bacteria_tables(gold, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bacteria")
    rows = [
        i
        for g in ("Vibrio", "Streptomyces")
        for i in [i for i, t in enumerate(gold.lineages) if t[-1] == g][:10]
    ]
    ids, sequences = [gold.ids[i] for i in rows], [gold.sequences[i][300:400] for i in rows]
    lineages = [gold.lineages[i] for i in rows]
    unnamed = ([*ids, "x"], [*sequences, b"ACGT"], [*lineages, ("Bacteria",)])
    write_labelled_set(*unnamed, gold.ranks, folder / "fasta", folder / "taxa")
    taxa, strips, fold_of = (
        Taxa.load(folder / "taxa"),
        [smaw_distances(sequences)],
        shuffled_folds(20, 2, 1),
    )

    def both(table, **labels):
        return bacteria.labelled({"smaw": table, "euclidean": table}, "rdp3000", **labels)

    validated = [
        both(
            bacteria.cross_validate(
                strips, taxa, fold_of, lambda r, m=model: m(taxa.classes, r, [3])
            ),
            classifier=name,
        )
        for name, model in [("pnn", bacteria.pnn), ("knn", bacteria.knn)]
    ]
    rdp = bacteria.labelled(
        {"none": cross_validate_rdp(sequences, taxa, fold_of)}, "rdp3000", classifier="rdp"
    )
    times = time_classifiers(sequences, taxa, fold_of, sigma=8, k=3, q=5, ambiguous="break")
    tables = {
        "accuracy": pd.concat([*validated, rdp]),
        "own_sigma": both(
            bacteria.cross_validate_own_sigma(lambda: strips, taxa, fold_of, [1, 2]),
            classifier="pnn",
        ),
        "sweep": both(bacteria.sweep(strips, taxa, [4, 8], [1, 5])),
        "reduction": reduction_curve(strips, taxa.classes[-1], fold_of, [1], 1),
        "times": times.assign(dataset="rdp3000"),
    }
    return tables, strips, taxa
