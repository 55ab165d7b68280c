"""The pieces that kernels share, against brute force."""

from itertools import product

import numpy as np
import pytest
from Bio.Data.IUPACData import ambiguous_dna_values as BASES_OF

from edit_tables import edit_table, levenshtein
from roughmaw.words.iupac import ANY_BASE, LETTER_OF_BITS, to_masks
from roughmaw.words.matching_runs import matching_run, to_windows
from roughmaw.words.myers import next_column
from roughmaw.words.rolling import known_run, next_word, previous_word
from roughmaw.words.ukkonen import edit_distance, empty_fronts, follow_diagonals

CODES = list(LETTER_OF_BITS[1:])


def share_a_base(one, other):
    return bool(set(BASES_OF[one]) & set(BASES_OF[other]))


def related_pairs(seed, letters, longest, count=300):
    """The second is the first after a few edits, or after so many that they are unrelated."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        one = rng.choice(letters, rng.integers(longest + 1)).tolist()
        other = list(one)
        for _ in range(rng.choice([0, 1, 2, 4, 8, 40])):
            place = rng.integers(len(other) + 1)
            other[place : place + rng.integers(2)] = rng.choice(letters, rng.integers(2)).tolist()
        yield one, other


@pytest.mark.parametrize("length", [1, 6, 12, 31])
def test_a_rolled_word_is_the_number_that_its_bases_spell(length):
    codes = np.random.default_rng(length).choice(6, 200, p=[0.245] * 4 + [0.01] * 2).astype("u1")
    digits = "".join(str(code % 4) for code in codes)
    word = run = 0
    for stop, code in enumerate(codes, start=1):
        word, run = next_word(word, code, length), known_run(run, code)
        start = max(0, stop - length)
        assert word == int(digits[start:stop], 4)
        assert (run >= length) == (stop >= length and max(codes[start:stop]) < 4)
    word = 0
    for start in reversed(range(len(codes))):
        word = previous_word(word, codes[start], length)
        assert word == int(digits[start : start + length].ljust(length, "0"), 4)


def test_masks_meet_where_codes_share_a_base():
    for one, other in product(CODES, repeat=2):
        ours, theirs = to_masks((one + other).encode())
        assert bool(ours & theirs) == share_a_base(one, other)
    assert to_masks(b"ACGTN?").tolist() == [1, 2, 4, 8, ANY_BASE, ANY_BASE]


@pytest.mark.parametrize("letters", ["AC", "ACGT"])
def test_myers_columns_are_those_of_the_table(letters):
    for one, other in related_pairs(0, list(letters), 64, count=100):
        table, rows = np.array(edit_table(one, other)), range(len(one))
        up, down = 2**64 - 1, 0
        for j, theirs in enumerate(other, start=1):
            equal = sum(1 << row for row in rows if one[row] == theirs)
            up, down, level = next_column(*map(np.uint64, (equal, up, down)))
            rises = [(up >> row & 1) - (down >> row & 1) for row in rows]
            assert rises == np.diff(table[:, j]).tolist()
            assert [level >> row & 1 for row in rows] == list(table[1:, j] == table[:-1, j - 1])


@pytest.mark.parametrize(("letters", "longest"), [([0, 1], 6), ([0, 1], 14), ([0, 1, 2, 3, 4], 40)])
def test_ukkonens_distance_is_levenshteins_up_to_the_limit(letters, longest):
    room = empty_fronts(12, 0)  # used again and again, as the denoiser does
    for one, other in related_pairs(1, letters, longest, count=1000):
        codes, expected = (np.uint8(one), np.uint8(other)), levenshtein(one, other)
        for most in (0, 1, 3, 12):
            assert edit_distance(*codes, most, room) == min(expected, most + 1)


def test_diagonals_of_iupac_codes_end_at_the_cheapest_edge_of_the_table():
    most = 6
    fronts = empty_fronts(most, 0)
    for one, other in related_pairs(2, [*"ACGT" * 10, *CODES], 50):
        if not (one and other):
            continue
        table = np.array(edit_table(one, other, share_a_base))
        expected = min(table[-1].min(), table[:, -1].min())
        ours, theirs = (to_windows(to_masks("".join(text).encode())) for text in (one, other))
        lengths, first = (len(one), len(other)), -(fronts.shape[1] // 2)
        edits, _ = follow_diagonals(ours, theirs, lengths, first, 0, fronts, False)
        assert edits == (expected if expected <= most else -1)
        matches = [*map(share_a_base, one, other), False]
        assert matching_run(ours, 0, theirs, 0, min(lengths)) == matches.index(False)
