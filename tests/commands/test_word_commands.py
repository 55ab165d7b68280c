import gzip

import numpy as np
import pandas as pd
import pytest

from roughmaw import minimal_absent_words, smaw_distances
from roughmaw.io.references.reader import read_reference

SEQUENCES = {"b": "AGCTCTCA", "=1+1": "ACGTNACGGT" * 30, "a_rather_long_name": "TTGACA"}


@pytest.fixture
def fasta(tmp_path):
    path = tmp_path / "séquences with spaces.fasta"
    path.write_text("".join(f">{name} note\n{bases}\n" for name, bases in SEQUENCES.items()))
    return path


@pytest.mark.parametrize("ambiguous", ["break", "letter"])
def test_every_matrix_format_holds_the_same_distances(roughmaw, fasta, tmp_path, ambiguous):
    for suffix in ("npy", "tsv", "phy"):
        result = roughmaw(
            "distance", fasta, "-o", tmp_path / f"d.{suffix}", "--ambiguous", ambiguous
        )
        assert result.exit_code == 0
    expected = smaw_distances(list(SEQUENCES.values()), ambiguous)
    table = pd.read_csv(tmp_path / "d.tsv", sep="\t", index_col=0, dtype=str)
    phylip = [line.split() for line in (tmp_path / "d.phy").read_text().splitlines()]
    as_text = [[f"{value:.6f}" for value in row] for row in expected]
    np.testing.assert_array_equal(np.load(tmp_path / "d.npy"), expected)
    assert table.to_numpy().tolist() == as_text
    assert list(table.index) == list(table.columns) == ["b", "'=1+1", "a_rather_long_name"]
    assert phylip == [["3"], *([name, *row] for name, row in zip(SEQUENCES, as_text, strict=True))]


def test_maws_lists_each_sequences_words(roughmaw, fasta, tmp_path):
    roughmaw("maws", fasta, "-o", tmp_path / "words.tsv")
    words = pd.read_csv(tmp_path / "words.tsv", sep="\t").groupby("id", sort=False)["word"]
    assert [list(group) for _, group in words] == list(
        map(minimal_absent_words, SEQUENCES.values())
    )


@pytest.mark.parametrize("command", ["maws", "distance"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no sequences"),
        (b"ACGT\n", "line 1"),
        (b">a\nACGT\n>p\nMEEPQSDPSV\n", "'p'"),
        (b"<html>404</html>", "web page"),
        (gzip.compress(b">a\nACGT\n" * 50, mtime=0)[:-12], "cut short"),
    ],
)
def test_a_broken_fasta_gives_one_line_and_keeps_the_old_output(
    roughmaw, tmp_path, command, content, cause
):
    (tmp_path / "in.fasta").write_bytes(content)
    (tmp_path / "out.tsv").write_text(
        old := {"maws": "id\tword\n", "distance": "id\ta\na\t0.000000\n"}[command]
    )
    result = roughmaw(command, tmp_path / "in.fasta", "-o", tmp_path / "out.tsv")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "in.fasta" in line
    assert cause in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.fasta", "out.tsv"]
    assert (tmp_path / "out.tsv").read_text() == old


def test_unusable_outputs_are_refused(roughmaw, fasta, tmp_path):
    before = fasta.read_bytes()
    (tmp_path / "link.tsv").symlink_to(fasta)
    assert "also an input" in roughmaw("distance", fasta, "-o", tmp_path / "link.tsv").stderr
    assert ".npy, .tsv or .phy" in roughmaw("distance", fasta, "-o", tmp_path / "d.csv").stderr
    assert "is a folder" in roughmaw("maws", fasta, "-o", tmp_path).stderr
    assert fasta.read_bytes() == before


def test_reduce_keeps_every_genus_and_reads_back(roughmaw, gold, tmp_path):
    genera = ("Pseudomonas", "Vibrio", "Streptomyces")
    rows = [i for g in genera for i in [i for i, t in enumerate(gold.lineages) if t[-1] == g][:8]]
    records = {gold.ids[i]: (gold.lineages[i], gold.sequences[i][400:600]) for i in rows}
    text = "".join(f">{i} {';'.join(t)}\n{s.decode()}\n" for i, (t, s) in records.items())
    (tmp_path / "whole.fasta").write_text(text)
    roughmaw("reduce", tmp_path / "whole.fasta", "--tolerance", 1, "-o", tmp_path / "small.fasta")
    small = read_reference(tmp_path / "small.fasta")
    assert len(small.ids) < len(records) / 2
    assert {lineage[-1] for lineage in small.lineages} == set(genera)
    assert list(zip(small.lineages, small.sequences, strict=True)) == [
        records[i] for i in small.ids
    ]


def test_run_writes_a_config_once(roughmaw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert roughmaw("run", "--init").exit_code == 0
    assert "sigma: 8" in (tmp_path / "config.yaml").read_text()
    (tmp_path / "config.yaml").write_text("seed: 2")
    assert roughmaw("run", "--init").exit_code == 1
    assert (tmp_path / "config.yaml").read_text() == "seed: 2"
