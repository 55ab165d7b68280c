import hashlib

import pytest

from roughmaw import smaw_distances
from roughmaw.io.references.builtin import load_rdp3000
from roughmaw.papers.bacteria import protocol as bacteria
from roughmaw.papers.bacteria.reduction_cost import reduction_curve
from roughmaw.papers.bacteria.taxa import Taxa, write_labelled_set
from roughmaw.validation.folds import shuffled_folds

pytestmark = pytest.mark.slow


def test_the_bacteria_papers_headline(mirror, tmp_path):
    genes = load_rdp3000(mirror)
    write_labelled_set(*genes, tmp_path / "genes.fasta", tmp_path / "taxa")
    digest = hashlib.sha256((tmp_path / "genes.fasta").read_bytes()).hexdigest()
    assert digest == "b72bdcdbd9676980f9a1d49c74abca25c98891d63541294fc26787e6bab3a4cf"

    taxa, fold_of = Taxa.load(tmp_path / "taxa"), shuffled_folds(3000, 10, 1)
    strips = [smaw_distances(genes.sequences, "letter")]
    *upper, genus = bacteria.cross_validate(
        strips, taxa, fold_of, lambda rows: bacteria.pnn(taxa.classes, rows, [8])
    )["accuracy"]
    assert min(upper) > 98
    assert genus == pytest.approx(91, abs=1)
    (reduced,) = reduction_curve(strips, taxa.classes[-1], fold_of, [1], 1).itertuples()
    assert reduced.kept_percent <= 20
    assert reduced.accuracy >= reduced.full_accuracy - 1
