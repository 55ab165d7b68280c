"""`roughmaw study`, from a folder of reads to its files."""

import gzip
import shutil
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

from roughmaw import InputError, open_index, run_study
from roughmaw.io.references.writer import write_reference
from roughmaw.studies import run as runs
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.files import RESULTS
from roughmaw.studies.samples import MOST_SAMPLES
from roughmaw.words.strands import reverse_complement
from study_fixtures import write_study

OPTIONS = {"metadata": "metadata.csv", "compare": "diet", "reference": "index"}


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0, keep_default_na=False)


def contents(folder):
    return {name: (folder / name).read_bytes() for name in RESULTS}


@pytest.fixture(scope="module")
def done(tmp_path_factory, gold):
    folder = tmp_path_factory.mktemp("study")
    members = write_study(folder)
    (folder / "run1/blank_S9_L001_R1_001.fastq").touch()
    (folder / "run1/blank_S9_L001_R2_001.fastq").touch()
    rows = [next(n for n, gene in enumerate(gold.sequences) if m in gene) for m in members[:-1]]
    write_reference(gold, rows, folder / "reference.fasta")
    open_index(folder / "reference.fasta").save(folder / "index")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        study = run_study("run1", "out", threads=1, **OPTIONS)
    return folder, study, members, [gold.lineages[row] for row in rows]


@pytest.fixture
def again(done, tmp_path, monkeypatch):
    """A copy of the finished study, as the working folder."""
    shutil.copytree(done[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_members_are_found_named_and_counted(done):
    folder, study, members, lineages = done
    assert sorted(study.features.sequences) == sorted(member.decode() for member in members)
    rows = [study.features.sequences.index(member.decode()) for member in members[:-1]]
    assert [study.names.taxa[row][:2] for row in rows] == [lineage[:2] for lineage in lineages]
    counts, samples = read(folder / "out/features.tsv"), read(folder / "out/samples.tsv")
    assert samples.reads.to_dict() == {"blank": 0} | {f"gut{n}": 120 for n in range(1, 9)}
    assert counts.sum().equals(samples.non_chimeric.rename_axis(None))
    assert counts.sum().equals(read(folder / "out/counts/genus.tsv").sum())
    assert counts.sum(axis=1).equals(read(folder / "out/taxonomy.tsv").Count)


def test_the_report_tells_of_the_difference_and_of_the_missing_species(done):
    tests = read(done[0] / "out/tests.tsv")
    assert tests[tests.test == "PERMANOVA"].p["bray_curtis"] < 0.05
    assert "No species were named" in (done[0] / "out/report.html").read_text()


def test_an_added_sample_is_the_only_one_read(again, monkeypatch):
    names, prepare = [], runs.prepare_amplicons
    monkeypatch.setattr(
        runs, "prepare_amplicons", lambda s, p: names.append(s.name) or prepare(s, p)
    )
    for mate in "12":
        shutil.copy(f"run1/gut1_S1_L001_R{mate}.fastq.gz", f"run1/late_R{mate}.fastq.gz")
    run_study("run1", "out", **OPTIONS)
    assert names == ["late"]
    counts = read("out/features.tsv")
    assert counts.late.equals(counts.gut1)


@pytest.mark.slow
def test_threads_and_the_order_of_files_change_nothing(again, roughmaw):
    files = sorted((again / "run1").iterdir(), reverse=True)
    options = [word for key, value in OPTIONS.items() for word in (f"--{key}", value)]
    result = roughmaw("study", *files, *options, "--threads", 3, "-o", "other")
    assert "Communities differ by diet" in result.stdout
    assert contents(again / "other") == contents(again / "out")


@pytest.mark.slow
def test_a_sample_sheet_names_the_samples_and_is_their_metadata(again):
    rows = ["sampleID\tforwardReads\treverseReads\tarm"]
    for n in range(1, 9):
        mates = [f"run1/gut{n}_S{n}_L001_R{mate}.fastq.gz" for mate in "12"]
        rows.append("\t".join([f"00{n}", *mates, "ab"[n % 2]]))
    (again / "sheet.tsv").write_text("\n".join(rows))
    study = run_study("sheet.tsv", "sheet", compare="arm", reference="index")
    assert study.features.samples == [f"00{n}" for n in range(1, 9)]
    assert study.findings.comparison.classes == ["a", "b"]


def test_given_asvs_get_the_same_findings(again):
    run_study("out/features.fasta", "given", counts="out/features.tsv", **OPTIONS)
    for name in ("features.tsv", "taxonomy.tsv", "tests.tsv", "differential.tsv"):
        assert (again / "given" / name).read_bytes() == (again / "out" / name).read_bytes()


@pytest.mark.parametrize("name", ["samples.tsv", "counts/genus.tsv"])
def test_a_file_that_the_user_edited_is_kept(again, name):
    with (again / "out" / name).open("a") as out:
        out.write("my note\n")
    before = contents(again / "out")
    with pytest.raises(InputError, match=f"{name} exists and is not an earlier result"):
        run_study("run1", "out", **OPTIONS)
    assert contents(again / "out") == before


def test_an_input_is_never_written_over(again):
    with pytest.raises(InputError, match="is also an input"):
        run_study("out/features.fasta", "out", counts="out/features.tsv", **OPTIONS)


def test_a_wrong_column_is_refused_before_any_reads_are(again):
    with pytest.raises(InputError, match="no column 'sex'"):
        run_study("run1", "new", **OPTIONS | {"compare": "sex"})
    assert not (again / "new").exists()


def test_a_damaged_sample_leaves_the_earlier_results(again):
    before, file = contents(again / "out"), again / "run1/gut2_S2_L001_R2.fastq.gz"
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()))[:-30])
    with pytest.raises(InputError, match=file.name):
        run_study("run1", "out", **OPTIONS)
    assert contents(again / "out") == before


