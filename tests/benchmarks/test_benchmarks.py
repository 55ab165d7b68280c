import sys

import numpy as np
import pytest

from roughmaw import InputError
from roughmaw.benchmarks import papers, scale
from roughmaw.benchmarks.measure import Comparison, Cost, time_command, write_comparisons
from roughmaw.io.references.reader import read_reference
from roughmaw.io.tsv import read_tsv


def test_a_commands_memory_is_its_own():
    ballast = np.ones(200_000_000, np.uint8)
    small, large = (time_command([sys.executable, "-c", f"b'x' * ({n} << 20)"]) for n in (1, 100))
    assert small.megabytes < 50 < 100 < large.megabytes < ballast.nbytes / 2**20


def test_a_failed_command_is_never_timed():
    with pytest.raises(InputError, match="failed: no such table"):
        time_command([sys.executable, "-c", "raise SystemExit('no such table')"])


def test_scmaw_is_extrapolated_by_pairs(expected, tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "_SCMAW_SAMPLE", 4)
    monkeypatch.setattr(papers, "time_command", lambda *_, **__: Cost(2.0, 1.0))
    monkeypatch.setattr("shutil.which", lambda name: name)
    comparison = papers.compare_distance("gold24", expected / "gold24.fasta", 2)
    write_comparisons([comparison, Comparison("alone", Cost(1.0))], tmp_path / "speed.tsv")
    ratios = read_tsv(tmp_path / "speed.tsv")["ratio"]
    np.testing.assert_array_equal(ratios, [24 * 23 / (4 * 3), np.nan])


def test_a_peer_that_is_not_installed_has_no_time(khan, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(papers, "find_spec", lambda name: None)
    table = khan._replace(values=khan.values[:30, :4], labels=khan.labels[:30])
    for comparison in (papers.compare_cfs("khan", table), papers.compare_frnn("khan", table)):
        assert comparison.ours.seconds > 0
        assert np.isnan(comparison.theirs.seconds)


def test_large_references_are_mutants_with_their_originals_lineage(gold, tmp_path):
    few = gold._replace(sequences=gold.sequences[:3], lineages=gold.lineages[:3], ids=gold.ids[:3])
    scale.Scale(few, tmp_path, 1)._write_genes(7)
    larger = read_reference(tmp_path / "genes.fasta")
    assert len(set(larger.sequences)) == 7
    assert larger.sequences[:3] == few.sequences
    assert larger.lineages == (3 * few.lineages)[:7]
