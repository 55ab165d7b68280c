"""Tables as people save them give the clean table's result, or one message with the cause."""

import gzip
import io
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roughmaw.errors import InputError
from roughmaw.io.expression import (
    classes,
    layout,
    number_grid,
    read_labelled_table,
    read_new_samples,
)


def genes_in_rows(frame):
    return frame.drop(columns="tissue").T.rename_axis(index="gene", columns=None)


def workbook(frame):
    with pd.ExcelWriter(buffer := io.BytesIO()) as book:
        pd.DataFrame({"About": ["a study"]}).to_excel(book, sheet_name="notes")
        frame.to_excel(book, sheet_name="data", startrow=2, startcol=1)
    return buffer.getvalue()


def arff(frame):
    genes = "".join(f"@ATTRIBUTE '{gene}' REAL\n" for gene in frame.columns[1:])
    head = "% a study\n@relation r\n@attribute id string\n@attribute tissue{tumour,normal}\n"
    return f"{head}{genes}\n@data\n% rows\n{frame.to_csv(header=False)}"


def gct(frame, labelled=False):
    table = genes_in_rows(frame)
    if labelled:
        table = pd.concat([frame[["tissue"]].T, table])
    table.insert(0, "Description", range(len(table)))
    return ("#1.3\n4\t12\t1\t1\n" if labelled else "#1.2\n4\t12\n") + table.to_csv(sep="\t")


def series_matrix(frame):
    pairs = [[f'"Tissue: {label}"', '"sex: F"'] for label in frame["tissue"]]
    pairs[3].reverse()
    about = "".join(
        "!Sample_characteristics_ch1\t" + "\t".join(row) + "\n" for row in zip(*pairs, strict=True)
    )
    table = genes_in_rows(frame).to_csv(sep="\t", index_label="ID_REF")
    body = f"!series_matrix_table_begin\n{table}!series_matrix_table_end\n"
    return f'!Series_title\t"A, b"\n\n{about}{body}'


def cls(frame, names=("0", "1")):
    return "12 2 1\n# tumour normal\n" + " ".join(names * 6) + " \n"


FORMS = {
    "csv": lambda f: f.to_csv(),
    "tsv": lambda f: f.to_csv(sep="\t"),
    "decimal commas": lambda f: f.to_csv(sep=";", decimal=","),
    "quoted decimal commas": lambda f: f.to_csv(decimal=","),
    "xlsx": workbook,
    "gz": lambda f: gzip.compress(f.to_csv().encode()),
    "arff": arff,
    "gct 1.3": lambda f: gct(f, labelled=True),
    "series matrix": series_matrix,
    "padded series matrix": lambda f: series_matrix(f).replace("\n", "  \n"),
    "crlf and a mark": lambda f: f.to_csv(lineterminator="\r\n").encode("utf-8-sig"),
    "cr": lambda f: f.to_csv(lineterminator="\r"),
    "utf-16": lambda f: f.to_csv(sep="\t").encode("utf-16"),
    "windows-1252": lambda f: f.assign(note="Müller, 5 µl").to_csv().encode("cp1252"),
    "title": lambda f: "Our study, 2024\n# exported\n\n" + f.to_csv(),
    "empty rows": lambda f: f.to_csv().replace("\ns3", "\n\n,,,,,\ns3") + ",,,,,\n",
    "trailing separator": lambda f: f.to_csv().replace("\n", ",\n"),
    "spaces": lambda f: f.to_csv().replace(",", " , "),
    "R's header": lambda f: f.to_csv(sep="\t", index_label=False),
    "R's write.table": lambda f: f.to_csv(sep=" ", index_label=False, quoting=2),
    "running number": lambda f: f.reset_index().to_csv(),
    "ids last": lambda f: f.assign(barcode=f.index).to_csv(index=False),
    "totals": lambda f: f.to_csv() + "Total,," + ",".join(f.iloc[:, 1:].sum().astype(str)),
    "genes in rows": lambda f: f.T.to_csv(),
    "annotation column": lambda f: f.T.assign(about=["", "a, b", "c", "", "d"], Length=9).to_csv(),
}  # fmt: skip


