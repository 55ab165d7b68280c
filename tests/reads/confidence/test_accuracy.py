"""Floors on held-out genes, and the benchmark that measures them."""

import numpy as np
import pytest

from roughmaw.benchmarks.reads import benchmark_reads
from roughmaw.benchmarks.reads_holdout import KINDS, Guess, Outcomes, as_read, split_reference
from roughmaw.benchmarks.reads_peers import PEERS, Rdp
from roughmaw.io.references.lineages import LabelledSequences
from roughmaw.io.references.reader import read_reference
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.confidence import calibration
from roughmaw.reads.confidence import gold as learning
from roughmaw.reads.index import Index


def subset(genes, keep):
    rows = [row for number, row in enumerate(zip(*genes[:3], strict=True)) if keep(number, row[2])]
    return LabelledSequences(*map(list, zip(*rows, strict=True)))


@pytest.fixture(scope="module")
def holdout(gold):
    """Every fifth gene is a query, and about one in ten of those is of a novel genus."""
    # Some of gold's genome records, whose ids are numbers, have another organism's lineage.
    sound = subset(gold, lambda number, _: gold.ids[number].startswith("S"))
    reference = subset(sound, lambda number, _: number % 5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(calibration, "_PRACTICE_READS", 20_000)
        return Index.build(reference), reference, subset(sound, lambda number, _: not number % 5)


def test_scores_by_hand():
    known, novel, other = ("B", "x"), ("B", "new"), ("B", "y")
    guesses = [Guess(known, (1, 0.95)), Guess(other, (1, 0.65)), Guess(known, (1, 0.35)), Guess()]
    outcomes = Outcomes.of(guesses, [known, known, novel, known], [known, other], 2)
    assert (outcomes.accuracy(0.3), outcomes.accuracy(0.5)) == (25, pytest.approx(100 / 3))
    assert (outcomes.wrong_calls(0.5), outcomes.best_cutoff()) == (50, 0.65)
    assert outcomes.calibration_error() == pytest.approx(100 * (0.05 + 0.65 + 0.35) / 4)


def test_the_split_keeps_queries_out_and_some_genera_whole(gold):
    reference, queries = split_reference(gold, np.random.default_rng(0))
    assert not set(reference.ids) & set(queries.ids)
    novel = set(queries.lineages) - set(reference.lineages)
    assert 0.04 <= len(novel) / len({*reference.lineages, *queries.lineages}) < 0.15


def test_each_kind_of_read_is_named(small_index, panel):
    rng, gene, lineage = np.random.default_rng(1), panel[0].sequences[1], panel[0].lineages[1]
    calls = classify_sequences(small_index, [as_read(gene, kind, rng) for kind in KINDS])
    assert [call.taxon for call in calls] == [lineage] * len(KINDS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "floor"), [("full", 85), ("v4", 76), ("noisy", 83), ("rough", 80), ("window", 74)]
)
def test_genus_floors_and_calibration(holdout, kind, floor):
    index, reference, queries = holdout
    rng = np.random.default_rng(0)
    reads = [as_read(gene, kind, rng) for gene in queries.sequences]
    calls = classify_sequences(index, filter(None, reads))
    truths = [lineage for lineage, read in zip(queries.lineages, reads, strict=True) if read]
    guesses = [Guess(call.lineage, call.confidences) for call in calls]
    outcomes = Outcomes.of(guesses, truths, reference.lineages, 6)
    assert outcomes.accuracy(0.5) > floor
    assert outcomes.calibration_error() < 10  # it expects more novelty than there is here


@pytest.mark.slow
def test_random_dna_gets_no_phylum(holdout):
    rng = np.random.default_rng(0)
    reads = [
        rng.choice(np.frombuffer(b"ACGT", "u1"), n).tobytes() for n in rng.integers(50, 1600, 1000)
    ]
    assert {call.note for call in classify_sequences(holdout[0], reads)} == {"no match"}


@pytest.mark.slow
@pytest.mark.parametrize("clade", ["Lactobacillales", "Enterobacteriaceae", "Streptomyces"])
@pytest.mark.parametrize("kind", ["full", "v4", "noisy"])
def test_outsiders_are_not_forced_into_a_narrow_reference(gold, clade, kind):
    index = Index.build(subset(gold, lambda _, lineage: clade in lineage))
    outsiders = subset(gold, lambda number, lineage: clade not in lineage and number % 20 == 0)
    rng = np.random.default_rng(0)
    calls = list(classify_sequences(index, [as_read(g, kind, rng) for g in outsiders.sequences]))
    assert np.mean([clade in call.taxon for call in calls]) < 0.08
    assert np.mean([len(call.taxon) == 6 for call in calls]) < 0.04


@pytest.mark.slow
def test_more_lineages_than_sixteen_bits_can_number(write):
    genes = np.random.default_rng(0).choice(np.frombuffer(b"ACGT", "u1"), (66_000, 80))
    text = b"".join(b">B;P;C;O;F;g%05d;\n%s\n" % (n, g.tobytes()) for n, g in enumerate(genes))
    index = Index.build(read_reference(write("many.fa", text)))
    calls = classify_sequences(index, [genes[n].tobytes() for n in (3, 65_999)])
    assert [call.lineage[-1] for call in calls] == ["g00003", "g65999"]


@pytest.mark.slow
def test_the_benchmark_reads_every_installed_peer(gold, monkeypatch):
    monkeypatch.setattr(calibration, "_PRACTICE_READS", 500)
    monkeypatch.setattr(Rdp, "kinds", ("full", "v4"))
    few = subset(gold, lambda _, lineage: lineage[-1] in ("Treponema", "Vibrio", "Bacteroides"))
    peers = [peer for peer in PEERS if peer.name != "DADA2"]
    accuracy, speed = benchmark_reads(few, 1, 1, tuple(peers), timed_reads=20)
    best = accuracy[accuracy.reads == "full"].groupby("tool").best_accuracy.min()
    assert {peer.name for peer in peers if peer.is_installed()} < set(best.index)
    assert (best > 80).all()
    assert len({row.job for row in speed}) == 4


@pytest.mark.slow
@pytest.mark.parametrize("step", [1, 20])
def test_archaea_are_not_forced_into_a_reference_of_bacteria(gold, step, monkeypatch):
    monkeypatch.setattr(calibration, "_PRACTICE_READS", 10_000)
    index = Index.build(subset(gold, lambda n, lineage: lineage[0] == "Bacteria" and n % step == 0))
    archaea = subset(gold, lambda _, lineage: lineage[0] == "Archaea").sequences
    assert np.mean([bool(call.taxon) for call in classify_sequences(index, archaea)]) < 0.2


@pytest.mark.slow
def test_the_saved_gold_calibration_is_of_the_present_evidence(tmp_path, monkeypatch):
    network, words = calibration.gold_calibration()
    learning.learn_gold_calibration(tmp_path / "new.bin", parts=25)
    monkeypatch.setattr(calibration, "GOLD_CALIBRATION", tmp_path / "new.bin")
    fresh, fresh_words = calibration.gold_calibration()
    assert all(map(np.array_equal, words, fresh_words))
    assert abs((fresh.centre - network.centre) * network.scale).max() < 1
