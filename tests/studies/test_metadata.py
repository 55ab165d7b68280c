import pandas as pd
import pytest

from roughmaw.errors import InputError
from roughmaw.studies.metadata import read_metadata

SAMPLES = ["007", "a-1", "b", "c"]
LABELS = ["fed", "fed", "fasted", "fasted"]
ROWS = "007\tfed\na-1\tfed\nb\tfasted\nc\tfasted\n"
SHEETS = {
    "plain": "sample\tdiet\n" + ROWS,
    "excel's CSV": "\ufeffID;Diet\r\n7;fed\r\na-1;Fed \r\n;\r\nb;fasted\r\nc;fasted\r\n",
    "title": "Mice of 2024\n\nname,diet\n" + ROWS.replace("\t", ","),
    "QIIME 2": "# by us\n#SampleID\tdiet\tnote\n#q2:types\tcategorical\n# more\n" + ROWS,
    "mothur": "group\tdiet\n" + ROWS,
    "mothur without a header": ROWS,
    "spaces": ROWS.replace("\t", " "),
    "first sample unread": "gone\tfed\n" + ROWS,
    "R": '"diet"\n"X007"\t"fed"\n"a.1"\t"fed"\n"b"\t"fasted"\n"c"\t"fasted"\n',
    "ids last": "diet,tube\nfasted,c\nfed,a-1\nfasted,b\nfed,007\n",
    "lanes": "sampleID,forwardReads,diet\n007,1.fq,fed\n007,2.fq,fed\na-1,3.fq,fed\n"
    "b,4.fq,fasted\nc,5.fq,fasted\n",
}


@pytest.fixture
def read(tmp_path):
    def from_text(text, compare="diet", groups=None, samples=SAMPLES):
        (tmp_path / "sheet").write_text(text, encoding="utf-8")
        return read_metadata(tmp_path / "sheet", samples, compare, groups)

    return from_text


def numbered(header, cells):
    samples = [f"s{n}" for n in range(len(cells))]
    rows = "".join(f"{sample}\t{cell}\n" for sample, cell in zip(samples, cells, strict=True))
    return {"text": f"id\t{header}\n{rows}", "samples": samples}


@pytest.mark.parametrize("compare", ["diet", None])
@pytest.mark.parametrize("form", SHEETS)
def test_every_form_gives_the_same_labels(read, form, compare):
    assert [label.lower() for label in read(SHEETS[form], compare).labels] == LABELS


def test_a_workbook_with_numbers_for_ids(tmp_path):
    pd.DataFrame({"id": [7, "a-1", "b", "c"], "diet": LABELS}).to_excel(tmp_path / "m.xlsx")
    assert read_metadata(tmp_path / "m.xlsx", SAMPLES, "diet", None).labels == LABELS


def test_samples_on_one_side_only_are_named(read):
    found = read("id,diet\n007,fed\na-1,NA\nb,fasted\nlost,fed\n")
    assert found.labels == ["fed", "", "fasted", ""]
    assert [note.split(": ")[1] for note in found.notes] == ["'c'.", "'lost'.", "'a-1'."]


def test_the_likeliest_columns_are_taken_and_named(read):
    cells = [f"r{n % 2}\tm{n // 2}\t{'MF'[n % 2]}\t{'ab'[n // 4]}" for n in range(8)]
    found = read(**numbered("run\tmouse\tsex\ttreatment", cells), compare=None)
    assert (found.compare, found.groups) == ("treatment", "mouse")
    assert "'sex'" in found.notes[0]
    assert "'mouse'" in found.notes[1]


@pytest.mark.parametrize(("runs", "is_confounded"), [("1122", True), ("1212", False)])
def test_classes_that_were_sequenced_apart_are_pointed_out(read, runs, is_confounded):
    cells = [f"{run}\t{diet}" for run, diet in zip(runs, LABELS, strict=True)]
    notes = read(**numbered("run\tdiet", cells)).notes
    assert any("batch effect" in note for note in notes) == is_confounded


def test_a_sheet_with_nothing_to_compare(read):
    found = read(**numbered("file", ["a.fq", "b.fq", "c.fq"]), compare=None)
    assert found.compare is None
    assert "No column" in found.notes[0]


@pytest.mark.parametrize(
    ("header", "cells", "is_numeric"),
    [
        ("diet", ["1,5", "２", "3.25", "NA", "7", "8"], True),
        ("diet", [1, 1, 2, 2, 3, 3], False),
        ("diet\n#q2:types\tnumeric", [1, 1, 2, 2, 3, 3], True),
        ("diet\n#q2:types\tcategorical", [*range(7), *range(7)], False),
    ],
)
def test_numbers_are_a_trend_unless_they_are_codes(read, header, cells, is_numeric):
    found = read(**numbered(header, cells))
    assert found.is_numeric == is_numeric
    assert found.labels[0] == str(cells[0]).replace(",", ".")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": SHEETS["plain"], "compare": "deit"}, "no column 'deit'.*'diet'"),
        ({"text": SHEETS["plain"], "groups": "mouse"}, "no column 'mouse'"),
        ({"text": SHEETS["plain"], "groups": "diet"}, "cannot be both"),
        ({"text": SHEETS["plain"] + "b\tfed\n"}, "rows of 'b' differ"),
        ({"text": "id,diet,diet\nb,x,y\n"}, "two columns"),
        ({"text": "id,diet\nx,fed\ny,fed\n"}, "no column names any sample"),
        ({"text": "id,diet\n7,fed\n07,fasted\n"}, "could be any of"),
        ({"text": ""}, "empty"),
        (numbered("diet", [*range(8), "<5"]), "but also '<5'"),
        (numbered("diet", ["1,200", "900", "3,500"]), "thousands or decimals"),
        (numbered("diet", ["NA", ""]), "empty for every sample"),
        (numbered("diet", list("abcdefg")), "7 values for 7 samples"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(read, arguments, cause):
    with pytest.raises(InputError, match=cause):
        read(**arguments)


def test_a_column_needs_a_sheet():
    assert read_metadata(None, SAMPLES, None, None).labels == [""] * 4
    with pytest.raises(InputError, match="'diet' needs a sheet"):
        read_metadata(None, SAMPLES, "diet", None)
