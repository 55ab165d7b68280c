import numpy as np
import pytest

from paper_fixtures import brute_accuracy, brute_knn
from roughmaw import InputError
from roughmaw.papers.bacteria.reduction import compact, reduce_rows, reduce_sequences
from roughmaw.papers.bacteria.reduction_cost import reduction_curve
from roughmaw.validation.folds import shuffled_folds


def test_reduction_keeps_every_taxon_and_more_for_less_tolerance(cloud):
    _, distances, taxa = cloud
    genus, rows = taxa.classes[1], np.arange(1, taxa.size)
    strict, loose = reduce_rows(compact([distances], taxa.size), genus, rows, [0, 100])
    assert set(loose) < set(strict) <= set(rows)
    members = [rows[genus[rows] == g] for g in np.unique(genus[rows])]
    assert list(loose) == [m[distances[np.ix_(m, m)].sum(axis=1).argmin()] for m in members]


def test_too_large_a_reference_is_refused_before_any_work():
    with pytest.raises(InputError, match="at most 50,000"):
        reduce_sequences([b"ACGT"] * 50_001, np.zeros(50_001, int), 1)


def test_reduction_is_measured_against_the_nearest_neighbour(cloud):
    _, distances, taxa = cloud
    fold_of, genus = shuffled_folds(taxa.size, 2, 1), taxa.classes[1]
    (row,) = reduction_curve([distances], genus, fold_of, [100], 1).itertuples()
    assert row.full_accuracy == pytest.approx(
        brute_accuracy(brute_knn, distances, genus, 1, fold_of)
    )
    assert row.kept_percent == pytest.approx(2 * sum(len(set(genus[fold_of == f])) for f in (0, 1)))
