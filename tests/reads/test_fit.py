"""The warning that a reference fits a sample poorly."""

from collections import Counter

import pytest

from read_files import random_dna
from roughmaw.io.references.lineages import RANKS
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.fit import ADVICE, describe_fit, poor_fits
from roughmaw.reads.section import reads_section

FAMILY, ORDER = ("d__B;p__P;c__C;o__O;f__F", ""), ("d__B;p__P;c__C;o__O", "")
POOR = Counter({FAMILY: 60, ORDER: 30, ("Unassigned", "no match"): 10})


def test_only_samples_with_many_reads_outside_every_family_are_named():
    samples = {
        "soil": POOR,
        "gut": Counter({FAMILY: 80, ORDER: 20}),
        "leaf": Counter({FAMILY: 30, ("d__B;p__Chloroplast", "chloroplast"): 70}),
        "dimers": Counter({FAMILY: 30, ("Unassigned", "too short"): 70}),
        "strays": Counter({ORDER: 3}),
        "blank": Counter(),
    }
    assert poor_fits(Abundances(RANKS, samples)) == {
        "soil": "The reference fits soil poorly: 40% of its reads get no family."
    }


@pytest.mark.parametrize(("ranks", "rank"), [(RANKS[:1], "domain"), (RANKS[:3], "phylum")])
def test_without_families_the_rank_above_the_last_counts(ranks, rank):
    tally = Counter({("d__B;p__P", ""): 50, ("Unassigned", "no match"): 50})
    assert poor_fits(Abundances(ranks, {"s": tally}))["s"].endswith(f"get no {rank}.")


def test_many_poor_samples_make_a_short_warning():
    lines = describe_fit(Abundances(RANKS, {f"s{n}": POOR for n in range(40)}))
    assert lines[5:] == ["It fits 35 other samples poorly too.", ADVICE]


@pytest.mark.parametrize("strangers", [0, 1])
def test_classify_warns(roughmaw, write, index_file, amplicons, strangers, tmp_path):
    text = f">a;size=30\n{amplicons['Vibrio']}\n" + f">b;size=30\n{random_dna(200)}\n" * strangers
    words = write("pond.fa", text), "--reference", index_file, "-o", tmp_path / "out.tsv"
    assert roughmaw("classify", *words).stderr.count("fits pond poorly: 50%") == strangers


def test_the_report_warns(tmp_path):
    figures = {name: tmp_path / f"{name}.svg" for name in ("abundance", "classified")}
    section = reads_section(Abundances(RANKS[:6], {"soil": POOR}), "gold", 0.5, [], figures)
    assert any("fits soil poorly" in block.get("text", "") for block in section.blocks)
