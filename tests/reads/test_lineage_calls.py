"""Calls against references with gaps, extra levels, copies and organelles."""

import numpy as np
import pytest

from roughmaw.io.references.lineages import RANKS, LabelledSequences
from roughmaw.io.references.reader import read_reference
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.confidence import calibration
from roughmaw.reads.index import Index
from roughmaw.words.strands import reverse_complement

NAMES = ("Bacteria", "Bacillota", "Bacilli", "Bacillales", "Bacillaceae", "Bacillus")


def build(genes, lineages):
    return Index.build(
        LabelledSequences([f"gene{n}" for n in range(len(genes))], genes, lineages), threads=1
    )


def test_copies_get_their_common_ancestor_and_homonyms_stay_apart(amplicons):
    one, other, copy = (amplicons[g].encode() for g in ("Vibrio", "Bacteroides", "Treponema"))
    homonym = ("Bacteria", "Other", "", *NAMES[3:])
    lineages = [NAMES, homonym, (*NAMES[:4], "A", "B"), (*NAMES[:4], "C", "B")]
    index = build([one, other, copy, reverse_complement(copy)], lineages)
    calls = classify_sequences(index, [one, other, copy])
    assert [call.taxon for call in calls] == [NAMES, homonym, NAMES[:4]]


def test_records_on_the_reverse_strand_are_turned(amplicons):
    genes = [amplicons[genus].encode() for genus in ("Vibrio", "Bacteroides", "Treponema")]
    lineages = [(*NAMES[:5], name) for name in "ABC"]
    mixed = build([genes[0], *map(reverse_complement, genes[1:])], lineages)
    calls = list(classify_sequences(mixed, genes))
    assert calls == list(classify_sequences(build(genes, lineages), genes))
    assert [call.strand for call in calls] == ["+"] * 3


def test_species_are_called_where_the_reference_has_them(panel):
    ids, genes, lineages, _ = panel[0]
    species = [(*lineage, f"{lineage[-1]} n{n}") for n, lineage in enumerate(lineages)]
    index = Index.build(LabelledSequences(ids, genes, species, RANKS), threads=1)
    own = [n for n, lineage in enumerate(lineages) if lineage[-1] == "Bacteroides"]
    other = next(g for g, names in zip(*panel[1][1:3], strict=True) if names[-1] == "Bacteroides")
    *known, novel = classify_sequences(index, [*(genes[n] for n in own), other])
    assert [call.taxon for call in known] == [species[n] for n in own]
    assert len(novel.taxon) < len(RANKS)


def test_a_region_shared_by_two_genera_goes_to_the_larger_with_doubt(amplicons):
    shared = amplicons["Vibrio"][:120]
    genes = [(shared + amplicons["Vibrio"][130 : 140 + n]).encode() for n in range(14)]
    lineages = [(*NAMES[:5], "A")] * 4 + [(*NAMES[:5], "B")] * 10
    index = Index.build(LabelledSequences(list(map(str, range(14))), genes, lineages), threads=1)
    (call,) = classify_sequences(index, [shared])
    assert call.lineage[-1] == "B"
    assert call.confidences[-1] < 0.9


@pytest.fixture(scope="module")
def relatives(gold):
    """A reference of 200 genes of one order, and reads from 100 others."""
    rows = [row for row in zip(*gold[:3], strict=True) if "Bacillales" in row[2]]
    rows = [row for row in rows if row[0].startswith("S")][:300]
    reference = LabelledSequences(*map(list, zip(*rows[::3], *rows[1::3], strict=True)))
    return reference, [gene for _, gene, _ in rows[2::3]]


def calls_with(relatives, change, ranks):
    reference, reads = relatives
    lineages = [change(lineage, n) for n, lineage in enumerate(reference.lineages)]
    index = Index.build(reference._replace(lineages=lineages, ranks=ranks), threads=1)
    return list(classify_sequences(index, reads, threads=1))


@pytest.fixture(scope="module")
def plain(relatives):
    return calls_with(relatives, lambda lineage, _: lineage, RANKS[:6])


def assert_same_genera(calls, plain, place=5):
    """Only the order of ties may differ."""
    pairs = list(zip(calls, plain, strict=True))
    assert np.mean([ours.lineage[place] == its.lineage[5] for ours, its in pairs]) > 0.97
    assert (
        np.mean([abs(ours.confidences[place] - its.confidences[5]) for ours, its in pairs]) < 0.02
    )


