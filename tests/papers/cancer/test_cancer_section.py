import pandas as pd

from paper_fixtures import (
    SEARCH,
    verdicts,
)
from roughmaw.papers.cancer.cells import published_cells
from roughmaw.papers.cancer.observations import observations
from roughmaw.papers.cancer.section import cancer_section


def test_the_cancer_section_sets_published_beside_measured(cancer_tables, tmp_path):
    figures = {
        name: tmp_path / f"{name}.svg" for name in ("agreement", "scatter", "search", "selectors")
    }
    section = cancer_section(cancer_tables, SEARCH | {"repeats": 2}, figures)
    tables = {block["name"]: block["rows"] for block in section.blocks if block["kind"] == "table"}
    assert tables["cancer_table1"] == [
        ["srbct", "paper", "2309", "63", "4"],
        ["srbct", "measured", "6", "24", "2"],
    ]
    svm_before = [row[-4] for row in tables["cancer_table3"]]
    assert svm_before == ["78.89", "100.00"]
    assert tables["cancer_table2"][0][2:4] == ["2309", "254 (11%)"]
    assert "seeded sample of at most 20" in section.blocks[0]["text"]
    assert all("<svg" in path.read_text() for path in figures.values())


def test_cancer_verdicts_follow_the_numbers():
    paper = published_cells()
    same = pd.concat(paper.assign(protocol=protocol) for protocol in ("published", "nested"))
    control = paper[["dataset"]].drop_duplicates().assign(percent_beaten=[100] * 3 + [50] * 3)
    tables = {
        "cancer_accuracy": same,
        "cancer_control": control,
        "cancer_times": paper.dropna(subset="seconds"),
    }
    found = verdicts(tables, "cancer")
    assert found["FRNN beats the other classifiers"] == "reproduced"
    assert (
        found["GSFR beats the other selectors, selecting inside each training fold"] == "reproduced"
    )
    assert found["GSFR beats random subsets of its size"] == "partly reproduced"
    worse = same.assign(accuracy=same["accuracy"] - 20 * same["classifier"].eq("frnn"))
    found = verdicts(tables | {"cancer_accuracy": worse}, "cancer")
    assert found["FRNN beats the other classifiers"] == "not reproduced"
    assert found["GSFR keeps this many features"] == "reproduced"


def test_observations_are_made_only_where_the_numbers_show_them():
    paper = published_cells().assign(protocol="published")
    shapes = pd.DataFrame({"dataset": ["srbct"], "features": [2308]})
    generations = pd.DataFrame({"dataset": ["srbct"], "generation": 0, "converged": False})
    plain = " ".join(observations(paper, shapes, generations))
    swapped = paper.replace({"selector": {"none": "gsfr", "gsfr": "none"}})
    text = " ".join(observations(swapped, shapes, generations.assign(converged=True)))
    for phrase in ("accuracy “with GSFR”", "nothing to climb"):
        assert phrase in text
        assert phrase not in plain
    assert "For srbct, eeg and gisette, the paper's number of GSFR features" in plain
