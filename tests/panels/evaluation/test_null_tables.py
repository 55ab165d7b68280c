"""Depth, replicates and copies that go with the label must not look like a signal."""

import numpy as np
import pytest

from roughmaw.panels.evaluation.study import study_panel

PLANTED = 6  # the first genes


def counts(rng, codes, genes, fold, ratio=4, dispersion=0.3, median=15, sparse=False):
    """Negative binomial reads. Class 1 is `ratio` times shallower."""
    means = rng.lognormal(np.log(median), 1.5, genes)
    means[:PLANTED] = max(8 * median, 60)
    means = means * rng.lognormal(0, dispersion, (len(codes), genes))
    if sparse:
        means[:, PLANTED:] *= rng.random((len(codes), genes - PLANTED)) < 0.4
    means[:, :PLANTED] *= fold ** np.outer(codes, np.resize([1.0, -1.0], PLANTED))
    return rng.poisson(means * (rng.lognormal(0, 0.1, len(codes)) / ratio**codes)[:, None])


def per_million(reads):
    return 1e6 * reads / reads.sum(axis=1, keepdims=True)


def voom(reads):
    return np.log2(1e6 * (reads + 0.5) / (reads.sum(axis=1, keepdims=True) + 1))


def fractions(rng, *design):
    """Half of the genes get a share of reads that map to several."""
    reads = counts(rng, *design)
    return reads * np.where(np.arange(reads.shape[1]) % 2, rng.beta(20, 5, reads.shape), 1)


def tpm(rng, *design):
    reads = counts(rng, *design)
    return per_million(reads / rng.lognormal(0, 0.6, reads.shape[1])).round(2)


def repeated(rng, codes, genes, fold, times, noise):
    """Log values of patients, each of whom gave `times` samples in a row."""
    patient = np.arange(len(codes)) // times
    values = rng.normal(8, 1, (len(codes), genes))[patient]
    values[:, :PLANTED] += 1.5 * np.log2(fold) * codes[:, None]
    return values + rng.normal(0, noise, values.shape)


KINDS = {
    "counts": counts,
    "mild depth": lambda *design: counts(*design, ratio=1.4, dispersion=0.1, median=100),
    "counting noise alone": lambda *design: counts(*design, ratio=10, dispersion=0),
    "few genes": lambda rng, codes, _, fold: counts(rng, codes, 30, fold, median=50),
    "taxa": lambda *design: counts(*design, dispersion=0.7, median=3, sparse=True),
    "fractions": fractions,
    "shares": lambda *design: per_million(counts(*design, median=3, sparse=True)) / 1e6,
    "CPM": lambda *design: per_million(counts(*design)).round(2),
    "log counts": lambda *design: np.log2(counts(*design) + 1).round(3),
    "log CPM": lambda *design: voom(counts(*design)).round(3),
    "log CPM of fractions": lambda *design: voom(fractions(*design)),
    "TPM": tpm,
    "log TPM": lambda *design: np.log2(tpm(*design) + 1).round(3),
    "copies": lambda *design: repeated(*design, times=2, noise=0),
    "replicates": lambda *design: repeated(*design, times=3, noise=0.3),
    "noisy replicates": lambda *design: repeated(*design, times=2, noise=0.8),
    "libraries run twice": lambda rng, codes, *design: rng.binomial(
        counts(rng, codes[::2], *design, dispersion=0.6, median=100).repeat(2, axis=0), 0.5
    ),
}


def simulate(kind, seed, fold=1, samples=48, genes=250):
    codes = (np.arange(samples) >= samples // 2).astype(int)
    return KINDS[kind](np.random.default_rng(seed), codes, genes, fold), codes


def test_null_tables_score_chance(labelled, three_folds):
    scores = []
    for seed, kind in enumerate(np.resize(list(KINDS), 20)):
        study = study_panel(labelled(*simulate(kind, seed)), max_genes=10)
        scores.append(study.performance["balanced_accuracy"][:3])
    assert np.mean(scores, axis=0) == pytest.approx([50, 50, 50], abs=5)  # with SVM and control
    assert np.max(scores) < 75


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_a_planted_signal_is_found(seed, kind, labelled, three_folds):
    study = study_panel(labelled(*simulate(kind, seed, fold=3)), max_genes=10)
    assert study.performance["balanced_accuracy"][0] > 80
    assert int(study.model.genes[0][1:]) < PLANTED
