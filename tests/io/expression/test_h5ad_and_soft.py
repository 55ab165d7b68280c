"""AnnData's h5ad files and GEO's DataSets, which carry their own labels and symbols."""

import gzip

import h5py
import numpy as np
import pytest
from scipy import sparse

from hdf5_damage import damaged_copies
from roughmaw.errors import InputError
from roughmaw.io.expression import read_labelled_table, read_new_samples

SAMPLES = [f"GSM{number}" for number in range(6)]
GENES, SYMBOLS = ["1007_s_at", "1053_at", "117_at"], ["DDR1", "RFC2", "HSPA6"]
LABELS = ["normal", "tumour"] * 3
VALUES = np.arange(18).reshape(6, 3) / 4


def write_frame(file, name, index, columns):
    frame = file.create_group(name)
    frame.attrs.update({"_index": "_index", "column-order": list(columns)})
    frame["_index"] = index
    for key, column in columns.items():
        if isinstance(column, dict):
            group = frame.create_group(key)
            group.update(column)
            group.attrs["encoding-type"] = "nullable-integer" if "mask" in column else "categorical"
        else:
            frame[key] = column


@pytest.fixture
def h5ad(tmp_path):
    with h5py.File(path := tmp_path / "study.h5ad", "w") as file:
        file["X"] = VALUES
        obs = {
            "tissue": {"codes": [0, 1] * 3, "categories": LABELS[:2]},
            "relapse": [0, 0, 1, 1, 1, np.nan],
            "age": {"values": [50, 0, 52, 53, 54, 55], "mask": np.arange(6) == 1},
            "site": [0, 0, -1, 1, 1, 1],
        }
        write_frame(file, "obs", SAMPLES, obs)
        file["obs/__categories/site"] = ["Köln", "Oslo"]
        file["obs/site"].attrs["categories"] = file["obs/__categories/site"].ref
        write_frame(file, "var", GENES, {"mean": [1, 2, 3], "feature_name": SYMBOLS})
    return path


def make_sparse(path, kind):
    matrix = getattr(sparse, kind)(VALUES)
    with h5py.File(path, "a") as file:
        del file["X"]
        group = file.create_group("X")
        group.attrs.update({"encoding-type": kind, "shape": VALUES.shape})
        group.update({part: getattr(matrix, part) for part in ("data", "indices", "indptr")})


def check(table):
    assert (table.samples, table.genes, table.labels.tolist()) == (SAMPLES, GENES, LABELS)
    assert table.values.tolist() == VALUES.tolist()
    assert table.symbols == dict(zip(GENES, SYMBOLS, strict=True))


@pytest.mark.parametrize("form", ["dense", "csr_matrix", "csc_matrix", "gzip"])
def test_an_h5ad_gives_its_values_labels_and_symbols(form, h5ad):
    if form == "gzip":
        h5ad.write_bytes(gzip.compress(h5ad.read_bytes()))
    elif form != "dense":
        make_sparse(h5ad, form)
    check(table := read_labelled_table(h5ad, "tissue"))
    assert table.annotations == {
        "relapse": ["0", "0", "1", "1", "1", ""],
        "age": ["50", "", "52", "53", "54", "55"],
        "site": ["Köln", "Köln", "", "Oslo", "Oslo", "Oslo"],
    }
    assert read_new_samples(h5ad, SYMBOLS[::-1]).values.tolist() == VALUES[:, ::-1].tolist()


def test_a_dropped_gene_of_an_h5ad_is_kept_as_text(h5ad):
    table = read_labelled_table(h5ad, "tissue", drop=[GENES[0]])
    assert table.annotations[GENES[0]] == ["0", "0.75", "1.5", "2.25", "3", "3.75"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.pop("obs"), "no h5ad of anndata 0.7"),
        (lambda file: file.move("X", "layers/counts"), "copy one of 'layers/counts'"),
        (lambda file: file["X/data"].write_direct(np.full(17, -np.inf)), "'1053_at' in 'GSM0' is"),
        (lambda file: file["X/indices"].write_direct(np.full(17, 9)), "damaged"),
        (lambda file: file["X"].attrs.modify("shape", (6, 4)), "for 6 samples and 3 genes"),
    ],
)
def test_a_broken_h5ad_is_refused(spoil, message, h5ad):
    make_sparse(h5ad, "csr_matrix")
    with h5py.File(h5ad, "a") as file:
        spoil(file)
    with pytest.raises(InputError, match=message):
        read_labelled_table(h5ad, "tissue")


def test_a_damaged_byte_is_harmless_or_gives_one_line(h5ad):
    make_sparse(h5ad, "csr_matrix")
    refusals = []
    for copy in damaged_copies(h5ad):
        try:
            check(read_labelled_table(copy, "tissue"))
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 100
    assert all(line.startswith(str(copy)) and "\n" not in line for line in refusals)


def data_set(is_full=False):
    subsets = [("disease state", label, SAMPLES[i::2]) for i, label in enumerate(LABELS[:2])]
    subsets += [("individual", f"0{i}", SAMPLES[2 * i : 2 * i + 2]) for i in range(3)]
    subsets += [("agent", "a", SAMPLES[:2]), ("agent", "b", SAMPLES[1:3])]
    lines = ["^DATABASE = Geo", "^DATASET = GDS1", '!dataset_title = "A = b, c']
    for number, (kind, description, members) in enumerate(subsets):
        lines += [f"^SUBSET = GDS1_{number}", f"!subset_description = {description}"]
        lines += [f"!subset_sample_id = {','.join(members)}", f"!subset_type = {kind}"]
    lines += [f"#{name} = Value for {name}: Kidney {name[-1]}; src: biopsy" for name in SAMPLES]
    rows = [["ID_REF", "IDENTIFIER", *SAMPLES, *["Gene ID", "Gene symbol", "GO"] * is_full]]
    for gene, symbol, values in zip(GENES, SYMBOLS, VALUES.T.astype(str), strict=True):
        rows += [[gene, "AK01" if is_full else symbol, *values, *["780", symbol, ""] * is_full]]
    return "\n".join([*lines, "!dataset_table_begin", *map("\t".join, rows), "!dataset_table_end"])


@pytest.mark.parametrize("is_full", [False, True])
def test_a_data_set_gives_its_values_subsets_and_symbols(is_full, tmp_path):
    (path := tmp_path / "GDS1.soft.gz").write_bytes(gzip.compress(data_set(is_full).encode()))
    check(table := read_labelled_table(path, "disease state"))
    assert table.groups.tolist() == ["00", "00", "01", "01", "02", "02"]
    assert table.annotations["agent"] == ["a", "a; b", "b", "", "", ""]
    assert [table.annotations[key][2] for key in ("title", "source")] == ["Kidney 2", "biopsy"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("!dataset_table_end", "", "cut short"),
        ("^DATASET = GDS1", "^SERIES = GSE1", "download its series matrix"),
        ("\tGSM", "\tS", "no column is named as a sample"),
        ("\t0.75", "\tlow", "line 40, column 4 .'GSM1'."),
    ],
)
def test_a_broken_data_set_is_refused(old, new, message, tmp_path):
    (path := tmp_path / "GDS1.soft").write_text(data_set().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_labelled_table(path, "disease state")
