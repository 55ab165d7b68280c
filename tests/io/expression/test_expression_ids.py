"""No sample or id is lost or changed between a table and any output."""

import io
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roughmaw.errors import InputError
from roughmaw.io.expression import read_labelled_table, read_new_samples
from roughmaw.io.ids import match_ids
from roughmaw.io.tsv import as_text, read_tsv
from roughmaw.panels.predict import write_predictions
from roughmaw.panels.select import select_panel

GENES = ["TP53", "BRCA1", "MYC", "ESR1", "KRT5"]
AWKWARD = [
    "007", "7", "1e5", "100000", "20240101", "20240102", "1.10", "1.1", "NA", "nan", "inf", "#3",
    "End", "start", "chr", "Length", "total", "Sum", "id", "ID", "sample", "name", "index", "gene",
    "patient", "Description", "-", "?", "0", "-1", "1,5", "12_3", "2-Sep", "TRUE", "=A1", 'a"b',
    "a;b", "a  b", "é", "9007199254740993", "__no_feature", "class ", "%1", "a|b", "'s",
]  # fmt: skip
TYPED = st.text("abXY019 .,;#_-+/\\é中'\"", min_size=1, max_size=8)
NUMERIC = st.integers(0, 10**12).map(str)
IDS = st.one_of(
    st.lists(kind.map(str.strip).filter(bool), min_size=8, max_size=12, unique=True)
    for kind in (st.sampled_from(AWKWARD), NUMERIC, st.sampled_from(AWKWARD) | TYPED | NUMERIC)
)
SHAPES = st.fixed_dictionaries(
    {
        "id_column": st.sampled_from([None, 0, 1, 3, 7]),  # None puts the samples in the header
        "form": st.sampled_from([",", "\t", ";", "xlsx"]),
        "counts": st.booleans(),
        "label_file": st.booleans(),
    }
)
SEEDED = {
    "derandomize": True,
    "deadline": None,
    "suppress_health_check": [HealthCheck.function_scoped_fixture],
}


def written(rows, form):
    table = pd.DataFrame(rows, dtype=object)
    if form != "xlsx":
        return table.to_csv(sep=form, header=False, index=False)
    with pd.ExcelWriter(buffer := io.BytesIO()) as book:
        table.to_excel(book, header=False, index=False)
        for row in book.sheets["Sheet1"].iter_rows():
            for cell in row:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    return buffer.getvalue()


def study(save, ids, id_column, form, counts, label_file):
    """A table's path, what to give for its labels, and the true values and labels."""
    labels = (["tumour", "normal"] * len(ids))[: len(ids)]
    values = np.random.default_rng(0).uniform(50, 900, (len(ids), len(GENES))).round(2)
    values[::2, 0] += 2000
    values = values.astype(int) if counts else values
    columns = [[gene, *column] for gene, column in zip(GENES, values.T.tolist(), strict=True)]
    columns.insert(0, ["site", *["Leeds"] * len(ids)])
    if not label_file:
        columns.insert(1, ["status", *labels])
    columns.insert(id_column or 0, ["gene" if id_column is None else "sample_id", *ids])
    table = save(written(columns if id_column is None else zip(*columns, strict=True), form))
    sheet = [("sample", "status"), *reversed(list(zip(ids, labels, strict=True)))]
    key = save(written(sheet, form), "labels") if label_file else "status"
    return table, key, values.astype(np.float32), labels


@settings(max_examples=150, **SEEDED)
@given(ids=IDS, shape=SHAPES)
def test_every_id_is_read_as_typed_with_its_own_values(ids, shape, save):
    table, key, values, labels = study(save, ids, **shape)
    read, new = read_labelled_table(table, key), read_new_samples(table, GENES)
    assert read.samples == new.samples == ids
    assert (read.labels.tolist(), read.genes) == (labels, GENES)
    np.testing.assert_array_equal(read.values, values)
    np.testing.assert_array_equal(new.values, values)


@settings(max_examples=4, **SEEDED)
@given(ids=IDS, shape=SHAPES)
def test_every_id_reaches_the_held_out_table_and_the_predictions(ids, shape, save, tmp_path):
    table, key, _, _ = study(save, ids, **shape)
    select_panel(table, key, tmp_path / "panel", threads=1)
    write_predictions(tmp_path / "panel", table, tmp_path / "predictions.tsv")
    for output in ("panel/held_out.tsv", "predictions.tsv"):
        assert read_tsv(tmp_path / output, dtype=str)["sample"].tolist() == list(map(as_text, ids))