def test_a_study_that_keeps_no_read_says_where_they_went(again, done):
    reads = (f">r{n}\n{member[:30].decode()}\n" for n, member in enumerate(done[2]))
    (again / "few.fasta").write_text("".join(reads))
    with pytest.raises(InputError, match=r"reads 6, [a-z_]+ 0"):
        run_study("few.fasta", "few", reference="index")


def test_species_get_a_count_table_and_can_be_excluded(again, done, gold):
    genes = [next(gene for gene in gold.sequences if member in gene) for member in done[2][:2]]
    strains = zip(["Vibrio primus", "Vibrio secundus"], genes, strict=True)
    (again / "strains.fasta").write_text("".join(f">id {s}\n{g.decode()}\n" for s, g in strains))
    study = run_study("run1", "out", species="strains.fasta", exclude=["Vibrio primus"], **OPTIONS)
    reads = dict(zip(study.names.species, study.features.counts.sum(axis=1), strict=True))
    counts = read("out/counts/species.tsv").sum(axis=1)
    assert counts.filter(like="s__Vibrio").tolist() == [reads["Vibrio secundus"]]
    assert sum(study.findings.left_out["Vibrio primus"]) == reads["Vibrio primus"]
    run_study("run1", "out", **OPTIONS)
    assert not (again / "out/counts/species.tsv").exists()


@pytest.mark.slow
def test_pairs_too_few_to_recur_are_pooled(again, done):
    for mate, reads in enumerate([done[2], map(reverse_complement, done[2])], start=1):
        records = (b"@r%d\n%s\n+\n%s\n" % (n, r[:200], b"I" * 200) for n, r in enumerate(reads))
        (again / f"few_R{mate}.fastq").write_bytes(b"".join(records))
    study = run_study(["few_R1.fastq", "few_R2.fastq"], "few", reference="index")
    assert (study.features.kind, study.features.counts.sum()) == ("organism", len(done[2]))


@pytest.mark.parametrize("ending", ["amplicons", "features", "tree"])
def test_a_cut_off_intermediate_file_is_made_again(again, ending):
    before, work = contents(again / "out"), again / "out/intermediate"
    whole = {file: file.read_bytes() for file in work.glob(f"*.{ending}")}
    for file, content in whole.items():
        file.write_bytes(content[: len(content) // 2])
    if ending == "amplicons":
        next(work.glob("*.features")).unlink()
    run_study("run1", "out", **OPTIONS)
    assert whole
    assert {file: file.read_bytes() for file in whole} == whole
    assert contents(again / "out") == before


@pytest.mark.parametrize("text", ["", '{"samples.tsv": "ab', "[1]", "null"])
def test_a_damaged_record_of_the_files_says_what_to_do(again, text):
    (again / "out/.written.json").write_text(text)
    with pytest.raises(InputError, match=r"written\.json is damaged.*delete it"):
        run_study("run1", "out", **OPTIONS)


def test_a_second_study_in_one_folder_is_refused_and_harms_no_draft(again):
    (draft := again / "out/.partial-live").mkdir()
    with FileLock(again / "out/intermediate/.lock"), pytest.raises(InputError, match="is running"):
        run_study("run1", "out", **OPTIONS)
    assert draft.exists()


def test_the_drafts_of_a_killed_run_are_cleared(again):
    for folder in (".", "counts", "distances", "intermediate"):
        (draft := again / "out" / folder / ".partial-dead").mkdir()
        (draft / "samples.tsv").write_text("half")
    run_study("run1", "out", **OPTIONS)
    assert not list((again / "out").rglob(".partial-*"))


def test_a_table_of_too_many_samples_is_refused(again, done):
    samples = [f"s{number}" for number in range(MOST_SAMPLES + 1)]
    rows = [["id", *samples], [done[2][0].decode(), *["1"] * len(samples)]]
    (again / "wide.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    with pytest.raises(InputError, match=f"{MOST_SAMPLES:,}"):
        run_study([], "wide", counts="wide.tsv", reference="index")


def test_each_sample_is_loaded_once_after_it_is_read(again, monkeypatch):
    loaded, load = [], Amplicons.load
    monkeypatch.setattr(Amplicons, "load", lambda path: (load(path), loaded.append(path))[0])
    run_study("run1", "new", **OPTIONS)
    assert sorted(loaded) == sorted(Path("new/intermediate").glob("*.amplicons"))


def test_a_run_too_large_to_hold_gives_the_same_features(again, monkeypatch):
    monkeypatch.setattr(runs, "_MOST_HELD", 0)
    run_study("run1", "new", **OPTIONS)
    assert contents(again / "new") == contents(again / "out")
