import re
import tomllib

import pytest
import yaml

from roughmaw import InputError
from roughmaw.io.settings import merge_settings, read_settings
from roughmaw.locations import PROJECT


@pytest.fixture
def load(tmp_path):
    def load(text, overrides=None):
        (tmp_path / "config.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        layers = map(read_settings, [PROJECT / "config.yaml", tmp_path / "config.yaml"])
        schema = PROJECT / "workflow/schemas/config.schema.yaml"
        return merge_settings(schema, *layers, overrides or {})

    return load


def test_defaults_are_what_plain_yaml_reads(load):
    assert load("") == yaml.safe_load((PROJECT / "config.yaml").read_text())


def test_values_are_read_as_people_type_them(load):
    text = (
        "\ufeffrequire_all_data: Yes\r\npapers:\r\npanels:\r\n"
        "bacteria: {sigma: 1e-3, datasets: gold, k: 7}\r\n"
        "reads: {samples: {001: a.fq, no: [1, b.fq], null: c.fq, gut 1: {counts: t.tsv}}}"
    )
    settings = load(text, {"bacteria": {"k": "3"}, "cancer": {"gsfr": {"mutation": "0.1"}}})
    assert settings["require_all_data"] is True
    assert (settings["papers"], settings["panels"]) == ([], {})
    bacteria = settings["bacteria"]
    assert [bacteria[key] for key in ("sigma", "datasets", "k", "q")] == [0.001, ["gold"], 3, 5]
    assert settings["cancer"]["gsfr"]["mutation"] == 0.1
    assert settings["reads"]["samples"] == {
        "001": "a.fq",
        "no": ["1", "b.fq"],
        "null": "c.fq",
        "gut 1": {"counts": "t.tsv"},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bacteria: {sigam: 4}", "no setting bacteria.sigam; did you mean sigma?"),
        ("colour: red", "no setting colour; choose from papers"),
        ("bacteria: {sigma: -1}", "bacteria.sigma: write a number (above 0), not -1"),
        ("bacteria: {sigma: nan}", "bacteria.sigma: write a number (above 0), not 'nan'"),
        ("bacteria: {sigma: }", "bacteria.sigma: write a number (above 0); it is empty"),
        ("bacteria: {k: 2.5}", "k: write a whole number (at least 1 and at most 100), not"),
        ("cancer: {datasets: [lung]}", "cancer.datasets: write one of breast, dlbcl"),
        ("panels: core", "panels: write {NAME: {table: …, labels: …}}, not 'core'"),
        ("panels: {core: t.csv}", "panels.core: write {table: …, labels: …}, not 't.csv'"),
        ("panels: {table: t, labels: c}", "panels: name each entry, as {NAME: {table: …, lab"),
        ("panels: {core: {table: t.csv}}", "panels.core: add `labels: …`"),
        ("panels: {a: {table: [t, u], labels: c}}", "table: write one name or path, not a list"),
        ("studies: {gut: fastq}", "studies.gut: write {reads: …}, not 'fastq'"),
        ("reads: {samples: [a.fq]}", "reads.samples: write {NAME: …}, not a list"),
        ("reads: {reference: ''}", "reads.reference: write one name or path; it is empty"),
        ("require_all_data: maybe", "write true or false, not 'maybe'"),
        ("papers: [cancer, cancer]", "papers: list 'cancer' only once"),
        ("bacteria: {ks: []}", "bacteria.ks: list at least 1"),
        ("cancer: {own: {../x: {table: a, labels: b}}}", "cancer.own: '../x'"),
        ("seed: 1\nseed: 2", "line 2: 'seed' is given twice"),
        ("reads:\n\tsamples: {}", "indent with spaces"),
        ("seed: 1\nmirror:\u00a0data\npapers: []", "line 2 needs `:` and a plain space"),
        ("reads:\n  exclude: Chloroplast, Mitochondria", "as [Chloroplast, Mitochondria]"),
        ("reads: {exclude: [“Chloroplast”]}", "line 1: “Chloroplast” has a word processor's"),
        ("reads: {samples: {a/b: a.fq}}", "reads.samples: 'a/b' will be part of a file's name"),
        ("- seed", "setting: value"),
        (b"mirror: caf\xe9", "save it as UTF-8"),
    ],
)
def test_a_bad_setting_gives_one_line(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        load(text)
    assert "\n" not in str(raised.value)


def test_the_conda_environment_follows_pyproject():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    # Snakemake lends itself to the scripts, and conda's matplotlib would bring Qt.
    wanted = {d for d in project["dependencies"] if not d.startswith("snakemake")}
    environment = yaml.safe_load((PROJECT / "envs/roughmaw.yaml").read_text())
    *from_conda, from_pypi = environment["dependencies"]
    listed = from_conda + from_pypi["pip"]
    names = {entry.replace(" ", "").replace("matplotlib-base", "matplotlib") for entry in listed}
    assert names == wanted | {"pip", f"python{project['requires-python']}"}
