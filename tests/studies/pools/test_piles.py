"""The banded aligner against a full one."""

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

from long_read_fixtures import mutated, random_bases, sequenced
from roughmaw.studies.pools.consensus import without_primers
from roughmaw.studies.pools.matching import fits_of
from roughmaw.studies.pools.piles import GAP, pile_up
from roughmaw.studies.segments import UNKNOWN
from roughmaw.words.alphabet import encode


def piled(template, read):
    codes = encode([template]).codes
    return pile_up(codes, encode([read]), np.arange(1)), codes


@pytest.mark.parametrize("rate", [0.001, 0.02, 0.1])
def test_a_pile_spells_the_read_with_the_fewest_edits(rate):
    rng = np.random.default_rng(0)
    full = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    for _ in range(4):
        head, gene, tail = (random_bases(length, rng) for length in (30, 600, 30))
        template, read = head + gene + tail, head + sequenced(gene, rate, rng) + tail
        pile, codes = piled(template, random_bases(70, rng) + read + random_bases(70, rng))
        fits = fits_of(pile, codes)
        assert fits.substitutions + fits.gaps == -full.score(template, read)
        np.testing.assert_array_equal(pile[pile != GAP], encode([read]).codes)


def test_the_adapter_of_a_fragment_is_not_aligned():
    rng = np.random.default_rng(0)
    adapter, gene = random_bases(80, rng), random_bases(900, rng)
    pile, codes = piled(adapter + gene, adapter + mutated(gene[400:], 5, rng))
    assert np.argmax(pile[0, :, 0] != UNKNOWN) == pytest.approx(480, abs=8)
    assert fits_of(pile, codes).error_rates() < 0.02


def test_unrelated_sequences_do_not_overlap():
    rng = np.random.default_rng(0)
    pile, _ = piled(random_bases(1000, rng), random_bases(1000, rng))
    assert (pile[0, :, 0] == UNKNOWN).all()


def test_only_primers_at_the_ends_of_the_gene_are_cut(gold):
    rng = np.random.default_rng(0)
    forward, reverse = b"CCTACGGGAGGCAGCAG", b"ATTAGATACCCTGGTAGTCC"
    gene = next(gene for gene in gold.sequences if forward in gene and reverse in gene)
    insert = gene[gene.index(forward) + len(forward) : gene.index(reverse)]
    assert b"GCAGCCGCGGTAA" in insert  # the site of 515F and 534R
    for read in insert, random_bases(90, rng) + forward + insert + reverse + random_bases(900, rng):
        np.testing.assert_array_equal(without_primers(encode([read]).codes), encode([insert]).codes)
