import numpy as np
import pandas as pd

from paper_fixtures import SEARCH
from roughmaw.io.table import Table
from roughmaw.papers.cancer.preparation import imputed
from roughmaw.papers.cancer.protocol import GRID, Comparison
from roughmaw.papers.cancer.tables import accuracy_table
from roughmaw.validation.folds import stratified_folds


def test_the_grid_is_complete_and_learns_an_easy_table(cancer_tables):
    table = cancer_tables["accuracy"]
    cells = [(s, c) for s, classifiers in GRID.items() for c in classifiers]
    expected = [(p, *cell) for p in ("published", "nested", "test") for cell in cells]
    assert list(table[["protocol", "selector", "classifier"]].itertuples(index=False)) == expected
    assert table.query("selector != 'random'")["accuracy"].min() > 75
    sizes = table.groupby("selector")["features"].max()
    assert (sizes["none"], sizes["random"]) == (6, sizes["gsfr"])


def test_folds_run_apart_give_the_same_predictions(toy):
    comparison = Comparison(**SEARCH, grid={"gsfr": ["nn"], "random": ["frnn"]})
    apart = pd.concat([comparison.run(toy, 1, fold) for fold in (0, 1, 2)])  # there is no third
    tables = [accuracy_table(rows.assign(dataset="a")) for rows in (apart, comparison.run(toy, 1))]
    pd.testing.assert_frame_equal(*tables)


def test_test_rows_cannot_reach_training(toy):
    """Wild values in one row change no other prediction of its own fold."""
    comparison = Comparison(**SEARCH, grid={name: GRID[name][:1] for name in GRID})
    noisy = Table(np.random.default_rng(1).normal(size=(24, 6)), toy.labels)
    first = np.flatnonzero(stratified_folds(noisy.labels, 2, 1) == 0)[0]
    wild = noisy._replace(values=np.where(np.arange(24)[:, None] == first, 1e4, noisy.values))
    before, after = (
        comparison.run(table).query("protocol == 'nested' and fold == 0") for table in (noisy, wild)
    )
    others = before.groupby("selector").cumcount() > 0
    columns = ["features", "predicted"]
    pd.testing.assert_frame_equal(before.loc[others, columns], after.loc[others, columns])


def test_gaps_are_filled_from_the_training_rows():
    nan = np.nan
    seen, unseen = imputed(
        np.array([[1, nan], [3, nan], [nan, nan]]), np.array([[nan, nan], [99, 5]])
    )
    assert (seen.tolist(), unseen.tolist()) == ([[1, 0], [3, 0], [2, 0]], [[2, 0], [99, 5]])
