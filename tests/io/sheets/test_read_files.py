import pytest

from read_files import fastq, random_dna
from roughmaw import InputError
from roughmaw.studies.samples import study_samples


@pytest.fixture
def sheet(write, tmp_path, monkeypatch):
    monkeypatch.setenv("RUN", str(tmp_path))
    for seed, name in enumerate("abcd"):
        write(f"{name}.fq", fastq({"r": random_dna(30, seed)}))
    return lambda text: study_samples([write("sheet.txt", text)])


@pytest.mark.parametrize(
    "text",
    [
        "sampleID\tforwardReads\treverseReads\trun\n010\tc.fq\td.fq\t1\n9\ta.fq\tb.fq\t1\n",
        "fastq_2,fastq_1,sample\nb.fq,a.fq,9\nd.fq,c.fq,010\n",
        "sample-id\tforward-absolute-filepath\treverse-absolute-filepath\n"
        "#q2:types\tcategorical\tcategorical\n9\t$RUN/a.fq\t$RUN/b.fq\n010\t$RUN/c.fq\t$RUN/d.fq\n",
        "sample-id,absolute-filepath,direction\n9,b.fq,reverse\n9,a.fq,forward\n"
        "010,c.fq,forward\n010,d.fq,reverse\n",
        "9\ta.fq\tb.fq\n010\tc.fq\td.fq\n",
        "Run of May;;\nName;Left;Right\n9;a.fq;b.fq\n010;c.fq;d.fq\n",
    ],
)
def test_sheets_of_each_kind(text, sheet):
    found = [(s.name, [[f.name for f in lane.files] for lane in s.lanes]) for s in sheet(text)]
    assert found == [("9", [["a.fq", "b.fq"]]), ("010", [["c.fq", "d.fq"]])]


def test_rows_of_one_name_are_lanes(sheet):
    (sample,) = sheet("sample,fastq_1,fastq_2\ngut,b.fq,\ngut,a.fq,NA\n")
    assert [[file.name for file in lane.files] for lane in sample.lanes] == [["a.fq"], ["b.fq"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,fastq_1\ngut,x.fq\n", "line 2: there is no file x.fq"),
        ("sample,fastq_1\ngut,\nskin,a.fq\n", "line 2: a row needs"),
        ("sample,fastq_1\ngut,a.fq\nskin,a.fq\n", "also on line 2"),
        ("fastq_1,diet\na.fq,fed\nb.fq,fed\n", "no column is headed as the samples"),
        ("sample,site\ngut,ward\n", "one or two of files"),
        ("id,filepath,direction\ns,a.fq,forward\nt,b.fq,reverse\n", "'s' lacks"),
    ],
)
def test_a_wrong_sheet_is_refused(text, cause, sheet):
    with pytest.raises(InputError, match=cause):
        sheet(text)
