"""Each stage of the search against an independent answer."""

from itertools import product

import numpy as np
import pytest
from Bio.Align import PairwiseAligner
from hypothesis import given, settings
from hypothesis import strategies as st

from roughmaw.benchmarks.reads_holdout import with_errors
from roughmaw.reads.levels import GENUS, SPECIES, levels_of, taxon_ranges
from roughmaw.reads.search import alignment
from roughmaw.reads.search.absent_words import LONGEST, antidictionaries, rank_by_absent_words
from roughmaw.reads.search.conservation import mark_sites, shared_words
from roughmaw.reads.search.library import Library
from roughmaw.reads.search.seeds import SHORTLIST, index_seeds, shortlist
from roughmaw.words.alphabet import encode
from roughmaw.words.spelling import minimal_absent_words
from roughmaw.words.strands import reverse_complement

WORDS = ["".join(w) for k in range(1, LONGEST + 1) for w in product("ACGT", repeat=k)]


def random_dna(length, seed):
    return np.random.default_rng(seed).choice(list(b"ACGT"), length).astype(np.uint8).tobytes()


def set_bits(words):
    return np.flatnonzero(np.unpackbits(np.ascontiguousarray(words).view("u1"), bitorder="little"))


def aligned(read, gene):
    planes, blocks = alignment.to_planes(encode([gene]))
    lengths = np.array([len(gene)])
    for array in (planes, blocks, lengths):
        array.flags.writeable = False
    tracks, origins = alignment.align(
        planes, blocks, lengths, encode([read]), np.zeros((1, 1), int)
    )
    return [set_bits(track).tolist() for track in tracks[0, 0, :3]], origins[0]


@given(st.text("ACGTN", max_size=300))
def test_the_antidictionary_is_what_the_suffix_automaton_finds(sequence):
    ours = {WORDS[bit] for bit in set_bits(antidictionaries(encode([sequence]), 1))}
    assert ours == {word for word in minimal_absent_words(sequence) if len(word) <= LONGEST}


def test_references_rank_by_how_many_of_their_absent_words_a_read_holds(small_index, panel):
    genes = dict(zip(*panel[0][:2], strict=True))
    read = genes[small_index.ids[5]][400:700]
    library, everyone = small_index.library, np.arange(len(genes))[None]
    (ranked,), (hits,) = rank_by_absent_words(
        library.absent_words, library.lengths, encode([read]), everyone
    )
    expected = [
        sum(len(w) <= LONGEST and w.encode() in read for w in minimal_absent_words(genes[name]))
        for name in small_index.ids
    ]
    assert list(zip(hits, ranked, strict=True)) == sorted(zip(expected, everyone[0], strict=True))
    assert expected[5] == 0


def test_substitutions_and_unknown_bases_are_found_in_place():
    gene = random_dna(900, 0)
    read = bytearray(gene[200:600])
    for place in (0, 63, 64, 150, 152, 399):
        read[place] = reverse_complement(read[place : place + 1])[0]
    read[300:303] = b"NNN"
    (substituted, gapped, covered), origin = aligned(bytes(read), gene)
    assert (substituted, gapped, origin) == ([0, 63, 64, 150, 152, 399], [], 200)
    assert set(range(400)) - set(covered) == {300, 301, 302}


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.floats(0, 0.12))
def test_edits_are_close_to_the_edit_distance(seed, rate):
    gene = random_dna(400, seed)
    read = gene[:20] + with_errors(gene[20:-20], rate, np.random.default_rng(seed)) + gene[-20:]
    (substituted, gapped, covered), _ = aligned(read, gene)
    exact = -PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1).score(gene, read)
    # Deleted bases side by side share one mark, and an anchor may lie off the best path.
    assert 0.8 * exact - 1 <= len({*substituted, *gapped}) <= 1.1 * exact + 1
    assert len(covered) == len(read)


def test_a_long_insertion_is_one_event():
    gene = random_dna(600, 1)
    (substituted, gapped, covered), _ = aligned(gene[:300] + random_dna(120, 2) + gene[300:], gene)
    assert len(substituted) + len(gapped) <= 3
    assert 595 <= len(covered) <= 605


def test_the_shortlist_has_the_source_on_either_strand_unless_it_is_hidden():
    shared = random_dna(60, 0)
    genes = [shared + random_dna(40, seed) for seed in range(1, 320)]
    reads = [genes[250], reverse_complement(genes[250]), genes[250]]
    hidden = np.array([[[0, 0], [0, 0]], [[0, 0], [0, 0]], [[240, 250], [250, 260]]])
    index = index_seeds(encode(genes))
    for array in index:
        array.flags.writeable = False
    found = shortlist(index, len(genes), encode(reads), hidden)
    assert found.reverse.tolist() == [False, True, False]
    assert found.reads.codes.tobytes() == encode([genes[250]] * 3).codes.tobytes()
    assert [250 in row for row in found.references] == [True, True, False]
    assert len(set(found.references[2]) - {-1, *range(240, 260)}) == SHORTLIST


def test_a_library_of_bare_sequences_orients_ranks_and_aligns_reads():
    gene = random_dna(500, 0)
    variant = gene[:250] + reverse_complement(gene[250:251]) + gene[251:]
    library = Library.build(encode([random_dna(500, 1), variant, gene]))
    found = library.search(encode([reverse_complement(gene[100:400]), b"A" * 100]))
    assert found.ranking.reads.codes[:300].tobytes() == encode([gene[100:400]]).codes.tobytes()
    assert found.ranking.references[0, :2].tolist() == found.candidates[0, :2].tolist() == [2, 1]
    assert found.edits[0, :2].tolist() == [0, 1]
    assert found.nearest.tolist() == [2, -1]


def test_conserved_sites_are_those_in_words_that_most_genes_share():
    core = random_dna(30, 0)
    genes = encode(
        [random_dna(50, s) + b"N" + core + b"N" + random_dna(50, 99 + s) for s in range(1, 9)]
    )
    planes, blocks = alignment.to_planes(genes)
    mark_sites(genes, shared_words(genes), planes, blocks)
    marked = set(set_bits(planes[blocks[3] : blocks[4], alignment.CONSERVED_PLANE]))
    assert set(range(51, 81)) <= marked <= set(range(48, 84))


def test_a_taxon_is_its_whole_path():
    ranks = ("domain", "family", "genus")
    taxa = taxon_ranges([("B", "", "x"), ("B", "e", "x"), ("B", "e", "x"), ("B", "x")], ranks)
    assert taxa[:, GENUS].tolist() == [[0, 1], [1, 3], [1, 3], [0, 0]]
    assert taxa[:, GENUS - 1].tolist() == [[0, 1], [1, 3], [1, 3], [3, 4]]  # a gap is filled


@pytest.mark.parametrize("depth", range(1, 14))
def test_unnamed_ranks_of_any_depth_end_at_the_level_of_genera(depth):
    lineage, ranks = tuple("ABCDEFGHIJKLM"[:depth]), tuple(f"level {n}" for n in range(depth + 1))
    levels = levels_of((*lineage, f"{lineage[-1]} coli"), ranks)
    assert levels == sorted(levels)
    assert levels[-2:] == [GENUS, SPECIES]


def test_a_path_that_ends_at_a_clade_does_not_take_in_its_genera():
    paths = [tuple("ABCDEFG"), tuple("ABCDEFGH"), tuple("ABCDEFGI")]
    taxa = taxon_ranges(paths, tuple(f"level {n}" for n in range(1, 9)))
    assert taxa[:, GENUS].tolist() == [[0, 1], [1, 2], [2, 3]]
