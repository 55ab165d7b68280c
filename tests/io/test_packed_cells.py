"""The kernels for large tables agree with Python's `csv` and `float`, cell for cell."""

import csv
from array import array

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roughmaw.errors import InputError
from roughmaw.io import grid
from roughmaw.io.expression import read_labelled_table
from roughmaw.io.packed_cells import PackedCells


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*',,, "é1', '"a,b"', '""', "NA"]), min_size=1).map("".join))
def test_a_line_is_cut_as_csv_cuts_it_or_handed_back(line):
    cells, expected = PackedCells.cut(f"{line}\n", ","), csv.reader([line], skipinitialspace=True)
    if cells is None:
        assert '"' in line
    else:
        assert list(cells) == [cells[i] for i in range(len(cells))] == next(expected)


def test_quoted_names_are_packed_and_can_be_picked():
    cells = PackedCells.cut('"a, b", "1.5",,2\r\n', ",")
    assert list(cells[1:]) == ["1.5", "", "2"]
    assert list(grid.pick(cells, np.array([3, 0]))) == ["2", "a, b"]


def test_decimals_have_the_bits_that_float_gives():
    rng = np.random.default_rng(0)
    values = rng.normal(size=500) * 10.0 ** rng.integers(-25, 18, 500)
    plain = [form % value for value in values.tolist() for form in ("%r", "%.3f", "%.25f", "%E")]
    singles = np.float32(values)
    halfway = (singles.astype(float) + np.nextafter(singles, np.inf)) / 2
    close = [repr(v) for side in (0, np.inf) for v in np.nextafter(halfway, side).tolist()]
    cells = [*plain, "-0", "5.", ".5", "007", "1e-45", *close, *map(repr, halfway.tolist())]
    numbers, unread = PackedCells.cut("\t".join(cells), "\t").decimals(".")
    expected = np.frombuffer(array("f", map(float, cells)), np.float32)
    assert np.delete(numbers, unread).tobytes() == np.delete(expected, unread).tobytes()
    assert np.sum(unread < len(plain)) < 0.01 * len(plain)


def test_what_is_no_plain_decimal_is_left_unread():
    odd = ["-", ",", "1,2,3", "1.5", "1e", "1e+", "e5", "1e5x", "1e999", "1e1000", "inf", "NAT"]
    numbers, unread = PackedCells.cut(";".join([*odd, "-1,5", "NA", ""]), ";").decimals(",")
    assert unread.tolist() == list(range(len(odd)))
    np.testing.assert_array_equal(numbers[len(odd) :], [-1.5, np.nan, np.nan])


def test_counts_are_exact_or_left_unread():
    cells = ["0", "12.0", "", "999999999999999", "1.000", "-1", "1.5", ".0", "1" * 16, "7 reads"]
    counts, unread = PackedCells.cut(",".join(cells), ",").counts()
    assert counts.tolist() == [0, 12, 0, 10**15 - 1, 0, 0, 0, 0, 0, 0]
    assert unread.tolist() == [4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "cell", ["−2", "?", " 3 ", '"4"', "1e50", "<0.01", "1.234,5", '"a""b"', '"open', "5;6", "5;"]
)
def test_packing_changes_no_value_and_no_refusal(cell, mark, tmp_path, monkeypatch):
    values = np.random.default_rng(0).normal(size=(8, 40)).round(4).astype(str).tolist()
    rows = [[f'"s {i}"', "ab"[i % 2], *row] for i, row in enumerate(values)]
    rows[5][-1] = "CELL"
    lines = [["id", "class", *(f"g{i}" for i in range(40))], *rows]
    text = "\n".join(map(";".join, lines)).replace(".", mark).replace("CELL", cell)
    (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")

    def outcome():
        try:
            table = read_labelled_table(path, "class")
        except InputError as error:
            return str(error)
        return table.values.tobytes(), table.samples, table.labels.tolist()

    expected = outcome()
    monkeypatch.setattr(grid, "_MOST_UNPACKED", 0)
    rows = grid.read_rows(path)
    assert [type(next(rows).cells), type(next(rows).cells)] == [list, PackedCells]
    assert outcome() == expected
