"""Saved indexes, and the calibration inside them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.confidence import calibration
from roughmaw.reads.confidence.network import Network
from roughmaw.reads.index import Index


@pytest.fixture
def reads(write, amplicons):
    return write("r.fa", f">r\n{amplicons['Vibrio']}\n")


def test_an_index_of_the_first_format_opens_whole_and_is_calibrated_anew(amplicons, read_table):
    saved = Path(__file__).with_name("format_1.index")
    (header, arrays), index = load_arrays(saved), Index.load(saved)
    assert (index.ids, index.lineages) == (header["ids"], list(map(tuple, header["lineages"])))
    for name in ("planes", "lengths", "absent_words", "seed_holders"):
        assert np.array_equal(getattr(index.library, name), arrays[name])
    assert np.array_equal(index.network.first, calibration.gold_calibration()[0].first)

    expected = read_table(saved.with_suffix(".tsv"))
    calls = classify_sequences(index, [amplicons[row["Feature ID"]] for row in expected])
    for call, row in zip(calls, expected, strict=True):
        assert call.lineage == tuple(name[3:] for name in row["Lineage"].split(";"))
        assert (call.nearest, f"{call.distance:.4f}") == (row["Nearest"], row["Distance"])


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


@pytest.mark.slow
def test_a_run_on_cached_kernels_imports_no_heavy_library(index_file, reads, tmp_path):
    words = ["classify", reads, "--reference", index_file, "-o", tmp_path / "out.tsv"]
    command = [sys.executable, "-X", "importtime", "-m", "roughmaw", *words]
    *_, run = (
        subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(2)
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert imported & {"numba", "pandas", "tqdm"} == {"numba"}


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
    features = features[:40]
    expected = np.c_[one.predict(features)[:, :2], other.predict(features)[:, 2]]
    assert one.with_last_output_of(other).predict(features) == pytest.approx(expected, abs=1e-6)
    odds = np.sqrt(np.prod([1 / net.predict(features / 9) - 1 for net in (one, other)], axis=0))
    mean = one.averaged_with(other).predict(features / 9)
    assert mean == pytest.approx(1 / (1 + odds), abs=1e-5)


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
