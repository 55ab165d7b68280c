"""Answers from Weka 3.6.14, on the paper's own data."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

from roughmaw import GSFRSelector
from roughmaw.io.builtin_tables import load_table
from roughmaw.io.table import Table
from roughmaw.papers.cancer.protocol import Comparison
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.consistency import ConsistencySelector
from roughmaw.selection.stratify import weka_folds

pytestmark = pytest.mark.slow


MICROARRAYS = ["breast", "dlbcl", "srbct", "leukaemia"]


load_once = cache(load_table)


@pytest.fixture
def table(request, name):
    return load_once(name, None if name == "khan" else request.getfixturevalue("mirror"))


@pytest.fixture
def weka(expected, name):
    files = ["weka_seed1.json", "weka_answers.json"]
    first, second = (json.loads((expected / file).read_text()).get(name, {}) for file in files)
    return first | second


def hits(table, grid, protocol="published"):
    rows = Comparison(grid=grid).run(table).query("protocol == @protocol")
    return (rows["truth"] == rows["predicted"]).groupby(rows["classifier"]).sum()


@pytest.mark.parametrize("name", [*MICROARRAYS, "eeg"])
def test_folds_and_gsfr_match_weka(table, weka):
    assert weka_folds(table.labels, 10, 1).tolist() == weka["fold_of_sample"]
    chosen = GSFRSelector().fit(table.values, table.labels).get_support(indices=True)
    assert chosen.tolist() == weka["smallest_start"]


@pytest.mark.parametrize(
    ("name", "accuracy"), list(zip(MICROARRAYS, [74.07, 96.55, 80.95, 87.72], strict=True))
)
def test_frnn_on_all_features(table, accuracy):
    assert round(100 * hits(table, {"none": ["frnn"]})["frnn"] / len(table.labels), 2) == accuracy


@pytest.mark.parametrize("name", [*MICROARRAYS, "khan"])
def test_classifiers_and_cse_match_weka(table, weka):
    ours = hits(table, {"none": ["nn", "j48", "svm"]})
    assert abs(ours["nn"] - weka["nn"]) <= 1  # Weka widens its ranges with each test sample
    assert (ours["j48"], ours["svm"]) == (weka["j48"], weka["svm"])
    selector = ConsistencySelector().fit(table.values, table.labels)
    assert selector.get_support(indices=True).tolist() == weka["cse"]


@pytest.mark.parametrize("name", ["srbct", "khan"])
def test_cfs_matches_weka(table, weka):
    selector = CFSSelector().fit(table.values, table.labels)
    assert round(selector.merit_, 3) == weka["cfs_merit"]
    assert selector.get_support(indices=True).tolist() == weka["cfs"]


@pytest.mark.parametrize("name", ["srbct"])
def test_only_the_published_protocol_learns_from_shuffled_labels(table):
    assert_only_published_leaks(table, ["none", "gsfr", "cfs", "cse", "pca", "wse"])


def test_only_the_published_protocol_learns_from_noise():
    values = np.random.default_rng(0).normal(size=(40, 2000))
    assert_only_published_leaks(Table(values, np.repeat(["a", "b"], 20)), ["cfs"])


def assert_only_published_leaks(table, selectors):
    comparison = Comparison(grid={selector: ["frnn"] for selector in selectors})
    shuffles = (np.random.default_rng(seed).permutation(table.labels) for seed in range(10))
    rows = pd.concat(comparison.run(Table(table.values, labels)) for labels in shuffles)
    rows["right"] = rows["truth"] == rows["predicted"]
    accuracy = rows.groupby(["protocol", "selector"])["right"].mean()
    majority = np.unique(table.labels, return_counts=True)[1].max() / len(table.labels)
    assert accuracy["nested"].max() <= majority + 0.05 < accuracy["published", "cfs"]
