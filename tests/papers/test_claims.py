import re

import pytest

from paper_fixtures import SEARCH, verdicts
from roughmaw.papers.bacteria.section import bacteria_section
from roughmaw.papers.cancer.section import cancer_section
from roughmaw.papers.claims import verdict
from roughmaw.papers.section import claims_section
from roughmaw.papers.verdicts import judge, verdict_tables
from roughmaw.report.page import write_page

PAPERS = ["bacteria", "cancer"]


class Paths(dict):
    def __missing__(self, name):
        return self["papers"].with_stem(name)


@pytest.fixture
def tables(cancer_tables, bacteria_tables):
    both = {"cancer": cancer_tables, "bacteria": bacteria_tables[0]}
    return {f"{paper}_{name}": t for paper, own in both.items() for name, t in own.items()}


@pytest.mark.parametrize("paper", PAPERS)
def test_no_other_data_set_stands_in(tables, paper):
    tables = {name: table.assign(dataset="khan") for name, table in tables.items()}
    assert {*verdicts(tables, paper).values(), *verdicts({}, paper).values()} == {"not tested"}
    opening = claims_section(judge([paper], tables, 8), tables, {}).blocks[0]
    assert opening["text"].endswith("paper: not tested")


@pytest.mark.parametrize(
    ("checks", "expected"),
    [
        ([], "not tested"),
        ([1, 1], "reproduced"),
        ([1, 0], "partly reproduced"),
        ([0.5, 0.5], "partly reproduced"),
        ([1, 0, 0], "not reproduced"),
    ],
)
def test_the_verdict_rule(checks, expected):
    assert verdict(checks) == expected


def test_our_own_checks_stand_apart_from_the_papers_claims(tables):
    found = verdict_tables(judge(PAPERS, tables, 8))
    ours = "own best σ|inside each training fold|random subsets"
    assert not found["claims"]["claim"].str.contains(ours).any()
    assert found["own_checks"]["check"].str.contains(ours).all()
    assert not found["own_checks"]["verdict"].str.contains("reproduced").any()


def test_the_page_opens_with_findings_that_link_to_the_papers_numbers(
    tables, cancer_tables, bacteria_tables, tmp_path
):
    paths = Paths(papers=tmp_path / "papers.svg")
    own, strips, taxa = bacteria_tables
    settings = {"sigma": 8, "k": 3, "q": 5, "folds": 2}
    sections = [
        claims_section(judge(PAPERS, tables, 8), tables, paths),
        bacteria_section("rdp3000", strips, taxa, own, settings, paths),
        cancer_section(cancer_tables, SEARCH | {"repeats": 2}, paths),
    ]
    assert [block["kind"] for block in sections[0].blocks[:3]] == ["finding", "finding", "fold"]
    write_page("Papers", sections, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    links = re.findall(r'href="#(\w+-paper-[\w-]+)"', page)
    assert len(links) == 9
    assert [name for name in re.findall(r' id="([^"]+)"', page) if name in links] == links
    assert "(b) Cancer paper" in paths["papers"].read_text()
