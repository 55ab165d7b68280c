"""Nothing is found where nothing differs, and what was planted is."""

import numpy as np
import pytest

from simulated_studies import PER_GENUS, abundances, sequenced, study_of

RUNS = 40


def thinned(rng, counts, is_thin):
    """A quarter of the reads, and then only what a denoiser would find."""
    counts = np.where(is_thin, rng.binomial(counts, 0.25), counts)
    return counts * (counts.sum(axis=1, keepdims=True) >= 4)


def independent(rng):
    return abundances(rng, 14), np.arange(14) % 2, None


def triplicates(rng):
    return abundances(rng, 6), np.arange(6) % 2, None


def repeated(rng):
    subjects = np.repeat(np.arange(10), [1, 2, 1, 2, 1, 1, 2, 2, 1, 3])
    amounts = abundances(rng, 10)[:, subjects]
    return amounts * rng.lognormal(0, 0.1, amounts.shape), subjects % 2, subjects


def paired(rng):
    subjects = np.arange(16) // 2
    amounts = abundances(rng, 8)[:, subjects]
    return amounts * rng.lognormal(0, 0.2, amounts.shape), np.arange(16) % 2, subjects


@pytest.mark.slow
@pytest.mark.parametrize("design", [independent, triplicates, repeated, paired])
def test_depth_and_subjects_do_not_pass_for_a_difference(design):
    found = []
    for rng in np.random.default_rng(0).spawn(RUNS):
        amounts, labels, subjects = design(rng)
        counts = thinned(rng, sequenced(rng, amounts, 1500), labels == 1)
        found.append(study_of(counts, labels, subjects)[0].comparison)
    assert np.mean([bool(each.discoveries()) for each in found]) <= 0.1
    passed = np.array([[test.p <= 0.05 for test in each.tests] for each in found])
    assert passed.mean() < 0.09
    assert passed.mean(axis=0).max() <= 0.2


@pytest.mark.parametrize("limit", ["singletons of a sample", "rare in the study"])
def test_what_a_denoiser_drops_does_not_make_deep_samples_richer(limit):
    rng, labels = np.random.default_rng(0), np.arange(16) % 2
    rare = np.repeat(np.eye(16), 30, axis=0) * 0.1  # each sample's own
    counts = sequenced(rng, np.r_[np.ones((40, 16)), rare], 2000)
    counts = np.where(labels, rng.binomial(counts, 0.25), counts)
    counts *= counts > 1 if "singletons" in limit else counts.sum(axis=1, keepdims=True) >= 4
    richness = study_of(counts, labels)[0].alpha["observed_features"]
    assert abs(richness[labels == 0].mean() - richness[labels == 1].mean()) < 2.5


@pytest.mark.parametrize("design", [independent, repeated, paired])
def test_a_bloom_is_found_and_the_taxa_that_it_crowds_out_are_not(design):
    rng = np.random.default_rng(1)
    amounts, labels, subjects = design(rng)
    amounts[:PER_GENUS] = rng.lognormal(2, 0.2, (PER_GENUS, len(labels))) * 16**labels
    counts = thinned(rng, sequenced(rng, amounts, 40_000), labels == 1)
    comparison = study_of(counts, labels, subjects)[0].comparison
    (genus,) = (row for row in comparison.discoveries() if row.rank == "genus")
    assert (genus.taxon, genus.contrast) == ("Genus0", "1 vs 0")
    assert genus.log2_fold_change == pytest.approx(4, abs=0.6)
    assert comparison.test("bray_curtis", "PERMANOVA").p < 0.02


@pytest.mark.parametrize(
    ("labels", "change", "contrast"),
    [
        (np.arange(18) % 3, np.arange(18) % 3 == 2, "2 vs the rest"),
        (np.arange(18), np.arange(18) / 12, "per unit"),
    ],
)
def test_one_class_of_three_and_a_trend(labels, change, contrast):
    rng = np.random.default_rng(2)
    amounts = abundances(rng, 18)
    amounts[:PER_GENUS] = rng.lognormal(0, 0.2, (PER_GENUS, 18)) * 10.0**change
    findings, *_ = study_of(sequenced(rng, amounts), labels, is_numeric=contrast == "per unit")
    (genus,) = (row for row in findings.comparison.discoveries() if row.rank == "genus")
    assert (genus.taxon, genus.contrast, genus.log2_fold_change > 0) == ("Genus0", contrast, True)


@pytest.mark.slow
@pytest.mark.parametrize("fold", [1, 10])
def test_a_panel_is_scored_on_held_out_samples(fold):
    rng, labels = np.random.default_rng(3), np.arange(24) % 2
    amounts = abundances(rng, 24)
    amounts[:PER_GENUS] = rng.lognormal(0, 0.3, (PER_GENUS, 24)) * fold**labels
    panel = study_of(thinned(rng, sequenced(rng, amounts), labels == 1), labels)[0].comparison.panel
    if fold == 1:
        assert panel.auc_low < 0.5
    else:
        assert panel.auc > 0.9
        assert "Genus0" in [taxon["taxon"] for taxon in panel.taxa]