def assert_same(table, frame):
    assert table.genes == frame.columns[1:].tolist()
    assert table.samples == frame.index.tolist()
    assert table.labels.tolist() == frame["tissue"].tolist()
    np.testing.assert_array_equal(table.values, frame.iloc[:, 1:].to_numpy(np.float32))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form, frame, save):
    path = save(FORMS[form](frame))
    assert_same(read_labelled_table(path, "tissue"), frame)
    new = read_new_samples(path, ["n1", "UP", "GONE"])
    assert (new.samples, new.found.tolist()) == (frame.index.tolist(), [True, True, False])
    np.testing.assert_array_equal(new.values[:, :2], frame[["N1", "UP"]].to_numpy(np.float32))


LABEL_FILES = {
    "other order": lambda f: f[["tissue"]].sort_values("tissue").to_csv(),
    "no header": lambda f: f[["tissue"]][::-1].to_csv(header=False, sep="\t"),
    "spare rows": lambda f: f[["tissue"]].to_csv() + "s99,normal\n",
    "ids second": lambda f: f[["tissue"]].assign(id=f.index, note="ok")[::-1].to_csv(index=False),
    "list": lambda f: "\n".join(f["tissue"]),
    "list with a heading": lambda f: f["tissue"].to_csv(index=False),
    "cls": cls,
    "cls from 1": lambda f: cls(f, ("1", "2")),
    "cls of names": lambda f: cls(f, ("tumour", "normal")),
}


@pytest.mark.parametrize("labels", LABEL_FILES)
@pytest.mark.parametrize("form", [gct, genes_in_rows, lambda f: f.drop(columns="tissue")])
def test_labels_in_a_second_file(form, labels, frame, save):
    assert_same(
        read_labelled_table(save(form(frame)), save(LABEL_FILES[labels](frame), "l")), frame
    )


@pytest.mark.parametrize("header", ["gene\ts1", "\ts1", "s1", "A title\ngene\ts1"])
def test_one_new_sample(header, save):
    new = read_new_samples(save(f"{header}\nA\t1.5\nB\t7\nC\t2\n"), ["B", "A"])
    assert (new.samples, new.values.tolist()) == (["s1"], [[7, 1.5]])


def test_a_list_of_labels_may_hold_spaces(frame, save):
    table = read_labelled_table(save(genes_in_rows(frame)), save("type A\ntype B\n" * 6, "l.txt"))
    assert table.labels.tolist() == ["type A", "type B"] * 6


