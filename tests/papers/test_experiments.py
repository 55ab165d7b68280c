"""The protocols, claims and report sections, on small tables."""

import io
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from roughmaw import InputError, smaw_distances
from roughmaw.io import builtin_tables
from roughmaw.io.table import Table
from roughmaw.papers.bacteria import protocol as bacteria
from roughmaw.papers.bacteria.rdp import cross_validate_rdp
from roughmaw.papers.bacteria.reduction_cost import reduction_curve
from roughmaw.papers.bacteria.section import bacteria_section
from roughmaw.papers.bacteria.taxa import Taxa, write_labelled_set
from roughmaw.papers.bacteria.times import time_classifiers
from roughmaw.papers.cancer.claims import published_cells
from roughmaw.papers.cancer.gsfr_search import describe_searches
from roughmaw.papers.cancer.methods import GRID
from roughmaw.papers.cancer.observations import observations
from roughmaw.papers.cancer.protocol import Comparison
from roughmaw.papers.cancer.section import cancer_section
from roughmaw.papers.cancer.tables import accuracy_table, fold_times, time_table
from roughmaw.papers.claims import Claim
from roughmaw.papers.section import claims_section
from roughmaw.papers.verdicts import judge
from roughmaw.validation.folds import shuffled_folds, stratified_folds

SEARCH = {"folds": 2, "seed": 1, "max_scored_rows": 20, "gsfr": {"generations": 2}}


def verdicts(tables, paper):
    claims = pd.concat(judge([paper], tables, 8)[:2])
    return dict(zip(claims["claim"], claims["verdict"], strict=True))


@pytest.fixture(scope="module")
def toy():
    random = np.random.default_rng(0)
    labels = np.tile(["NA", "b"], 15)
    values = random.normal(size=(30, 6)) + 8 * (labels == "b")[:, None] * (np.arange(6) < 4)
    values[3, 5] = np.nan
    return Table(values[:24], labels[:24], None, values[24:], labels[24:])


@pytest.fixture(scope="module")
def cancer_tables(toy):
    """Under the name of one of the paper's sets, so that published figures are joined."""
    runs = [Comparison(**SEARCH).run(toy, repeat).assign(dataset="srbct") for repeat in (0, 1)]
    return describe_searches([("srbct", toy)], **SEARCH) | {
        "accuracy": accuracy_table(pd.concat(runs)),
        "times": time_table(fold_times(runs[0])),
    }


def test_the_grid_is_complete_and_learns_an_easy_table(cancer_tables):
    table = cancer_tables["accuracy"]
    cells = [(s, c) for s, classifiers in GRID.items() for c in classifiers]
    expected = [(p, *cell) for p in ("published", "nested", "test") for cell in cells]
    assert list(table[["protocol", "selector", "classifier"]].itertuples(index=False)) == expected
    assert table.query("selector != 'random'")["accuracy"].min() > 75
    sizes = table.groupby("selector")["features"].max()
    assert (sizes["none"], sizes["random"]) == (6, sizes["gsfr"])


def test_folds_run_apart_give_the_same_predictions(toy):
    comparison = Comparison(**SEARCH, grid={"gsfr": ["nn"], "random": ["frnn"]})
    apart = pd.concat([comparison.run(toy, 1, fold) for fold in (0, 1, 2)])  # there is no third
    tables = [accuracy_table(rows.assign(dataset="a")) for rows in (apart, comparison.run(toy, 1))]
    pd.testing.assert_frame_equal(*tables)


def test_test_rows_cannot_reach_training(toy):
    """Wild values in one row change no other prediction of its own fold."""
    comparison = Comparison(**SEARCH, grid={name: GRID[name][:1] for name in GRID})
    noisy = Table(np.random.default_rng(1).normal(size=(24, 6)), toy.labels)
    first = np.flatnonzero(stratified_folds(noisy.labels, 2, 1) == 0)[0]
    wild = noisy._replace(values=np.where(np.arange(24)[:, None] == first, 1e4, noisy.values))
    before, after = (
        comparison.run(table).query("protocol == 'nested' and fold == 0") for table in (noisy, wild)
    )
    others = before.groupby("selector").cumcount() > 0
    columns = ["features", "predicted"]
    pd.testing.assert_frame_equal(before.loc[others, columns], after.loc[others, columns])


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


