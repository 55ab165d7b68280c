"""What a table knows about its samples gives labels and groups, and is never taken for genes."""

import numpy as np
import pandas as pd
import pytest

from roughmaw.errors import InputError
from roughmaw.io.expression import read_labelled_table, read_new_samples

GENES = ["UP", "DOWN", "N1", "N2"]
PAIRS = [f"p{number // 2}" for number in range(12)]


def sharing(groups):
    return pd.factorize(np.asarray(groups))[0].tolist()


def series_matrix(frame, *lines):
    about = "".join(f"!Sample_{field}\t" + "\t".join(cells) + "\n" for field, cells in lines)
    table = frame[GENES].T.to_csv(sep="\t", index_label="ID_REF")
    return f"{about}!series_matrix_table_begin\n{table}!series_matrix_table_end\n"


@pytest.mark.parametrize("turn", [lambda f: f, lambda f: f.T])
@pytest.mark.parametrize(
    "name",
    ["age", "Age (years)", "OS.time", "survival_days", "daysToDeath", "PFS", "EFS", "ki67_percent"],
)
def test_clinical_data_among_genes_are_left_out_and_named(name, turn, frame, save, notes):
    frame.insert(2, name, [61, 47, 70, 55] * 3)
    path = save(turn(frame))
    read = read_labelled_table(path, "tissue")
    assert (read.genes, read.annotations[name]) == (GENES, ["61", "47", "70", "55"] * 3)
    assert f"not genes: {name!r}" in notes.text
    kept = read_labelled_table(path, "tissue", keep=[name], drop=["n2"])
    assert kept.genes == ["UP", name, "DOWN", "N1"]
    np.testing.assert_array_equal(read_new_samples(path, kept.genes).values, kept.values)


def test_genes_named_like_clinical_data_stay(frame, save):
    names = ["OS9", "BMI1", "RIN2", "AGER", "TIMELESS", "BID", "Gapdh", "g__Os;s__time", "marker"]
    names += ["ZBTB8OS", "Hoxb5os", "BMI-1", "EFS", "FURIN", "C1orf56"]
    table = frame.assign(**dict.fromkeys(names, frame["N1"])).assign(C1orf56=range(12))
    assert read_labelled_table(save(table), "tissue").genes == GENES + names


def test_a_table_of_clinical_features_keeps_them(frame, save):
    frame.columns = ["tissue", "age", "heart_rate", "ALT", "glucose"]
    assert read_labelled_table(save(frame), "tissue").genes == frame.columns[1:].tolist()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"keep": ["gone"]}, "no column 'gone' to keep"),
        ({"drop": ["gone"]}, "no column 'gone' to drop"),
        ({"keep": ["tissue"]}, "'tissue' cannot be kept"),
        ({"keep": ["UP"], "drop": ["UP"]}, "'UP' cannot be kept"),
    ],
)
def test_keep_and_drop_must_make_sense(options, cause, frame, save):
    with pytest.raises(InputError, match=cause):
        read_labelled_table(save(frame), "tissue", **options)


def test_the_label_is_no_gene_though_it_comes_from_a_file(frame, save):
    table = frame.rename(columns={"tissue": "er"}).assign(er=[1, 0] * 6)
    read = read_labelled_table(save(table), save(table[["er"]], "labels"))
    assert (read.genes, "er" in read.annotations) == (GENES, False)


