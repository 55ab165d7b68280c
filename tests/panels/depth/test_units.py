import numpy as np
import pytest

from roughmaw import InputError, select_panel
from roughmaw.panels.depth.evening import Depths
from roughmaw.panels.depth.units import UNITS, decide_units
from roughmaw.panels.evaluation.study import study_panel

CODES = np.arange(30) % 2


def reads(genes=300, median=50, present=1.0, depths=1 + 3 * CODES):
    rng = np.random.default_rng(0)
    means = rng.lognormal(np.log(median), 1.5, genes) * rng.lognormal(0, 0.3, (30, genes))
    return rng.poisson(means * (rng.random(means.shape) < present) * depths[:, None])


def shares(counts, total=1):
    return total * counts / counts.sum(axis=1, keepdims=True)


def normal(mean, spread, genes=300, samples=30):
    return np.random.default_rng(0).normal(mean, spread, (samples, genes))


TAXA = reads(60, present=0.4)
CLINICAL = np.hstack([normal(90, 9, 6, 200), normal(0, 1, 12, 200) > 0]).round()
TABLES = {
    "whole counts": ("counts", reads()),
    "counts with a pseudocount": ("counts", reads(median=3) + 1),
    "salmon's counts": ("counts", reads(median=3) * np.resize([1, 0.83], 300)),
    "counts of a few deep genes": ("counts", reads(20, median=5000)),
    "rarefied taxa": ("counts", shares(TAXA, 2000).round()),
    "proportions": ("shares", shares(TAXA)),
    "percents under 30": ("shares", shares(reads(present=0.5), 100).round(3)),
    "even percents": ("shares", shares(2 ** normal(0, 0.5, 20), 100)),
    "percents that lost some taxa": ("shares", shares(TAXA, 100)[:, 3:]),
    "CPM": ("shares", shares(reads(), 1e6)),
    "log counts": ("log", np.log2(reads() + 1)),
    "log10 of taxa": ("log", np.log10(TAXA + 1)),
    "log TPM of mostly faint genes": ("log", np.log2(2 ** normal(-1, 3) + 1).round(2)),
    "log intensities": ("log", normal(8, 1.5)),
    "log ratios": ("log", normal(0, 0.2)),
    "Ct values": ("log", normal(27, 3)),
    "ratios": ("linear", 2 ** normal(0, 0.7)),
    "floored intensities": ("linear", reads().clip(min=20)),
    "intensities less their background": ("linear", reads() - 10),
    "genotypes": ("linear", np.random.default_rng(0).binomial(2, 0.3, (30, 300))),
    "clinical measures": ("linear", CLINICAL),
}


@pytest.mark.parametrize(("units", "values"), TABLES.values(), ids=TABLES)
def test_units_are_inferred(units, values):
    assert decide_units(values.astype(np.float32))[:3] == ("units", units, "inferred")


def test_given_units_overrule_the_values():
    floored = reads().clip(min=20).astype(np.float32)
    for values in (floored, reads().astype(np.float32)):
        assert Depths(values, "linear").evened().values is values
        assert Depths(values, "counts").fair_depth(CODES, CODES >= 0) < np.inf
    assert Depths(TAXA.astype(np.float32), "shares").evened().sparse
    assert not Depths(TAXA.astype(np.float32), "linear").evened().sparse


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("genes", [1, 8])
def test_any_units_that_the_values_can_have_give_a_panel(units, genes, labelled, three_folds):
    values = normal(8, 0.3, genes)
    values[:, 0] += 9 * CODES
    study = study_panel(labelled(values, CODES), max_genes=1, units=units)
    assert study.model.genes == ["g0"]
    assert study.decisions[-1][:3] == ("units", units, "given")


@pytest.mark.parametrize(
    ("units", "times", "cause"),
    [
        ("counts", -1, "cannot be 'counts', as some are negative, down to -14"),
        ("shares", -1, "cannot be 'shares', as some are negative"),
        ("counts", 0.01, "none reaches one read"),
        ("log", 100, "too high for a logarithm"),
        ("TPM", 1, "must be counts, shares, linear or log, not 'TPM'"),
    ],
)
def test_units_that_the_values_cannot_have_are_refused(units, times, cause, frame, save, tmp_path):
    table = save((times * frame.drop(columns="tissue")).assign(tissue=frame["tissue"]))
    with pytest.raises(InputError, match=cause):
        select_panel(table, "tissue", tmp_path / "out", units=units)
    assert not (tmp_path / "out").exists()