@pytest.mark.parametrize("name", [name.strip() for name in AWKWARD])
@pytest.mark.parametrize("others", [[], ["s1", "s2"]])
def test_a_new_sample_may_have_any_name(name, others, save):
    values = [[7.5, 3.5, 9.5], [2.5, 8.5, 1.5], [4.5, 4.5, 6.5]]
    ids = [name, *others]
    rows = [["gene", *ids], *([g, *row[: len(ids)]] for g, row in zip(GENES, values, strict=False))]
    for table in (rows, zip(*rows, strict=True)):
        assert read_new_samples(save(written(table, "\t")), GENES[:3]).samples == ids


@pytest.mark.parametrize("header", ["sample_id", "Tube", ""])
def test_a_workbook_gives_numeric_ids_in_all_their_digits(header, save):
    ids = [20240109, 20240101, 20240103, 20240102]
    rows = [["site", header, "TP53", "MYC"], *(["Leeds", n, 1.5, 2.5] for n in ids)]
    assert read_new_samples(save(written(rows, "xlsx")), GENES).samples == list(map(str, ids))


def test_the_label_file_shows_which_counts_are_ids(save):
    table = save("site,TP53,tube,MYC\nA,5,31,9\nA,7,12,8\nB,9,25,4\nB,2,40,1\n")
    read = read_labelled_table(table, save("n,class\n40,y\n12,x\n31,x\n25,y\n", "labels"))
    assert (read.samples, read.genes) == (["31", "12", "25", "40"], ["TP53", "MYC"])
    assert read.labels.tolist() == ["x", "x", "y", "y"]


@pytest.mark.parametrize("ids", [[f"s{n}" for n in range(12)], [str(12 - n) for n in range(12)]])
def test_row_numbers_never_join_two_files(ids, frame, save):
    frame = frame.set_axis(pd.Index(ids, name="sample")).reset_index().set_axis(range(1, 13))
    sheet = frame[["sample", "tissue"]].sort_values("tissue")[:11].set_axis(range(1, 12))
    read = read_labelled_table(save(frame.drop(columns="tissue")), save(sheet, "labels"))
    truth = dict(zip(sheet["sample"], sheet["tissue"], strict=True))
    assert dict(zip(read.samples, read.labels, strict=True)) == truth


def test_genes_are_named_by_symbols_before_row_numbers_and_found_by_any_column(save):
    table = save(
        ",symbol,accession,a,b,c,d\n0,MYC,E1,1,2,3,4\n1,FOS,E2,5,6,7,8\n2,JUN,E3,9,8,7,6\n"
    )
    assert read_labelled_table(table, save("x\ny\nx\ny\n", "l")).genes == ["MYC", "FOS", "JUN"]
    assert read_new_samples(table, ["E3"]).values.ravel().tolist() == [9, 8, 7, 6]


def test_gene_positions_are_no_samples_and_are_named(save, notes):
    text = "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\n"
    text += "A\t1\t5\t90\t+\t86\t3\nB\tX\t7\t70\t-\t64\t0\n"
    assert read_new_samples(save(text), ["A", "B"]).samples == ["a.bam"]
    assert "samples: 'Chr', 'Start', 'End', 'Strand' and 'Length'" in notes.text


@pytest.mark.parametrize(
    "cells",
    [["1,234.5"] * 3, ["1 234", "5'678", "9"], ["#DIV/0!"] * 3, ["low", "low", "2"], ["lost"] * 3],
)
def test_an_unreadable_sample_is_refused_by_name(cells, save):
    rows = [
        ["id", *GENES[:3]],
        ["s1", 1.5, 2.5, 3.5],
        ["odd", *cells],
        ["s3", 4.5, 5.5, 6.5],
        ["s4", 7.5, 8.5, 9.5],
    ]
    for table in (rows, zip(*rows, strict=True)):
        with pytest.raises(InputError, match="'odd'"):
            read_new_samples(save(written(table, "\t")), GENES[:3])


def test_a_sample_with_no_values_or_no_id_keeps_its_place(save):
    new = read_new_samples(save("gene,a,blank,,b\nA,1,,3,4\nB,5,,7,8\n"), ["A", "B"])
    assert new.samples == ["a", "blank", "column 4", "b"]
    assert np.isnan(new.values[1]).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('id,A,B\n"s1,1,2\ns2,3,4\n"s3,5,6\n', "line 2.*quote left open"),
        ("id,A,B\ns1,1,2\ns2,1,2\nid,B,A\ns3,3,4\n", "line 4: a second header"),
        ("A,1.5,2.5\nB,3.5,4.5\nC,1.5,2.5\n", "where a header should"),
        ("id;A;B\ns1;1.234;987\ns2;56;12.345\n", "may mark thousands"),
        ("id;A;B\ns1;1.234;9.870\ns2;5600;12345\ns3;7100;2345\n", "may mark thousands"),
        ("id;s1\nA;1.234\nB;987\n", "may mark thousands"),
    ],
)
def test_a_table_that_would_lose_or_change_samples_is_refused(text, cause, save):
    with pytest.raises(InputError, match=cause):
        read_new_samples(save(text), ["A", "B", "C"])


