import shutil
import subprocess

import biom
import numpy as np
import pytest
from skbio import DistanceMatrix

from roughmaw.io.files import Drafts
from roughmaw.io.tsv import read_tsv
from roughmaw.studies.files import FINDINGS_FILES
from roughmaw.studies.findings.analysis import Findings, analyse
from roughmaw.studies.findings.blanks import choose_blanks
from roughmaw.studies.findings.depth import choose_depth, sample_faults
from roughmaw.studies.findings.files import write_findings
from roughmaw.studies.settings import StudySettings
from simulated_studies import abundances, metadata_of, names_of, random_tree, sequenced, table_of

SAMPLES = ["007", "a-1", "s3", "s4", "s5", "s6", "s7", "s8", "Mock", "failed", "Blank_1"]
LABELS = [*"aaaabbbb", "", "b", "a"]
PHYLOSEQ = """
library(phyloseq)
read <- function(file) read.delim(file, row.names = 1, check.names = FALSE, na.strings = "")
study <- import_biom("study.biom", "tree.nwk")
tax_table(study) <- as.matrix(read("ranks.tsv"))
cat(rank_names(study), sample_names(study)[1:2], sample_variables(study), sum(otu_table(study)), "")
cat(ntaxa(tax_glom(study, "Genus")), ape::is.rooted(phy_tree(study)))
"""


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    counts = sequenced(rng, abundances(rng, 11, 12), [1000] * 8 + [1200, 20, 0])
    table, names = table_of(counts, SAMPLES), names_of(12)
    names.notes[0], names.species[3], names.taxa[11] = "chloroplast", "Genus1 alba", ("Bacteria",)
    tree = random_tree(table.ids)
    settings = StudySettings(exclude=["g__genus2"])
    return analyse(table, names, tree, metadata_of(LABELS), settings), table, names


def write(study, folder):
    with Drafts() as drafts:
        write_findings(*study, folder, drafts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}


def test_every_sample_has_a_row_that_says_what_became_of_it(study, tmp_path):
    write(study, tmp_path)
    samples, counts = read_tsv(tmp_path / "samples.tsv", dtype={"sample": str}), study[1].counts
    assert samples["sample"].tolist() == SAMPLES
    assert samples.note.fillna("").tolist()[7:] == ["", "no label", "too few reads", "blank"]
    assert samples.shannon.notna().tolist() == [True] * 9 + [False] * 2
    assert samples.left_out.tolist() == counts[[0, 6, 7, 8]].sum(axis=0).tolist()
    assert study[0].depth == samples.analysed[:9].min()
    assert {"Genus2", "ASV1"}.isdisjoint(read_tsv(tmp_path / "differential.tsv").taxon)
    assert DistanceMatrix.read(tmp_path / "distances/jaccard.tsv").ids == tuple(SAMPLES[:9])


def test_saved_findings_give_the_same_files(study, tmp_path):
    study[0].save(tmp_path / "saved")
    loaded = Findings.load(tmp_path / "saved")
    assert write((loaded, *study[1:]), tmp_path / "a") == write(study, tmp_path / "b")


def test_a_study_with_no_reads_has_the_same_files(tmp_path):
    table, names = table_of(np.zeros((0, 2))), names_of(0)
    findings = analyse(table, names, ";", metadata_of("ab"), StudySettings())
    assert set(write((findings, table, names), tmp_path)) == set(FINDINGS_FILES)
    assert read_tsv(tmp_path / "tests.tsv").empty


def test_biom_reads_the_counts_and_names(study, tmp_path):
    write(study, tmp_path)
    found = biom.load_table(tmp_path / "study.biom")
    assert (found.matrix_data.toarray() == study[1].counts.toarray()).all()
    assert found.metadata("ASV4", "observation")["taxonomy"][-2:] == ["g__Genus1", "s__Genus1 alba"]
    assert found.metadata("007")["diet"] == "a"


@pytest.mark.slow
def test_phyloseq_loads_the_study_with_named_ranks(study, tmp_path):
    def run(script):
        return subprocess.run(
            ["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True
        )

    if not shutil.which("Rscript") or run('find.package("phyloseq")').returncode:
        pytest.skip("phyloseq is not installed")
    write(study, tmp_path)
    (tmp_path / "tree.nwk").write_text(random_tree(study[1].ids))
    done = run(PHYLOSEQ)
    ranks = "Domain Phylum Class Order Family Genus Species"
    assert done.stdout == f"{ranks} 007 a-1 diet {study[1].counts.sum()} 4 TRUE", done.stderr


@pytest.mark.parametrize(
    ("names", "reads", "labels", "faults"),
    [
        ("a b c d", [9000, 9000, 600, 700], "xxyy", "...."),  # a shallow class stays
        ("a b c d", [9000, 9000, 20, 30], "xxyy", "..tt"),  # a failed one does not
        ("a b c d", [900_000, 900_000, 900_000, 6000], "xxxx", "...."),
        ("a b NTC2 Blanka", [900, 900, 900, 900], "xxxx", "..b."),
        ("a b water1 water2", [900, 900, 900, 100], ["x", "x", "", ""], "...b"),
        ("a b c d", [900] * 4, ["x", "x", "negative control", "negative control"], "...."),
        ("a b c d", [900, 900, 900, 200], ["x", "x", "x", "negative control"], "...b"),
    ],
)
def test_blanks_and_shallow_samples(names, reads, labels, faults):
    reads, metadata = np.array(reads), metadata_of(labels)
    is_blank, _ = choose_blanks(names.split(), reads, metadata, None)
    found = sample_faults(reads, is_blank, choose_depth(reads, is_blank, metadata, None)[0])
    assert "".join(fault[:1] or "." for fault in found) == faults
