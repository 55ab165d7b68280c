"""Saved indexes, and the calibration inside them."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.io.references.lineages import RANKS
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.confidence import calibration
from roughmaw.reads.confidence import practice as simulation
from roughmaw.reads.confidence.network import Network
from roughmaw.reads.index import Index
from roughmaw.reads.levels import GENUS, taxon_ranges
from roughmaw.words.alphabet import encode


@pytest.fixture
def reads(write, amplicons):
    return write("r.fa", f">r\n{amplicons['Vibrio']}\n")


def test_an_index_of_the_first_format_opens_and_gives_its_calls(amplicons, read_table):
    saved = Path(__file__).with_name("format_1.index")
    expected = read_table(saved.with_suffix(".tsv"))
    calls = classify_sequences(
        Index.load(saved), [amplicons[row["Feature ID"]] for row in expected]
    )
    for call, row in zip(calls, expected, strict=True):
        assert call.lineage == tuple(name[3:] for name in row["Lineage"].split(";"))
        confidences = list(map(float, row["Confidences"].split(";")))
        assert call.confidences == pytest.approx(confidences, abs=0.002)


def test_the_command_saves_what_classify_would_build(roughmaw, write, amplicons, reads, tmp_path):
    text = "".join(f">B;P;C;O;F;{genus};\n{read}\n" for genus, read in amplicons.items())
    reference = write("reference.fa", text)
    for threads in (1, 2):
        roughmaw("index", reference, "-o", tmp_path / f"{threads}.index", "--threads", threads)
    assert (tmp_path / "1.index").read_bytes() == (tmp_path / "2.index").read_bytes()
    for source in (reference, tmp_path / "1.index"):
        roughmaw("classify", reads, "--reference", source, "-o", tmp_path / f"{source.stem}.tsv")
    assert (tmp_path / "1.tsv").read_text() == (tmp_path / "reference.tsv").read_text()
    assert "g__Vibrio" in (tmp_path / "1.tsv").read_text()
    assert "also an input" in roughmaw("index", reference, "-o", reference).stderr


@pytest.mark.parametrize("place", [0, 5, 13, 20, 40, 5000, -1])
def test_any_damage_is_found(place, index_file, refusal, reads, write):
    content = bytearray(index_file.read_bytes())
    if not 0 <= place < 12:
        assert "build it again" in refusal(reads, reference=write("cut.index", content[:place]))
    content[place] ^= 1
    assert "build it again" in refusal(reads, reference=write("changed.index", content))


def test_a_newer_format_and_a_needless_table_are_refused(index_file, refusal, reads, tmp_path):
    header, arrays = load_arrays(index_file)
    save_arrays(tmp_path / "new.index", header | {"format": 99}, arrays)
    assert "newer release" in refusal(reads, reference=tmp_path / "new.index")
    assert "has its lineages" in refusal(reads, "--taxonomy", reads)


def test_the_network_recovers_known_chances_and_skips_unknown_labels():
    rng = np.random.default_rng(0)
    features = rng.standard_normal((8000, 3), np.float32)
    chances = 1 / (1 + np.exp(-2 * np.stack([features[:, 0], abs(features[:, 1]) - 1], axis=1)))
    labels = (rng.random(chances.shape) < chances).astype(np.float32)
    labels[::2, 1] = np.nan
    network = Network.fit(features, labels, rng)
    predicted = network.predict(features[:100])
    assert abs(predicted - chances[:100]).mean() < 0.04
    assert (network.predict(features[7:8]) == predicted[7]).all()


def test_two_networks_side_by_side_keep_their_outputs():
    rng = np.random.default_rng(0)
    features = rng.standard_normal((600, 3), np.float32)
    labels, fewer = (features > 0).astype(np.float32), features * np.float32([1, 1, 0])
    one, other = Network.fit(fewer, labels, rng), Network.fit(features, labels, rng)
    expected = np.c_[one.predict(features)[:, :2], other.predict(features)[:, 2]]
    assert one.with_last_output_of(other).predict(features) == pytest.approx(expected, abs=1e-6)


def test_practice_reads_hide_their_own_strain_or_genus_in_the_stated_shares():
    taxa = taxon_ranges(sorted([*product("ab", repeat=6)] * 2), RANKS)
    sources, hidden = simulation.draw_sources(taxa, 1000, np.random.default_rng(0))
    is_hidden = (hidden[:, 0] <= sources) & (sources < hidden[:, 1])
    lacks_genus = (hidden[:, 0] <= taxa[sources, GENUS, 0]) & (
        taxa[sources, GENUS, 1] <= hidden[:, 1]
    )
    assert is_hidden.mean() == pytest.approx(1 - simulation.LACKING_SHARES[-1])
    assert lacks_genus.mean() == pytest.approx(sum(simulation.LACKING_SHARES[:-2]))


def test_a_hidden_genus_is_never_guessed(small_index, panel):
    genes = dict(zip(*panel[0][:2], strict=True))
    references, library = encode([genes[name] for name in small_index.ids]), small_index.library
    members = np.arange(len(genes))
    practice = simulation.Practice(members, library.taxa[:, GENUS].astype(np.int64))
    rng = np.random.default_rng(0)
    ((_, labels),) = calibration.practise(library, members, references, library.taxa, practice, rng)
    assert labels[:, 0].all()
    assert len(labels) > 8
    assert not labels[:, GENUS].any()


def test_a_large_reference_calibrates_itself_alike_on_any_threads(panel, small_index, monkeypatch):
    assert (small_index.network.first == calibration.gold_calibration()[0].first).all()
    for name in ("FEWEST_SEQUENCES", "FEWEST_GENERA", "FEWEST_PHYLA"):
        monkeypatch.setattr(calibration, name, 2)
    monkeypatch.setattr(calibration, "_PRACTICE_READS", 10)
    monkeypatch.setattr(calibration, "BATCH", 4)
    short = panel[0]._replace(sequences=[gene[500:800] for gene in panel[0].sequences])
    one, two = (Index.build(short, threads).network for threads in (1, 2))
    assert all((a == b).all() for a, b in zip(one, two, strict=True))
    assert not np.array_equal(one.centre, small_index.network.centre)