def test_a_column_and_groups_of_a_label_file(frame, save):
    about = frame[["tissue"]].assign(sex=list("FFM") * 4, patient=np.arange(12) // 2)
    table, labels = save(genes_in_rows(frame)), save(about[::-1], "about.csv")
    with pytest.raises(InputError, match=r"about\.csv:COLUMN.*'tissue', 'sex'"):
        read_labelled_table(table, labels)
    read = read_labelled_table(table, f"{labels}:Tissue", groups="patient")
    assert_same(read, frame)
    assert read.groups.tolist() == about["patient"].astype(str).tolist()


def test_numeric_labels_groups_and_ids_are_no_genes(frame, save):
    table = frame.assign(tissue=[0, 1] * 6, batch=[7, 8, 9] * 4)
    table.index = pd.Index([f"{9 - number % 5}_{number}" for number in range(12)], name="well")
    read = read_labelled_table(save(table), "tissue", groups="batch")
    assert (read.genes, read.samples[0]) == (["UP", "DOWN", "N1", "N2"], "9_0")
    assert (read.labels[:2].tolist(), read.groups[:2].tolist()) == (["0", "1"], ["7", "8"])


def test_numeric_gene_ids_in_rows_are_names(frame, save):
    table = genes_in_rows(frame).set_axis(pd.Index([7157, 672, 4609, 1956], name="NCBI"))
    read = read_labelled_table(save(table), save(frame[["tissue"]], "l.csv"))
    assert read.genes == ["7157", "672", "4609", "1956"]


def test_labels_that_differ_in_case_or_spaces_are_one_class(frame, save, notes):
    typed = frame.copy()
    typed.loc[["s0", "s1", "s2"], "tissue"] = ["Tumour", "normal.", " tumour "]
    assert_same(read_labelled_table(save(typed), "tissue"), frame)
    assert "'tumour' and 'Tumour' differ only in case or spaces" in notes.text


def test_unlabelled_samples_and_stray_classes_are_dropped_and_counted(frame, save, notes):
    frame["tissue"] = ["a", "b, c", "d"] * 3 + ["", "NA", "stray"]
    assert read_labelled_table(save(frame), "tissue").samples == frame.index[:9].tolist()
    assert "no label: 2" in notes.text
    assert "only one sample: 'stray'" in notes.text
    assert set(read_labelled_table(save(frame), "tissue", 'A, "b, c"').labels) == {"a", "b, c"}
    assert set(read_labelled_table(save(frame), "tissue", ["a", "d"]).labels) == {"a", "d"}
    with pytest.raises(InputError, match="no class 'z'; there are 'a'"):
        read_labelled_table(save(frame), "tissue", "a,z")


def test_missing_values_are_counted(frame, save, notes):
    frame["N1"] = ["NA", "?", "", "−1.5", *frame["N1"][4:]]
    values = read_labelled_table(save(frame), "tissue").values
    np.testing.assert_array_equal(values[:4, 2], [np.nan, np.nan, np.nan, -1.5])
    assert "Missing values: 3" in notes.text


@pytest.mark.parametrize(
    ("form", "spoilt"), [(FORMS["csv"], "2-Sep"), (workbook, date(2024, 9, 2))]
)
def test_repeated_names_stay_apart_and_dates_are_pointed_out(form, spoilt, frame, save, notes):
    frame.columns = ["tissue", "A", "A", "A (2)", spoilt]
    genes = read_labelled_table(save(form(frame)), "tissue").genes
    assert genes == ["A", "A (3)", "A (2)", str(spoilt)]
    assert "kept apart: 'A'" in notes.text
    assert f"SEPT2 and MARCH1: '{spoilt}'" in notes.text


BROKEN = {
    "only 'tumour'": lambda f: f.assign(tissue="tumour"),
    "there is none": lambda f: f.assign(tissue=""),
    "most labels occur once": lambda f: f.assign(tissue=np.arange(12) / 7),
    "named 'tissue'.*it has 'kind'": lambda f: f.rename(columns={"tissue": "kind"}),
    "several columns are named": lambda f: f.rename(columns={"N1": "Tissue"}),
    "no gene varies": lambda f: f.assign(UP=1, DOWN=1, N1=1, N2=np.nan),
    "label but no values: 's12'": lambda f: f.to_csv() + "s12,normal,,,,\n",
    r"line 14, column 4 \('DOWN'\): 'low'": lambda f: f.to_csv() + "s12,normal,1,low,1,1\n",
    "line 14, column 3.*infinite": lambda f: f.to_csv() + "s12,normal,-Inf,1,1,1\n",
    "line 2, column 5.*'1,234.5'": lambda f: f.assign(N1="1,234.5"),
    "line 2, column 3.*'1,234'": lambda f: f.assign(UP="1,234", DOWN=9, N1=7, N2=8).to_csv(sep=";"),
    "line 14: the header has 6 cells, but this line has 3": lambda f: f.to_csv() + "s12,normal,1",
    "line 14: the header has 6 cells, but this line has 7": lambda f: f.to_csv() + "s,n,1,5,1,1,1",
    "quote left open": lambda f: f.to_csv() + '"' + "x" * 200_000,
    "is empty": lambda f: "\n",
    "no rows of values": lambda f: f[:0],
    "no column holds numbers": lambda f: f[["tissue"]],
    "web page": lambda f: "<!DOCTYPE html>\n<p>Not found</p>",
    "not a table": lambda f: b"\x81\x8d\xff" * 99,
    "not a workbook": lambda f: workbook(f)[:900],
    "cut short or damaged": lambda f: gzip.compress(f.to_csv().encode())[:-20],
    "holds no expression values": lambda f: series_matrix(f[["tissue"]]),
    "cut short before": lambda f: series_matrix(f).rpartition("!")[0],
    "declares 4 genes, but there are 3": lambda f: gct(f.drop(columns="N2")),
    "declares 12 samples, but the header has 11": lambda f: gct(f[1:]),
    "line 2: a GCT file": lambda f: "#1.2\n" + f.to_csv(),
    "line 24: sparse ARFF": lambda f: arff(f) + "{0 1}\n",
    "line 24: 2 values for 6": lambda f: arff(f) + "1,2\n",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_table_is_refused_with_its_cause(cause, frame, save):
    with pytest.raises(InputError, match=rf"table\.csv.*{cause}"):
        read_labelled_table(save(BROKEN[cause](frame)), "tissue")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("id,class\nx1,a\nx2,b\n", "none of its ids"),
        ("id,class\ns1,a\ns2,b\ns1,b\n", "rows of 's1' differ in 'class'"),
        ("a\nb\na\nb\na\n", "5 labels for the 4 or 12 samples"),
        ("3 2 1\n# a b\n0 1\n", "declares 3 and 2"),
        ("3 2 1\n# a b\n0 1 2\n", "more kinds of label"),
    ],
)
def test_a_broken_label_file_is_refused(labels, cause, frame, save):
    with pytest.raises(InputError, match=rf"labels\.txt.*{cause}"):
        read_labelled_table(save(genes_in_rows(frame)), save(labels, "labels.txt"))