@pytest.mark.parametrize("name", ["patient", "Subject ID", "donor_id", "bcr_patient_barcode"])
@pytest.mark.parametrize("place", ["column", "row", "label file", "GEO"])
def test_samples_of_one_person_are_a_group(name, place, frame, save, notes):
    table, labels = frame.assign(**{name: np.arange(12) // 2 + 40}), "tissue"
    if place == "row":
        table = table.T
    elif place == "label file":
        table, labels = frame[GENES].T, save(table[[name, "tissue"]], "labels")
    elif place == "GEO":
        lines = [("characteristics_ch1", f"{k}: " + table[k].astype(str)) for k in (name, "tissue")]
        table = series_matrix(frame, *lines)
    read = read_labelled_table(save(table), labels)
    assert (sharing(read.groups), read.grouped_by, read.genes) == (sharing(PAIRS), name, GENES)
    assert "tissue" not in read.annotations
    assert f"same {name!r} share a fold" in notes.text


def test_groups_that_overlap_are_merged_and_unknown_people_stay_apart(frame, save):
    table = frame.assign(patient=["a", "a", "b", "b", "NA", "NA", "", "", *"cdef"])
    read = read_labelled_table(save(table.rename(index={"s2": "s1"})), "tissue")
    assert sharing(read.groups) == [0, 0, 0, 0, *range(1, 9)]


@pytest.mark.parametrize("ids", [PAIRS, [f"TCGA-AB-100{n // 2}-{n % 2}1A" for n in range(12)]])
def test_ids_show_replicates(ids, frame, save):
    frame = frame.assign(tissue=["a", "a", "b", "b"] * 3).set_axis(pd.Index(ids, name="sample"))
    sheet = save(frame[["tissue"]], "labels")
    for table, labels in ((frame, "tissue"), (frame[GENES].T, sheet)):
        read = read_labelled_table(save(table), labels)
        assert (read.samples, sharing(read.groups)) == (ids, sharing(PAIRS))


@pytest.mark.parametrize("patient", [["yes", "no"] * 6, ["p"] * 12, list("abcdefghijkl")])
def test_a_column_that_pairs_no_people_gives_no_groups(patient, frame, save):
    assert read_labelled_table(save(frame.assign(patient=patient)), "tissue").groups is None


def test_labels_in_the_header_are_no_repeated_ids(frame, save):
    assert (
        read_labelled_table(save(frame.set_index("tissue").T.rename_axis("kind")), "kind").groups
        is None
    )


def test_labels_of_patients_reach_all_their_samples(frame, save):
    sheet = "patient,relapse\n" + "".join(f"p{n},{'yn'[n % 2]}\n" for n in range(6))
    read = read_labelled_table(save(frame.assign(patient=PAIRS)), save(sheet, "labels"))
    assert (read.samples, "".join(read.labels)) == (frame.index.tolist(), "yynn" * 3)


def test_geo_channels_stay_apart(frame, save):
    first, second = frame["tissue"], frame["tissue"][::-1]
    lines = [
        ("characteristics_ch1", "tissue: " + first),
        ("characteristics_ch2", "tissue: " + second),
    ]
    path = save(series_matrix(frame, *lines))
    for key, labels in (("tissue", first), ("tissue:ch1", first), ("tissue:ch2", second)):
        assert read_labelled_table(path, key).labels.tolist() == labels.tolist()


def test_a_cls_file_with_two_readings_needs_one_named(frame, save):
    table, cls = save(frame[GENES].T), save("12 2 1\n# tumour normal\n" + "1 0 " * 6, "l.cls")
    with pytest.raises(InputError, match="GSEA reads 1 as 'tumour' and GenePattern as 'normal'"):
        read_labelled_table(table, cls)
    assert read_labelled_table(table, f"{cls}:gsea").labels[0] == "tumour"
    assert read_labelled_table(table, f"{cls}:GenePattern").labels[0] == "normal"


@pytest.mark.parametrize("mark", ["[Not Available]", "[Unknown]", "'--", "not reported", ".", "NA"])
def test_a_mark_of_a_missing_label_is_no_class_unless_asked_for(mark, frame, save, notes):
    path = save(frame.assign(tissue=["a", "b", mark] * 4))
    assert set(read_labelled_table(path, "tissue").labels) == {"a", "b"}
    assert "no label: 4 ('s2', 's5', 's8' and 's11')" in notes.text
    assert set(read_labelled_table(path, "tissue", ["a", mark]).labels) == {"a", mark}


def test_minus_is_a_class_beside_plus(frame, save):
    path = save(frame.assign(tissue=["+", "-"] * 6))
    assert read_labelled_table(path, "tissue").labels.tolist() == ["+", "-"] * 6


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_an_accent_late_in_a_large_file_is_read(encoding, frame, save):
    frame = frame.assign(tissue=["a"] * 8 + ["type é", "type è"] * 2, note="x" * 130_000)
    frame["more"] = "y" * 10_000
    read = read_labelled_table(save(frame.to_csv().encode(encoding)), "tissue")
    assert read.labels.tolist() == frame["tissue"].tolist()
