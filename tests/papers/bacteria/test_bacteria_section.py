from collections import defaultdict

import pandas as pd
import pytest

from paper_fixtures import blocks_of, verdicts
from roughmaw.papers.bacteria.section import bacteria_section


def test_a_users_set_is_not_set_beside_the_papers_numbers(bacteria_tables, tmp_path):
    tables, strips, taxa = bacteria_tables
    figures = defaultdict(lambda: None, distances=tmp_path / "distances.svg")
    settings = {"sigma": 8, "k": 3, "q": 5, "folds": 2}
    section = bacteria_section("mine", strips, taxa, tables, settings, figures)
    assert "The 20 sequences fall into 2 taxa" in section.blocks[0]["text"]
    accuracy = next(block for block in section.blocks if block["kind"] == "table")
    assert accuracy["rows"][0] == ["PNN", "sMAW", "σ = 8", *["100.0 ± 0.0"] * 5]
    assert not any("In the paper" in b.get("caption", "") for b in blocks_of(section.blocks))
    assert "Proteobacteria" in figures["distances"].read_text()


def test_bacteria_verdicts_follow_the_numbers(bacteria_tables):
    found = verdicts({f"bacteria_{name}": t for name, t in bacteria_tables[0].items()}, "bacteria")
    assert found["PNN with sMAW is level with RDP"] == "reproduced"
    assert found["PNN with sMAW (σ = 8) is accurate at genus"] == "not reproduced"  # 100, not 91
    assert found["sMAW beats the Euclidean distance"] == "partly reproduced"  # they are level


@pytest.mark.parametrize(("at_8", "verdict"), [(91.3, "reproduced"), (88.3, "not reproduced")])
def test_a_gap_within_noise_is_no_failure(at_8, verdict):
    sweep = pd.DataFrame({"setting": [1.0, 8.0], "accuracy": [91.7, at_8]})
    sweep = sweep.assign(dataset="rdp3000", rank="genus", classifier="pnn", distance="smaw")
    assert verdicts({"bacteria_sweep": sweep}, "bacteria")["The best σ is 8"] == verdict
