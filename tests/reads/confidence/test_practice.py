"""What practice reads must do without."""

from itertools import product

import numpy as np
import pytest

from roughmaw.io.references.lineages import RANKS
from roughmaw.reads.confidence import calibration, prior
from roughmaw.reads.levels import FAMILY, GENUS, taxon_ranges
from roughmaw.words.alphabet import encode


def lacking(lineages, level):
    """The share of reads whose whole taxon is hidden, and the practice."""
    taxa = taxon_ranges(sorted(lineages), RANKS)
    practice = prior.draw_sources(taxa, 10_000, np.random.default_rng(0))
    (first, stop), (hidden, end) = taxa[practice.sources, level].T, practice.hidden.T
    return ((hidden <= first) & (stop <= end)).mean(), practice


def test_reads_lack_their_sequence_their_neighbours_or_their_genus_in_the_stated_shares():
    share, (sources, hidden, thinned) = lacking([*product("abcd", repeat=6)] * 2, GENUS)
    assert share == pytest.approx(prior.NEW_GENUS + sum(prior.NEW_HIGHER_TAXON))
    assert ((hidden[:, 0] <= sources) & (sources < hidden[:, 1])).mean() == 1 - prior.PRESENT
    assert (thinned > 0).mean() == prior.THIN
    assert thinned.max() < prior.MOST_THINNED


def test_a_narrow_reference_is_taken_to_lack_more_families():
    broad, narrow = (lacking([*product(names, repeat=6)], FAMILY)[0] for names in ("abcd", "ab"))
    assert narrow > 4 * broad


@pytest.fixture
def references(small_index, panel):
    genes = dict(zip(*panel[0][:2], strict=True))
    return [genes[name] for name in small_index.ids]


@pytest.mark.parametrize("by_thinning", [False, True])
def test_a_hidden_genus_is_never_guessed(small_index, references, by_thinning, monkeypatch):
    """Each genus has two genes, so a read's nearest after its own is the rest of its genus."""
    library, members = small_index.library, np.arange(len(references))
    hidden = members[:, None] + [0, 1] if by_thinning else library.taxa[:, GENUS].astype(np.int64)
    practice = prior.Practice(members, hidden, np.full(len(members), int(by_thinning)))
    genes, rng = encode(references), np.random.default_rng(0)
    monkeypatch.setattr(calibration, "simulate_reads", lambda *_: genes)
    ((_, labels),) = calibration.practise(library, members, genes, library.taxa, practice, rng)
    assert len(labels) == len(members)
    assert labels[:, 0].all()
    assert not labels[:, GENUS].any()


def test_thinning_a_ranking_is_hiding_its_best(small_index, references):
    reads = encode([gene[400:700] for gene in references[:3]])
    whole = small_index.library.rank(reads)
    thinned, hidden = whole.without_best(np.array([0, 2, 30]))
    expected = small_index.library.rank(reads, hidden)
    assert np.array_equal(thinned.references, expected.references)
    assert np.array_equal(thinned.hits, expected.hits)
    assert thinned.references[:, 0].tolist() == [0, whole.references[1, 2], -1]
