import pytest

from paper_fixtures import (
    verdicts,
)
from roughmaw.papers.claims import Claim
from roughmaw.papers.section import claims_section
from roughmaw.papers.verdicts import judge


@pytest.mark.parametrize("paper", ["bacteria", "cancer"])
def test_no_other_data_set_stands_in(cancer_tables, bacteria_tables, paper):
    tables = {f"cancer_{name}": t.assign(dataset="khan") for name, t in cancer_tables.items()}
    tables |= {
        f"bacteria_{name}": t.assign(dataset="gold") for name, t in bacteria_tables[0].items()
    }
    assert (
        set(verdicts(tables, paper).values()) == set(verdicts({}, paper).values()) == {"not tested"}
    )
    claims, _, judged_on = judge([paper], tables, 8)
    assert "None of this paper's" in claims_section(claims, judged_on).blocks[-1]["caption"]


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [
        ([], "not tested"),
        ([1, 1], "reproduced"),
        ([1, 0], "partly reproduced"),
        ([1, 0, 0], "not reproduced"),
    ],
)
def test_the_verdict_rule(checks, verdict):
    assert Claim("", "", "", "", checks).verdict == verdict
