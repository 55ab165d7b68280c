from collections import Counter

import pytest

from roughmaw.errors import InputError
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.section import reads_section
from roughmaw.reads.summary import summarize

RANKS = ("domain", "family", "genus")
GUT = {
    ("d__B;f__F;g__<script>$x$", ""): 6,
    ("d__B;f__;g__G", ""): 1,
    ("d__B;f__F", ""): 2,
    ("Unassigned", "no match"): 1,
    ("d__B;f__Chloroplast", "chloroplast"): 5,
}


@pytest.fixture
def abundances():
    return Abundances(RANKS, {"gut": Counter(GUT), "blank": Counter()})


def test_every_rank_keeps_every_read(abundances):
    assert abundances.without(["CHLOROPLAST"]).at_depth(3) == {
        "Unassigned": [1, 0],
        "d__B;f__;g__G": [1, 0],
        "d__B;f__F;g__": [2, 0],
        "d__B;f__F;g__<script>$x$": [6, 0],
    }
    assert [sum(row[0] for row in abundances.at_depth(d).values()) for d in (1, 2, 3)] == [15] * 3


def test_the_summary_counts_gaps_and_lists_in_any_order(abundances):
    abundances.species.update({"G b|G a": 6, "G a|G b": 3, "G c": 3, "": 3})
    lines = summarize(abundances).splitlines()
    assert lines[:2] == ["15 reads in 2 samples", "Named: domain 93.3%, family 86.7%, genus 46.7%"]
    assert lines[-2:] == ["   60.0%  G b or G a", "   20.0%  G c"]
    assert summarize(Abundances(RANKS, {"blank": Counter()})) == "0 reads in 1 sample"


def test_saved_tallies_join_unless_a_sample_repeats(abundances, tmp_path):
    abundances.save(tmp_path / "a.json")
    assert Abundances.load(tmp_path / "a.json") == abundances
    with pytest.raises(InputError, match="two samples are named 'gut'"):
        Abundances.load(tmp_path / "a.json", tmp_path / "a.json")


def test_the_section_has_the_shares_and_the_reasons(abundances, tmp_path):
    figures = {name: tmp_path / f"{name}.svg" for name in ("abundance", "classified")}
    section = reads_section(abundances, "rdp19", 0.5, ["Chloroplast"], figures)
    tables = {block["name"]: block for block in section.blocks if block["kind"] == "table"}
    assert tables["reads_classified"]["rows"][0] == ["gut", "10", "5", "90.0", "80.0", "70.0"]
    assert tables["reads_unassigned"]["columns"] == ["sample", "no match", "chloroplast"]
    assert tables["reads_unassigned"]["rows"] == [["gut", "1", "5"], ["blank", "0", "0"]]
    assert "&lt;script&gt;$x$" in figures["abundance"].read_text()


def test_the_methods_say_only_what_was_left_out(abundances, tmp_path):
    figures = {name: tmp_path / f"{name}.svg" for name in ("abundance", "classified")}
    methods = reads_section(
        abundances, "own.fa", 0.5, ["Chloroplast", "Mitochondria"], figures
    ).methods
    assert methods.endswith(
        "Reads named Chloroplast (5) were left out of the counts. No read was named Mitochondria."
    )


@pytest.mark.parametrize("tally", [{("Unassigned", "empty"): 3}, {("A;B", ""): 3}])
def test_a_section_of_one_kind_of_read(tally, tmp_path):
    figures = {name: tmp_path / f"{name}.svg" for name in ("abundance", "classified")}
    abundances = Abundances(("level 1", "level 2"), {"s": Counter(tally)})
    assert "3 reads" in reads_section(abundances, "own.fa", 0.5, [], figures).blocks[0]["text"]
