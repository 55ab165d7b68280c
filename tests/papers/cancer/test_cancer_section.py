import pandas as pd

from paper_fixtures import (
    SEARCH,
    verdicts,
)
from roughmaw.papers.cancer.claims import published_cells
from roughmaw.papers.cancer.observations import observations
from roughmaw.papers.cancer.section import cancer_section


def test_the_cancer_section_sets_published_beside_measured(cancer_tables, tmp_path):
    figures = {
        name: tmp_path / f"{name}.svg" for name in ("agreement", "scatter", "search", "selectors")
    }
    section = cancer_section(cancer_tables, SEARCH | {"repeats": 2}, figures)
    tables = {block["name"]: block["rows"] for block in section.blocks if block["kind"] == "table"}
    assert tables["cancer_table1"] == [["srbct", "6 (2309)", "24 (63)", "2 (4)"]]
    assert "100.00 (78.89)" in tables["cancer_table3_published"][0]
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
    assert found["GSFR beats the other selectors, with no leak"] == "reproduced"
    assert (
        found["GSFR picks informative features: it beats a random subset of its size"]
        == "partly reproduced"
    )
    found = verdicts(tables | {"cancer_accuracy": same.assign(accuracy=50.0)}, "cancer")
    assert found["FRNN beats the other classifiers"] == "not reproduced"
    assert found["GSFR keeps this many features"] == "reproduced"


def test_observations_are_made_only_where_the_numbers_show_them():
    paper = published_cells().assign(protocol="published")
    shapes = pd.DataFrame({"dataset": ["srbct"], "features": [2308]})
    generations = pd.DataFrame({"dataset": ["srbct"], "generation": 0, "converged": False})
    plain = " ".join(observations(paper, shapes, generations))
    swapped = paper.replace({"selector": {"none": "gsfr", "gsfr": "none"}})
    text = " ".join(observations(swapped, shapes, generations.assign(converged=True)))
    for phrase in ("published as “with GSFR”", "saturated"):
        assert phrase in text
        assert phrase not in plain
    assert (
        "For srbct, eeg and gisette, the published number of GSFR features (47 / 155 / 65)" in plain
    )
