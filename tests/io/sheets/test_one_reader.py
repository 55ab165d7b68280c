"""`study` and `select` read one sheet alike, and columns get their roles."""

import numpy as np
import pandas as pd
import pytest

from roughmaw import InputError
from roughmaw.io.expression import read_labelled_table
from roughmaw.io.sheets.roles import Role, role_of
from roughmaw.studies.metadata import read_metadata

SAMPLES = ["s1", "s2", "#3", "s4", "s5", "s6"]
ROWS = "s1,fed,m1\ns2,fed,m2\n#3,fed,m3\ns4,fasted,m1\ns5,fasted,m2\n"
DIETS = ["fed"] * 3 + ["fasted"] * 2
SHEETS = {
    **{mark: f"id,diet,mouse\n{ROWS}s6,{mark},m3\n" for mark in ("NA", "not collected", "#N/A")},
    "short row": f"id,diet,mouse\n{ROWS}s6\n",
    "comments": f"# by us\n#SampleID,diet,mouse\n#q2:types,categorical\n{ROWS}# s6, was, lost\n",
    "commented header": f"# tube,diet,mouse\n{ROWS}",
    "repeated row": f"id,diet,mouse\n{ROWS}s1,Fed,m1\n",
    "repeated header": f"gsm,diet,mouse\n{ROWS}gsm,diet,mouse\n",
    "row numbers": "#,id,diet,mouse\n"
    + "".join(f"{number},{row}\n" for number, row in enumerate(ROWS.split())),
}


@pytest.fixture
def table(tmp_path):
    values = np.random.default_rng(0).random((9, len(SAMPLES)))
    pd.DataFrame(values, [f"G{n}" for n in range(9)], SAMPLES).to_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


@pytest.mark.parametrize("form", SHEETS)
def test_both_commands_find_the_same_classes_and_subjects(form, table, write):
    sheet = write("sheet.csv", SHEETS[form])
    metadata = read_metadata(sheet, SAMPLES, "diet", None)
    labelled = read_labelled_table(table, f"{sheet}:diet")
    assert [label.lower() for label in metadata.labels] == [*DIETS, ""]
    assert (labelled.samples, labelled.labels.tolist()) == (SAMPLES[:5], metadata.labels[:5])
    assert labelled.groups.tolist() == metadata.subjects[:5] == ["m1", "m2", "m3", "m1", "m2"]


def test_both_commands_refuse_two_classes_for_one_sample(table, write):
    sheet = write("sheet.csv", f"id,diet,mouse\n{ROWS}s1,fasted,m1\n")
    with pytest.raises(InputError, match="rows of 's1' differ in 'diet'"):
        read_metadata(sheet, SAMPLES, "diet", None)
    with pytest.raises(InputError, match="rows of 's1' differ in 'diet'"):
        read_labelled_table(table, f"{sheet}:diet")


def test_a_value_like_a_heading_starts_no_table(write):
    sheet = write("sheet.csv", "kind,tube\nsample,a\nblank,b\nsample,c\n")
    assert read_metadata(sheet, list("abc"), "kind", None).labels == ["sample", "blank", "sample"]


def test_a_sparse_first_row_is_no_title(write):
    sheet = write("sheet.csv", "a,fed,,,\nb,fed,1,2,3\nc,fasted,4,5,6\n")
    assert read_metadata(sheet, list("abc"), "column 2", None).labels == ["fed", "fed", "fasted"]


@pytest.mark.parametrize(
    ("mice", "setting"),
    [("a,b,c,a,b,c", "mouse"), ("a,b,,a,b,", "mouse and sample id"), ("a,b,c,d,e,f", "none")],
)
def test_inferred_labels_and_groups_can_be_given_back(mice, setting, table, write):
    rows = zip(SAMPLES, [*DIETS, "fasted"], mice.split(","), strict=True)
    sheet = write("sheet.csv", "id,diet,mouse\n" + "".join(",".join(row) + "\n" for row in rows))
    found = read_labelled_table(table, sheet)
    settings = {row.setting: row.value for row in found.decisions if row.source == "inferred"}
    assert settings == {"labels": f"{sheet}:diet", "groups": setting}
    given = read_labelled_table(table, **settings)
    np.testing.assert_equal((given.labels, given.groups), (found.labels, found.groups))


@pytest.mark.parametrize(
    ("heading", "cells", "role"),
    [
        ("Treatment", "drug negative_control", Role.CLASS),
        ("study_group", "a b", Role.CLASS),
        ("pathology", "adenoma none", Role.COVARIATE),
        ("age", "31 54", Role.COVARIATE),
        ("patient", "p1 p2", Role.SUBJECT),
        ("patient", "yes no NA", Role.BOOKKEEPING),
        ("SeqRun", "1 2", Role.RUN),
        ("extraction_batch", "1 2", Role.RUN),
        ("sample type", "stool blank NTC", Role.CONTROL),
        ("BarcodeSequence", "ACGT TTGA", Role.BOOKKEEPING),
        ("forwardReads", "a.fq b.fq", Role.BOOKKEEPING),
    ],
)
def test_roles(heading, cells, role):
    assert role_of(heading, cells.split()) is role