@pytest.mark.parametrize("extra", [1, 2, 3])
@pytest.mark.parametrize("has_ranks", [True, False])
def test_levels_below_the_genus_change_nothing_above(extra, has_ranks, relatives, plain):
    def deeper(lineage, n):
        return (*lineage, *(f"{lineage[-1]} s{'abcdefg'[n % 7]}", f"BIN{n}", "x")[:extra])

    ranks = (*RANKS, "subspecies", "strain") if has_ranks else [f"level {n}" for n in range(1, 10)]
    assert_same_genera(calls_with(relatives, deeper, tuple(ranks[: 6 + extra])), plain)


def test_a_rank_in_between_changes_nothing(relatives, plain):
    ranks = (*RANKS[:4], "suborder", *RANKS[4:6])
    calls = calls_with(
        relatives, lambda its, _: (*its[:4], its[4][0] * ("B" in its[4]), *its[4:]), ranks
    )
    assert_same_genera(calls, plain, place=6)


@pytest.mark.parametrize("gap", [[1], [2, 3], [4], [1, 2, 3, 4]])
def test_a_genus_is_called_across_empty_ranks(gap, relatives, plain):
    def emptied(lineage, _):
        is_chosen = lineage[-1] == "Staphylococcus"
        return tuple("" if is_chosen and n in gap else name for n, name in enumerate(lineage))

    calls = calls_with(relatives, emptied, RANKS[:6])
    expected = [call.taxon[-1:] == ("Staphylococcus",) for call in plain]
    assert sum(expected) >= 3
    assert [call.taxon[-1:] == ("Staphylococcus",) for call in calls] == expected


def test_a_strain_is_named_only_for_an_exact_match(panel):
    ids, genes, lineages, _ = panel[0]
    strains = [(*its, f"{its[-1]} alba", name) for name, its in zip(ids, lineages, strict=True)]
    index = Index.build(LabelledSequences(ids, genes, strains, (*RANKS, "strain")), threads=1)
    exact, near = classify_sequences(index, [genes[1], genes[1][:700] + genes[1][701:]], 0.01)
    assert (exact.taxon, near.taxon) == (strains[1], strains[1][:-1])


@pytest.mark.parametrize("wrong_first", [True, False])
def test_one_mislabelled_copy_does_not_outvote_many(wrong_first, panel, tmp_path):
    _, genes, lineages, _ = panel[0]
    labels = [NAMES, *[lineages[0]] * 3][:: 1 if wrong_first else -1]
    build([*genes[1:], *[genes[0]] * 4], [*lineages[1:], *labels]).save(tmp_path / "index")
    (call,) = classify_sequences(Index.load(tmp_path / "index"), genes[:1])
    assert call.taxon == lineages[0]
    assert call.confidences[1] == 0.75
    assert labels[int(call.nearest.removeprefix("gene")) - len(genes) + 1] == lineages[0]


@pytest.mark.parametrize(("many", "one"), ["AB", "BA"])
def test_copies_outvote_a_sequence_that_differs_outside_the_read(many, one, panel):
    gene = panel[0].sequences[0]
    index = build([gene] * 9 + [gene[:-1]], [(*NAMES[:5], name) for name in many * 9 + one])
    (call,) = classify_sequences(index, [gene[500:900]])
    assert call.lineage[-1] == many


def test_an_even_split_ends_at_the_ancestor_despite_near_relatives(panel):
    _, genes, lineages, _ = panel[0]
    near = [genes[0][:cut] + genes[0][cut + 1 :] for cut in (300, 600, 900)]
    labels = [(*lineages[0][:5], "Other"), *[lineages[0]] * 3, *lineages]
    (call,) = classify_sequences(build([genes[0], *near, *genes], labels), genes[:1])
    assert call.taxon == lineages[0][:5]


@pytest.mark.slow
def test_rdp19_flags_organelles_that_it_has_not_seen(mirror, monkeypatch):
    monkeypatch.setattr(calibration, "_PRACTICE_READS", 20_000)
    rows = list(zip(*read_reference("rdp19", mirror=mirror)[:3], strict=True))
    assert {lineage[0] for *_, lineage in rows} == {"Archaea", "Bacteria"}
    clades = {"Mitochondria": "mitochondria", "Chloroplast": "chloroplast", "Rickettsia": ""}
    held = {clade: [row[1] for row in rows if clade in row[2]][::4] for clade in clades}
    unseen = set().union(*held.values())
    kept = [row for row in rows if row[1] not in unseen]
    index = Index.build(LabelledSequences(*map(list, zip(*kept, strict=True))))
    for clade, note in clades.items():
        notes = [call.note for call in classify_sequences(index, held[clade])]
        assert notes.count(note) >= 0.9 * len(notes) > 0
