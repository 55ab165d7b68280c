"""Each setting overrules its inference, and an inferred value given back changes nothing."""

import gzip

import numpy as np
import pandas as pd
import pytest

from long_read_fixtures import FORWARD, REVERSE, Run, random_bases, write_long_reads
from roughmaw import InputError, open_index, run_study
from roughmaw.benchmarks.simulated_runs import V3_V4, V4, Design, draw_members, write_sample
from roughmaw.io.references.writer import write_reference
from roughmaw.studies.settings import StudySettings
from roughmaw.words.strands import reverse_complement
from simulated_studies import abundances, sequenced, study_of
from study_fixtures import decisions_in, results_in, write_study

UNUSUAL = ("AYTGGGYDTAAAGNG", "CCGTCAATTCMTTTGAGTTT")


@pytest.fixture(scope="module")
def index(tmp_path_factory, gold):
    folder = tmp_path_factory.mktemp("reference")
    write_reference(gold, range(6), folder / "reference.fasta")
    open_index(folder / "reference.fasta").save(folder / "index")
    return folder / "index"


@pytest.fixture
def study(tmp_path, monkeypatch, index):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run1").mkdir()

    def run(output="out", reads="run1", **settings):
        return run_study(reads, output, reference=index, species="none", threads=1, **settings)

    return run


def simulate(folder, design):
    rng = np.random.default_rng(0)
    members = draw_members(5, design.primers, rng)
    for number in range(3):
        write_sample(folder / f"run1/s{number}", members, np.full(5, 0.2), 800, design, rng)
    return [member.decode() for member in members]


@pytest.mark.parametrize(
    ("design", "files", "lengths"),
    [
        (Design(V4, keeps_primers=False), "*", 0),
        (Design(V3_V4, 150, longest_spacer=4, mixed_strands=True), "*", 2),
        (Design(V4, 150, longest_spacer=4), "*R1*", 1),
        (Design(UNUSUAL, longest_spacer=5), "*", 0),
    ],
    ids=["trimmed", "mates apart", "single", "unusual primers"],
)
def test_the_inferred_settings_of_reads_change_nothing(design, files, lengths, study, tmp_path):
    simulate(tmp_path, design)
    reads = sorted((tmp_path / "run1").glob(files))
    study("inferred", reads)
    settings = decisions_in(tmp_path / "inferred", "inferred")
    assert (settings["primers"] == "none") != design.keeps_primers
    assert sum(map(str.isdecimal, settings["length"].split(","))) == lengths
    study("given", reads, **settings)
    assert decisions_in(tmp_path / "given", "given") == settings
    assert results_in(tmp_path / "given") == results_in(tmp_path / "inferred")


@pytest.mark.slow
def test_the_inferred_settings_of_noisy_reads_change_nothing(study, tmp_path, gold):
    genes = [FORWARD + gene[30:1330] + REVERSE for gene in gold.sequences[:2000:1000]]
    write_long_reads(
        tmp_path / "run1/a.fastq", genes, [40, 30], Run(0.04), np.random.default_rng(0)
    )
    study("inferred")
    settings = decisions_in(tmp_path / "inferred", "inferred")
    assert settings["denoiser"] == "pools"
    study("given", **settings)
    assert results_in(tmp_path / "given") == results_in(tmp_path / "inferred")
    assert max(map(len, study("cut", length=600).features.sequences)) < 650


def test_the_command_takes_back_all_that_it_inferred(study, tmp_path, index, roughmaw):
    write_study(tmp_path)
    sheet = pd.read_csv("metadata.csv").assign(kind=["gut"] * 7 + ["blank"], mouse=list("abcdabcd"))
    sheet.assign(diet=["fat", "control", "chow", "chow"] * 2).to_csv("metadata.csv", index=False)
    (tmp_path / "run1/NTC_R1.fastq").touch()
    (tmp_path / "run1/NTC_R2.fastq").touch()
    command = ["study", "run1", "--metadata", "metadata.csv", "--reference", index]
    assert roughmaw(*command, "-o", "inferred").exit_code == 0
    rows = pd.read_csv("inferred/decisions.tsv", sep="\t")
    assert set(rows.source) == {"inferred"}
    assert rows.reason.str.endswith(".").all()
    assert decisions_in(tmp_path / "inferred", "inferred") | {"depth": None} == {
        "primers": "GTGYCAGCMGCCGCGGTAA,GGACTACNVGGGTWTCTAAT",
        "length": "none",
        "denoiser": "asvs",
        "compare": "diet",
        "groups": "mouse",
        "blanks": ["kind=blank", "sample=NTC"],
        "depth": None,
        "baseline": "control",
    }
    options = [word for row in rows.itertuples() for word in (f"--{row.setting}", row.value)]
    assert roughmaw(*command, *options, "-o", "given").exit_code == 0
    assert set(pd.read_csv("given/decisions.tsv", sep="\t").source) == {"given"}
    assert results_in(tmp_path / "given") == results_in(tmp_path / "inferred")
    assert "It is named like a control." in (tmp_path / "inferred/report.html").read_text()


@pytest.mark.parametrize(
    "primers", ["515f, 806r", ["5'-GTGCCAGCMGCCGCGGTAA-3'", "ggactachvggguwtctaat"]]
)
def test_given_primers_are_cut_however_they_are_typed(primers, study, tmp_path):
    members = simulate(tmp_path, Design(V4))
    assert sorted(study(primers=primers).features.sequences) == sorted(members)