def test_a_sample_is_not_taken_for_a_header(frame, save):
    genes, labels = frame.drop(columns="tissue"), save(frame[["tissue"]], "labels")
    for text in (genes.to_csv(header=False), genes.T.astype(int).to_csv(index=False)):
        with pytest.raises(InputError, match="'s0' is where the genes' names should be"):
            read_labelled_table(save(text), labels)


def test_samples_on_a_second_sheet_are_not_passed_over(frame, save):
    with pd.ExcelWriter(buffer := io.BytesIO()) as book:
        frame[:8].to_excel(book, sheet_name="May")
        frame[8:].to_excel(book, sheet_name="June")
    with pytest.raises(InputError, match="'May' and 'June'"):
        read_new_samples(save(buffer.getvalue()), ["UP"])


def test_a_pipe_is_refused_at_once(frame, save, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for table, labels in ((pipe, "tissue"), (save(frame), pipe)):
        with pytest.raises(InputError, match="is a pipe or a device"):
            read_labelled_table(table, labels)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("TCGA.AB.1000.01A", "TCGA-AB-1000-01A"),
        ("X1007_s_at", "1007_s_at"),
        ("gut.1", "Gut 1"),
        ("ENSG00000141510.16", "ENSG00000141510"),
        ("ENSMUSG00000059552.3", "ENSMUSG00000059552.13"),
        ("TCGA.AB.1000.01A.11R.A32Y.07", "TCGA-AB-1000"),
        ("TCGA-AB-1000-01A-11R", "TCGA-AB-1000-01"),
        ("/data/bam/s-1.sorted.bam", "s-1"),
        ("star/s1_Aligned.sortedByCoord.out.bam", "s1"),
        ("star/s1/Aligned.out.bam", "s1"),
        ("X.data.bam.s.1.bam", "s-1"),
        ("007", "7"),
    ],
)
def test_respelt_ids_match(ours, theirs):
    assert match_ids(["other", ours], [theirs, "more"]) == ([-1, 0], {})
    assert match_ids([theirs], [ours]) == ([0], {})


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["TCGA-AB-1000-01A"], ["TCGA-AB-1000-11A"]),
        (["TCGA-AB-1000-01A", "TCGA-AB-1000-11A"], ["TCGA-AB-1000"]),
        (["a.1"], ["a-1", "a 1"]),
        (["p1+"], ["p1-"]),
        (["1.10"], ["1.1"]),
        (["run1/s10.bam"], ["s1", "run1"]),
        (["a/s1.bam", "b/s1.bam"], ["s1"]),
    ],
)
def test_ids_that_differ_or_fit_several_do_not_match(ours, theirs):
    assert set(match_ids(ours, theirs).places) == {-1}


def test_labels_join_across_respellings_and_ids_stay_as_the_table_has_them(frame, save):
    barcodes = [f"TCGA.AB.{1000 + n}.01A" for n in range(12)]
    sheet = frame[["tissue"]].set_axis([f"TCGA-AB-{1000 + n}" for n in range(12)])
    genes, labels = frame.drop(columns="tissue"), save(sheet[::-1], "labels")
    read = read_labelled_table(save(genes.set_axis(barcodes).T), labels)
    assert (read.samples, read.labels.tolist()) == (barcodes, frame["tissue"].tolist())
    with pytest.raises(
        InputError, match=r"'TCGA-AB-1000' could be any of 'TCGA.AB.1000.01A' and '.*11A'"
    ):
        read_labelled_table(save(genes.set_axis([*barcodes[:11], "TCGA.AB.1000.11A"]).T), labels)
    with pytest.raises(InputError, match=r"'TCGA-AB-1011'.*'s0'"):
        read_labelled_table(save(genes.T), labels)
    with pytest.raises(InputError, match=r"only 4 of its ids.*'TCGA-AB-1011'.*'s4'"):
        read_labelled_table(save(genes.set_axis([*barcodes[:4], *frame.index[4:]]).T), labels)
