from paper_fixtures import verdicts
from roughmaw.papers.bacteria.section import bacteria_section


def test_the_bacteria_section_and_verdicts(bacteria_tables, tmp_path):
    tables, strips, taxa = bacteria_tables
    figures = {
        name: tmp_path / f"{name}.svg" for name in ("accuracy", "sweep", "distances", "reduction")
    }
    settings = {"sigma": 8, "k": 3, "q": 5, "folds": 2}
    section = bacteria_section("mine", strips, taxa, tables, settings, figures)
    assert "The 20 sequences fall into 2 taxa" in section.blocks[0]["text"]
    assert section.blocks[1]["rows"][0] == ["PNN", "sMAW", "σ = 8", *["100.0 ± 0.0"] * 5]
    assert "Proteobacteria" in figures["distances"].read_text()
    found = verdicts({f"bacteria_{name}": table for name, table in tables.items()}, "bacteria")
    assert found["PNN with sMAW is level with RDP"] == "reproduced"
    assert found["PNN with sMAW (σ = 8) is accurate at genus"] == "not reproduced"  # 100, not 91
    assert found["sMAW beats the Euclidean distance"] == "not reproduced"