def test_primers_can_be_left_on(study, tmp_path):
    members = simulate(tmp_path, Design(V4))
    inserts = {sequence[19:-20] for sequence in study(primers="none").features.sequences}
    assert inserts == set(members)


def test_given_primers_turn_the_reads_of_another_gene(study, tmp_path):
    rng, primers = np.random.default_rng(0), (b"CTTGGTCATTTAGAGGAAGTAA", b"GCTGCGTTCTTCATCGATGC")
    inserts = [random_bases(200, rng) for _ in range(4)]
    reads = [primers[0] + insert + reverse_complement(primers[1]) for insert in inserts]
    both = [*reads, *map(reverse_complement, reads)]
    (tmp_path / "run1/a.fa.gz").write_bytes(
        gzip.compress(b"".join(b">r%d;size=9\n%s\n" % pair for pair in enumerate(both)))
    )
    features = study(primers=b",".join(primers).decode()).features
    assert sorted(features.sequences) == sorted(insert.decode() for insert in inserts)
    assert features.counts.sum() == 72


def test_primers_that_the_reads_lack(study, tmp_path):
    simulate(tmp_path, Design(V4))
    with pytest.raises(InputError, match="forward primer that was given, but 515F; give GTGY"):
        study(primers="341F,806R")
    members = simulate(tmp_path, Design(V4, keeps_primers=False))
    found = study(primers="515F,806R")
    assert sorted(found.features.sequences) == sorted(members)
    assert "cut off before" in found.findings.decisions[0].reason
    assert "No primer was cut" in found.features.methods


@pytest.mark.parametrize(
    ("design", "files"), [(Design(V4), "*"), (Design(V4, 150), "*R1*"), (Design(V3_V4, 150), "*")]
)
def test_a_length_is_that_of_every_feature(design, files, study, tmp_path):
    members = simulate(tmp_path, design)
    found = study(reads=sorted((tmp_path / "run1").glob(files)), length=110)
    assert set(found.features.sequences) == {member[:110] for member in members}


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    return sequenced(rng, abundances(rng, 8), [4000, 3000, 2000, 900, 4000, 3000, 2000, 1000])


def test_samples_under_a_given_depth_are_named_and_not_compared(counts):
    findings, *_ = study_of(counts, "aaaabbbb", given={"depth": "1500"})
    assert (findings.depth, findings.comparison.samples) == (1500, [0, 1, 2, 4, 5, 6])
    assert findings.sample_notes()[3::4] == ["too few reads"] * 2


def test_a_baseline_turns_the_changes_round(counts):
    from_a, from_b = (
        study_of(counts, "aaaabbbb", given={"baseline": name})[0].comparison for name in "aB"
    )
    assert from_b.classes == ["b", "a"]
    changes = [{r.taxon: r.log2_fold_change for r in c.differences} for c in (from_a, from_b)]
    assert changes[0] == pytest.approx({taxon: -change for taxon, change in changes[1].items()})


@pytest.mark.parametrize(
    ("blanks", "expected"),
    [((), [0]), ("none", []), (["Diet=C", "sample=s2"], [1, 6, 7])],
)
def test_given_blanks_are_the_only_ones(blanks, expected, counts):
    samples = ["blank", *(f"s{number}" for number in range(2, 9))]
    findings, *_ = study_of(counts, "aaabbbcc", given={"blanks": blanks}, samples=samples)
    assert [place for place, fault in enumerate(findings.faults) if fault] == expected


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"depth": 9000}, "the deepest has 4,000"),
        ({"baseline": "z"}, "'diet' has 'a', 'b' and 'c'"),
        ({"baseline": "c"}, "fewer than two samples"),
        ({"blanks": "kind=blank"}, "no column 'kind'"),
        ({"blanks": "diet=blank"}, "no sample has diet=blank"),
        ({"blanks": "sample=ntc"}, "no sample has sample=ntc"),
    ],
)
def test_a_setting_that_does_not_fit_the_study_is_refused(settings, cause, counts):
    with pytest.raises(InputError, match=cause):
        study_of(counts, "aaaabbbc", given=settings)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"length": "150 bp"}, "should be N, or N,M"),
        ({"length": 0}, "at least 50"),
        ({"depth": "5,000"}, "whole number"),
        ({"depth": 0}, "whole number"),
        ({"blanks": "blank"}, "COLUMN=VALUE"),
        ({"counts": "table.tsv", "length": 150}, "is for reads"),
    ],
)
def test_a_mistyped_setting_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        StudySettings.of(**settings)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"primers": "GTGYCAGCMGCCGCGGTAA"}, "FORWARD,REVERSE"),
        ({"primers": "806R,515F"}, "forward primer '806R' should be"),
        ({"primers": "GTGYC,none"}, "10 or more IUPAC letters"),
        ({"denoiser": "dada2"}, "asvs or pools"),
    ],
)
def test_a_mistyped_setting_of_reads_is_refused(settings, cause, study, tmp_path):
    (tmp_path / "run1/a.fasta").write_text(">r\nACGT\n")
    with pytest.raises(InputError, match=cause):
        study(**settings)
