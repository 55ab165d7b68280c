import html

import numpy as np
import pytest

from roughmaw.studies.findings.panel import TaxaPanel
from roughmaw.studies.report import headline
from roughmaw.studies.report.page import write_study_report
from simulated_studies import PER_GENUS, abundances, names_of, sequenced, study_of

ODD = "<b>$x$ & co"


def planted(change):
    rng = np.random.default_rng(0)
    amounts = abundances(rng, len(change), 24)
    amounts[:PER_GENUS] = rng.lognormal(1, 0.2, (PER_GENUS, len(change))) * 30.0 ** np.array(change)
    return sequenced(rng, amounts)


def page_of(study, folder):
    write_study_report(*study, folder / "report.html")
    assert [path.name for path in folder.iterdir()] == ["report.html"]
    return (folder / "report.html").read_text(encoding="utf-8")


def test_a_difference_comes_first_and_faults_are_pointed_out(tmp_path):
    counts = planted([0] * 6 + [1] * 6 + [0, 0])
    counts[:, -2:] //= 50
    names = names_of(24)._replace(remarks=["The reference fits poorly."])
    names.taxa[5], names.notes[9] = names.taxa[5][:5], "mitochondria"
    samples = [*"abcdefghijkl", "poor", "blank"]
    labels = ["control"] * 6 + [ODD] * 7 + [""]
    findings, *rest = study_of(counts, labels, names=names, samples=samples)
    taxon = {"taxon": "Genus0", "marks": ODD, "direction": "high", "chosen_percent": 100.0}
    comparison = findings.comparison._replace(panel=TaxaPanel("genus", [taxon], 0.9, 0.8, 1.0, 5))
    study = findings._replace(comparison=comparison), *rest
    sentences, page = headline(*study), page_of(study, tmp_path)
    assert sentences[0].startswith(f"Communities differ by diet, between control (6) and {ODD} (6)")
    assert f"Higher in {ODD}: Genus0" in sentences[2]
    assert ODD not in page
    for words in (
        *sentences,
        "unclassified Family0",
        "The reference fits poorly.",
        "The blank blank has",
        "Too few reads",
        "reads of mitochondria were left out",
        "AUC 0.90",
        "Reads were simulated. Names were made up.",
        "without 1 blank and 1 shallow sample",
    ):
        assert words in html.unescape(page)


@pytest.mark.parametrize(
    ("counts", "options", "words"),
    [
        (np.zeros((0, 2)), {"labels": "ab"}, "diet was not compared"),
        ([[50], [1]], {}, "1 of the 2 ASVs have only one read"),
        (planted([0] * 5), {"labels": "aabbc"}, "Alone in a class, and so not compared: s5"),
        (planted([0, 0, 1]), {}, "No metadata was given"),
        (planted([0, 0, 0, 1, 1, 1]), {"labels": "aaabbb"}, "too few independent samples to show"),
        (planted([0] * 5 + [1] * 10), {"labels": "aaaaabbbbbccccc"}, "Lower in a: Genus0"),
        (
            planted(np.arange(50) % 10 / 10),
            {"labels": np.arange(50) % 10, "is_numeric": True, "subjects": np.arange(50) // 10},
            "Rising with diet: Genus0",
        ),
    ],
    ids=["no reads", "one sample", "lone", "no metadata", "triplicates", "three classes", "trend"],
)
def test_each_kind_of_study_says_what_it_can(tmp_path, counts, options, words):
    assert words in page_of(study_of(counts, **options), tmp_path)


def test_long_reads_are_shown_by_species(tmp_path):
    species = ["Genus0 alba", "Genus0 nigra|Genus0 rubra", "", "Genus0 rubra|Genus0 nigra"]
    names = names_of(4)._replace(species=species)
    page = page_of(study_of([[600], [200], [100], [100]], names=names, kind="organism"), tmp_path)
    assert "Genus0 alba (60%), Genus0 nigra/rubra (30%) and unclassified Genus0" in page
    assert "60% of the reads have one species, and 30% a group" in page