@pytest.fixture(scope="module")
def bacteria_tables(gold, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bacteria")
    rows = [
        i
        for g in ("Vibrio", "Streptomyces")
        for i in [i for i, t in enumerate(gold.lineages) if t[-1] == g][:10]
    ]
    ids, sequences = [gold.ids[i] for i in rows], [gold.sequences[i][300:400] for i in rows]
    lineages = [gold.lineages[i] for i in rows]
    unnamed = ([*ids, "x"], [*sequences, b"ACGT"], [*lineages, ("Bacteria",)])
    write_labelled_set(*unnamed, gold.ranks, folder / "fasta", folder / "taxa")
    taxa, strips, fold_of = (
        Taxa.load(folder / "taxa"),
        [smaw_distances(sequences)],
        shuffled_folds(20, 2, 1),
    )

    def both(table, **labels):
        return bacteria.labelled({"smaw": table, "euclidean": table}, "rdp3000", **labels)

    validated = [
        both(
            bacteria.cross_validate(
                strips, taxa, fold_of, lambda r, m=model: m(taxa.classes, r, [3])
            ),
            classifier=name,
        )
        for name, model in [("pnn", bacteria.pnn), ("knn", bacteria.knn)]
    ]
    rdp = bacteria.labelled(
        {"none": cross_validate_rdp(sequences, taxa, fold_of)}, "rdp3000", classifier="rdp"
    )
    times = time_classifiers(sequences, taxa, fold_of, sigma=8, k=3, q=5, ambiguous="break")
    tables = {
        "accuracy": pd.concat([*validated, rdp]),
        "own_sigma": both(
            bacteria.cross_validate_own_sigma(lambda: strips, taxa, fold_of, [1, 2]),
            classifier="pnn",
        ),
        "sweep": both(bacteria.sweep(strips, taxa, [4, 8], [1, 5])),
        "reduction": reduction_curve(strips, taxa.classes[-1], fold_of, [1], 1),
        "times": times.assign(dataset="rdp3000"),
    }
    return tables, strips, taxa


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


def test_too_small_a_labelled_set_is_refused(gold, tmp_path):
    with pytest.raises(InputError, match="needs 20 sequences"):
        write_labelled_set(
            *(part[:5] for part in gold[:3]), gold.ranks, tmp_path / "a", tmp_path / "b"
        )


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Load a built-in table from small files of its format."""

    def load(name, files):
        for file, content in files.items():
            (tmp_path / file).write_bytes(content)
        monkeypatch.setattr(builtin_tables, "obtain", lambda *_: {f: tmp_path / f for f in files})
        builtin_tables.load_table(name).save(tmp_path / "table.npz")
        return Table.load(tmp_path / "table.npz")

    return load


def test_gisettes_format(load):
    files = {
        "gisette_train.data": b"550 0 999 \n0 12 0 \n",
        "gisette_train.labels": b"1\n-1\n",
        "gisette_valid.data": b"7 8 9 \n",
        "gisette_valid.labels": b"-1\n",
    }
    table = load("gisette", files)
    assert table.values.tolist() == [[550, 0, 999], [0, 12, 0], [7, 8, 9]]
    assert table.labels.tolist() == ["1", "-1", "-1"]


def test_the_microarrays_format(load):
    table = load("srbct", {"train.csv": b"A,B\r\n1,2\r\n3,4\r\n", "test.csv": b"B,B\n5,6\n7,8\n"})
    assert (table.values.tolist(), table.labels.tolist()) == ([[1, 3], [2, 4]], ["A", "B"])
    assert (table.test_values.tolist(), table.test_labels.tolist()) == (
        [[5, 7], [6, 8]],
        ["B", "B"],
    )


def test_the_eeg_spectrum_peaks_at_the_signals_frequency(load):
    archive = io.BytesIO()
    with ZipFile(archive, "w") as segments:
        for name, band in [("B_O/O001.TXT", 40), ("A_Z/Z001.txt", 10)]:
            wave = 100 * np.sin(2 * np.pi * band * np.arange(1024) / 256)
            segments.writestr(name, "\r\n".join(map(str, wave)))
    table = load("eeg_spectrum", {"eeg.zip": archive.getvalue()})
    assert table.values.shape == (2, 129)
    assert (table.values.argmax(axis=1).tolist(), table.labels.tolist()) == ([10, 40], ["Z", "O"])