def test_a_table_that_could_be_either_way_round_is_refused(save):
    square = save(pd.DataFrame(np.eye(4), list("wxyz"), list("wxyz")))
    for labels in ("a\nb\na\nb\n", "w,a\nx,b\ny,a\nz,b\n"):
        with pytest.raises(InputError, match="both its rows and its columns"):
            read_labelled_table(square, save(labels, "labels.txt"))
    with pytest.raises(InputError, match="both rows and columns"):
        read_new_samples(square, ["w", "x"])


def test_groups_must_exist_for_every_sample(frame, save):
    with pytest.raises(InputError, match="nothing is named 'patient'"):
        read_labelled_table(save(frame), "tissue", groups="patient")
    with pytest.raises(InputError, match="missing for samples 's0'"):
        read_labelled_table(save(frame.assign(batch=["", *"b" * 11])), "tissue", groups="batch")


@pytest.mark.parametrize(
    ("module", "limit"), [(number_grid, "MOST_CELLS"), (classes, "MOST_SAMPLES")]
)
def test_a_table_over_a_limit_is_refused(module, limit, frame, save, monkeypatch):
    monkeypatch.setattr(module, limit, 11)
    with pytest.raises(InputError, match="over the limit of 11"):
        read_labelled_table(save(frame), "tissue")


SPLINTERS = st.sampled_from([*"\",;\t\n\r #%!{'\0", "NA", "1e99", "tissue", "@data", "²", ""])
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 200), SPLINTERS), min_size=1, max_size=4)


def damaged(text, edits):
    for place, length, splinter in edits:
        start = int(place * len(text))
        text = text[:start] + splinter + text[start + length :]
    return text


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    form=st.sampled_from(
        ["csv", "decimal commas", "arff", "gct 1.3", "series matrix", "genes in rows"]
    ),
    labels=st.none() | st.sampled_from(list(LABEL_FILES)),
    edits=edits,
    spoil_labels=st.booleans(),
)
def test_damage_gives_a_sound_table_or_a_message(form, labels, edits, spoil_labels, frame, save):
    text, key = FORMS[form](frame), "tissue"
    if labels:
        key = save(damaged(LABEL_FILES[labels](frame), edits * spoil_labels), "labels")
    path = save(text if labels and spoil_labels else damaged(text, edits))
    with suppress(InputError):
        table = read_labelled_table(path, key)
        assert table.values.shape == (len(table.labels), len(set(table.genes)))
        assert not np.isinf(table.values).any()
    with suppress(InputError):
        new = read_new_samples(path, ["UP", "N2"])
        assert new.values.shape == (len(new.samples), 2)


@pytest.mark.parametrize("form", ["csv", "genes in rows", "running number", "gct 1.3"])
def test_an_ordinary_table_is_parsed_once(form, frame, save, monkeypatch):
    opened, open_table = [], layout.open_table
    monkeypatch.setattr(layout, "open_table", lambda path: opened.append(path) or open_table(path))
    read_labelled_table(path := save(FORMS[form](frame)), "tissue")
    read_new_samples(path, ["UP", "DOWN"])
    assert len(opened) == 2


@pytest.mark.parametrize("mark", ["-666", "-666.0"])
def test_a_gcts_mark_for_no_annotation_is_missing(mark, save):
    text = (
        f"#1.3\n2 5 1 1\nid symbol a b c d e\ntissue na {mark} x x y y\n"
        f"g1 {mark} 1 2 3 4 -666\ng2 TP53 5 6 7 8 9\n"
    ).replace(" ", "\t")
    table = read_labelled_table(save(text), "tissue")
    assert (table.samples, table.symbols) == (list("bcde"), {"g2": "TP53"})
    assert table.values[-1, 0] == -666
