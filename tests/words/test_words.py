import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughmaw import InputError, minimal_absent_words, smaw_distances
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.words import maws, smaw, spelling
from roughmaw.words.qgrams import euclidean_strips, qgram_counts
from roughmaw.words.smaw import SmawIndex

modes = st.sampled_from(["break", "letter"])
short = st.text("ACGTN", max_size=6)
repeat = st.builds(lambda unit, times: unit * times, st.text("ACG", max_size=3), st.integers(0, 30))
dna = st.lists(short | repeat, max_size=5).map("".join)


def brute_maws(sequence, ambiguous):
    pieces = sequence.split("N") if ambiguous == "break" else [sequence]
    present = {p[i:j] for p in pieces for i in range(len(p)) for j in range(i + 1, len(p) + 1)}
    longer = {word + letter for word in present for letter in "ACGTN"}
    return {word for word in longer if word[1:] in present} - present


def distances_of(sets):
    return np.array([[sum(len(word) ** -2 for word in a ^ b) for b in sets] for a in sets])


def test_the_papers_example():
    listed = "TT TG TA CC CG GT GG GA AT AC AA CAG GCA TCTCT GCTCA"
    assert sorted(minimal_absent_words("AGCTCTCA")) == sorted(listed.split())


@given(dna, modes)
def test_words_match_brute_force(sequence, ambiguous):
    assert sorted(minimal_absent_words(sequence, ambiguous)) == sorted(
        brute_maws(sequence, ambiguous)
    )


@given(st.lists(dna, min_size=1, max_size=4), modes)
def test_distances_match_brute_force(sequences, ambiguous):
    sequences += [sequences[0][1:], sequences[0] + "T"]  # relatives share long words
    expected = distances_of([brute_maws(sequence, ambiguous) for sequence in sequences])
    np.testing.assert_allclose(smaw_distances(sequences, ambiguous), expected, atol=1e-10)


def test_spelling_of_a_sequence_does_not_matter():
    assert smaw_distances(["ACGTTNGA", "acguuRga"], "letter")[0, 1] == 0


@pytest.fixture(scope="module")
def fragments(gold):
    """Related enough for common words, and more of them than one tile holds."""
    return [sequence[500:560] for sequence in gold.sequences[::70]]


def test_common_and_rare_words_add_up(fragments):
    index = SmawIndex.build(fragments)
    assert index.tiles.any()
    assert len(index.holders)
    expected = distances_of([set(minimal_absent_words(fragment)) for fragment in fragments])
    np.testing.assert_allclose(index.rows(0, index.size), expected, atol=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize(("shards", "threads"), [(1, 1), (2, 3), (3, 1), (7, 2), (400, 2)])
def test_shards_and_threads_give_the_same_bytes(gold, shards, threads):
    sequences = gold.sequences[::17]
    index = SmawIndex.build(sequences, threads=threads)
    cuts = [index.size * shard // shards for shard in range(shards + 1)]
    rows = [index.rows(cuts[i], cuts[i + 1], threads) for i in range(shards)]
    assert np.vstack(rows).tobytes() == smaw_distances(sequences, threads=2).tobytes()


@pytest.mark.slow
def test_distances_match_scmaw(expected):
    sequences = [record.sequence for record in read_sequences(expected / "gold24.fasta")]
    theirs = np.loadtxt(expected / "gold24.scmaw.txt", skiprows=1, usecols=range(1, 25))
    np.testing.assert_array_equal(smaw_distances(sequences, "letter").round(6), theirs)


@pytest.mark.slow
def test_a_repeat_of_100_kb_is_exact():
    """C·Aⁿ·G has the words C·Aⁱ·G for i < n, which spelt out would take 5 GB."""
    n, m = 100_000, 60_000
    only_in_one = [i + 2 for i in range(m, n)] + [n + 1, m + 1]
    distance = smaw_distances([f"C{'A' * n}G", f"C{'A' * m}G"])[0, 1]
    assert distance == pytest.approx(sum(length**-2 for length in only_in_one), abs=1e-10)


@pytest.mark.parametrize(
    ("module", "limit", "call"),
    [
        (maws, "MAX_SEQUENCE_LENGTH", smaw_distances),
        (smaw, "MAX_SEQUENCES", smaw_distances),
        (smaw, "MAX_BASES", smaw_distances),
        (spelling, "MAX_SPELT_LETTERS", lambda sequences: minimal_absent_words(sequences[0])),
    ],
)
def test_input_past_a_limit_is_refused(monkeypatch, module, limit, call):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=r"limit|at most"):
        call(["ACGTA"] * 4)


@given(st.lists(dna, min_size=1, max_size=4), st.integers(1, 5))
def test_euclidean_distance_matches_brute_force(sequences, q):
    counts = [Counter(re.findall(f"(?=([ACGT]{{{q}}}))", sequence)) for sequence in sequences]
    expected = [[sum((a[w] - b[w]) ** 2 for w in a | b) ** 0.5 for b in counts] for a in counts]
    strips = euclidean_strips(qgram_counts([sequence.encode() for sequence in sequences], q))
    np.testing.assert_allclose(np.vstack([*strips]), expected)
