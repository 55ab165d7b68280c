"""Floors on held-out genes, and the benchmark that measures them."""

import numpy as np
import pytest

from read_files import other_strand
from roughmaw.benchmarks.reads import benchmark_reads
from roughmaw.benchmarks.reads_holdout import KINDS, Guess, Outcomes, as_read, split_reference
from roughmaw.benchmarks.reads_outside import benchmark_outside, split_by_age
from roughmaw.benchmarks.reads_peers import PEERS, Rdp
from roughmaw.errors import InputError
from roughmaw.io.array_file import load_arrays
from roughmaw.io.references.lineages import LabelledSequences
from roughmaw.io.references.reader import read_reference
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.confidence import calibration
from roughmaw.reads.confidence import gold as learning
from roughmaw.reads.index import Index
from roughmaw.reads.search.conservation import shared_words
from roughmaw.words.alphabet import encode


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


@pytest.fixture(scope="module")
def unseen(gold, mirror):
    """The genes of rdp19 whose V4 region is nowhere in gold, which trained the bundled network."""
    genes, rng = read_reference("rdp19", mirror=mirror), np.random.default_rng(0)
    seen = {as_read(gene, "v4", rng) for gene in gold.sequences} | {b""}
    return subset(genes, lambda number, _: as_read(genes.sequences[number], "v4", rng) not in seen)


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


def test_the_split_by_age_goes_by_accession():
    ids = ["AB1|S7", "AB2_S8", "NR_11.1", "NR_12.1", "AB3|S9"]
    genes = LabelledSequences(ids, [b"A", b"C", b"G", b"T", b"N"], [tuple("dpcofg")] * 5)
    reference, queries = split_by_age(genes, ["AB1_S1", "NR_12"], np.random.default_rng(0))
    assert (reference.sequences, queries.sequences) == ([b"A", b"T"], [b"C", b"G", b"N"])


def test_edgars_splits_are_found_in_a_folder_and_scored(write, amplicons, tmp_path):
    with pytest.raises(InputError, match="holds neither"):
        benchmark_outside(tmp_path, 1, 1, peers=())
    records = [f">{g};tax=d:B,p:P,c:C,o:O,f:F,g:{g};\n{read}\n" for g, read in amplicons.items()]
    write("v4.97_all.fasta", "".join(records[:3]))
    write("v4.97_test.fasta", "".join(records[:4]))
    row = benchmark_outside(tmp_path, 1, 1, peers=()).iloc[-1]
    assert (row.data, row["rank"], row.novel, row.best_accuracy) == ("v4.97", "genus", 25, 100)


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
    assert outcomes.calibration_error() < 7  # it expects more novelty than there is here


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
def test_outsiders_are_not_forced_into_a_narrow_reference(unseen, clade, kind):
    index = Index.build(subset(unseen, lambda _, lineage: clade in lineage))
    outsiders = subset(unseen, lambda number, lineage: clade not in lineage and number % 30 == 0)
    rng = np.random.default_rng(0)
    calls = list(classify_sequences(index, [as_read(g, kind, rng) for g in outsiders.sequences]))
    assert np.mean([clade in call.taxon for call in calls]) < 0.08
    assert np.mean([clade in call.taxon[:-1] and len(call.taxon) == 6 for call in calls]) < 0.04


@pytest.mark.slow
def test_more_lineages_than_sixteen_bits_can_number(write):
    genes = np.random.default_rng(0).choice(np.frombuffer(b"ACGT", "u1"), (66_000, 80))
    text = b"".join(b">B;P;C;O;F;g%05d;\n%s\n" % (n, g.tobytes()) for n, g in enumerate(genes))
    index = Index.build(read_reference(write("many.fa", text)))
    calls = classify_sequences(index, [genes[n].tobytes() for n in (3, 65_999)])
    assert [call.lineage[-1] for call in calls] == ["g00003", "g65999"]


@pytest.mark.slow
def test_the_benchmark_reads_every_installed_peer(gold, monkeypatch, write, tmp_path):
    monkeypatch.setattr(calibration, "_PRACTICE_READS", 500)
    monkeypatch.setattr(Rdp, "kinds", ("full", "v4"))
    few = subset(gold, lambda _, lineage: lineage[-1] in ("Treponema", "Vibrio", "Bacteroides"))
    peers = [peer for peer in PEERS if peer.name != "DADA2"]
    insert = few.sequences[0][500:750].decode()
    for mate, read in (("R1", insert[:150]), ("R2", other_strand(insert)[:150])):
        write(f"gut_{mate}.fastq", f"@pair\n{read}\n+\n{'I' * 150}\n")
    accuracy, speed = benchmark_reads(few, 1, 1, tuple(peers), timed_reads=20, pairs=tmp_path)
    best = accuracy[accuracy.reads == "full"].groupby("tool").best_accuracy.min()
    assert {peer.name for peer in peers if peer.is_installed()} < set(best.index)
    assert (best > 80).all()
    assert len({row.job for row in speed}) == 5


@pytest.mark.slow
@pytest.mark.parametrize("step", [3, 60])  # a reference that calibrates itself, and a small one
def test_archaea_are_not_forced_into_a_reference_of_bacteria(unseen, step, monkeypatch):
    monkeypatch.setattr(calibration, "_PRACTICE_READS", 20_000)
    bacteria = subset(unseen, lambda n, lineage: lineage[0] == "Bacteria" and n % step == 0)
    archaea = subset(unseen, lambda _, lineage: lineage[0] == "Archaea").sequences
    calls = classify_sequences(Index.build(bacteria), archaea)
    assert np.mean([bool(call.taxon) for call in calls]) < 0.2


@pytest.mark.slow
def test_the_saved_gold_calibration_predicts_as_when_it_was_made():
    """If this fails after a change to the search or the practice, run `make calibration`."""
    network, words = calibration.gold_calibration()
    genes = learning.sound_genes()
    assert all(map(np.array_equal, words, shared_words(encode(genes.sequences))))
    saved = load_arrays(calibration.GOLD_CALIBRATION)[0]["predictions"]
    assert learning.sample_predictions(network, genes) == pytest.approx(saved, abs=0.002)
