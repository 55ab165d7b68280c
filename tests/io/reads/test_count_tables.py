"""ASVs with their count tables, through the command."""

import json

import biom
import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdf5_damage import damaged_copies
from read_files import artifact, fasta
from roughmaw import InputError
from roughmaw.io import grid
from roughmaw.io.reads.counts import read_features

EXPECTED = {"g__Treponema": {"gut": 5, "skin": 0}, "g__Vibrio": {"gut": 1001, "skin": 6}}


@pytest.fixture
def asvs(write, amplicons):
    reads = {"v1;size=99": amplicons["Vibrio"], "b": amplicons["Treponema"]}
    return write("asvs.fa", fasta(reads | {"v2": amplicons["Vibrio"][:-9]}))


@pytest.mark.parametrize(
    "text",
    [
        "id\tgut\tskin\nb\t5\t0\nv2\t1\t2\nv1\t1000\t4\n",
        "# Constructed from biom file\n#OTU ID\tgut\tskin\ttaxonomy\n"
        "v1\t1000.0\t4.0\tx\nv2\t1.0\t2.0\tx\nb\t5.0\t0.0\tx\n",
        '"gut" "skin"\n"v1" 1e+03 4\n"v2" 1 2\n"b" 5 0\n',
        "gut,remarks,skin,id\n1000,checked,4,v1\n1,,2,v2\n5,,0,b\n",
        'sample,v1,v2,b\ngut,"1,000",1,5\nskin,4,2,0\n',
        "label\tGroup\tnumOtus\tv1\tv2\tb\n0.03\tgut\t3\t1000\t1\t5\n0.03\tskin\t3\t4\t2\t0\n",
        "#Compressed Format: groupIndex,abundance.\n#1,gut\t2,skin\n"
        "Representative_Sequence\ttotal\tgut\tskin\n"
        "v1\t1004\t1,1000\t2,4\nv2\t3\t2,2\t1,1\nb\t5\t1,5\n",
        "Representative_Sequence\ttotal\tgut\tskin\nv1\t1004\t1000\t4\nv2\t3\t1\t2\nb\t5\t5\t0\n",
        "id,gut,skin,Genus,Species\nv1;size=9,1 000,4,Vibrio,NA\n"
        "v2,1,2,,\nb,5,NA,,\nTotal,1006,6,,\n",
        '"","sample","site","v1","v2","b"\n1,gut,ward 1,1000,1,5\n2,skin,home,4,2,0\n',
        "b,v2,v1,sample\n5,1,1000,gut\n0,2,4,skin\n",
        ";{Treponema};v1;v2\ngut;5;1000;1\nskin;0;4;2\n",
    ],
)
def test_counts_are_joined_by_id(text, classify, write, asvs, amplicons, genus_counts):
    classify(asvs, "--counts", write("counts.txt", text.format(**amplicons)))
    assert genus_counts() == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,gut\nb,5\nlost,1\n", "no sequence for 'lost'"),
        ("id,gut\nb,5\nb,1\n", "'b' is repeated"),
        ("id,gut\nb,0.25\n", "line 2 ('b'), column 'gut'"),
        ("id,gut,soil\nb,1,failed\nv1,2,failed\n", "column 'soil'"),
        ("id,gut,order\nb,1,#REF!\nv1,2,#NUM!\n", "column 'order'"),
        ("id,gut,soil\nb,1,2 reads\nv1,2,3 reads\n", "column 'soil'"),
        ("id,v1,b\ngut,1,2\n,3,4\n", "sample 2 has no name"),
        ("id,gut,,skin\nb,1,2,3\n", "sample 2 has no name"),
        ("v1,b\n1,2\n3,4\n", "no header or column"),
        ("id,b,v1\nb,1,2\nv1,3,4\n", "both rows and columns"),
        ("label,Group,numOtus,b\n0.03,gut,1,5\n0.05,gut,1,5\n", "'0.03' and '0.05'"),
        ("#Compressed Format\n#1,gut\nname\ttotal\tgut\nb\t9\t1,5\n", "line 4"),
        ('{"id": "cut short', "not a BIOM table"),
        ("id,gut\nb,1.000\n", "'1.000' is not a count"),
        ("id,gut\nb,-1\n", "'-1' is not a count"),
        ("id,gut\nx,1\n", "no row or column"),
        ("v1,3\nb,1\nv2,1\n", "no header"),
    ],
)
def test_ambiguous_counts_are_refused(text, cause, refusal, write, asvs):
    assert cause in refusal(asvs, "--counts", write("counts.csv", text))


BIOM_FILES = ["json.biom", "hdf5.biom", "table.qza"]


@pytest.fixture
def biom_folder(write, tmp_path):
    table = biom.Table(np.array([[1000, 4], [1, 2], [5, 0]]), ["v1", "v2", "b"], ["gut", "skin"])
    write("json.biom", table.to_json("a test"))
    with h5py.File(tmp_path / "hdf5.biom", "w") as file:
        table.to_hdf5(file, "a test")
    write("table.qza", artifact((tmp_path / "hdf5.biom").read_bytes(), "feature-table.biom"))
    return tmp_path


@pytest.mark.parametrize("name", BIOM_FILES)
def test_biom_tables(name, classify, asvs, biom_folder, genus_counts):
    classify(asvs, "--counts", biom_folder / name)
    assert genus_counts() == EXPECTED


def test_a_damaged_byte_of_a_biom_is_harmless_or_gives_one_line(asvs, biom_folder):
    whole, refusals = read_features(biom_folder / "hdf5.biom", asvs), []
    for copy in damaged_copies(biom_folder / "hdf5.biom"):
        try:
            assert (read_features(copy, asvs).counts != whole.counts).nnz == 0
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 50
    assert all(line.startswith(str(copy)) and "\n" not in line for line in refusals)


def test_a_biom_whose_counts_point_outside_it_is_refused(asvs, biom_folder):
    with h5py.File(biom_folder / "hdf5.biom", "a") as file:
        file["sample/matrix/indices"][0] = 2**30
    with pytest.raises(InputError, match="damaged"):
        read_features(biom_folder / "hdf5.biom", asvs)


@pytest.mark.parametrize("name", [*BIOM_FILES, "columns.csv", "rows.csv", "mothur.txt"])
def test_the_limit_on_samples_is_exact(name, asvs, biom_folder, write):
    write("columns.csv", "id,gut,skin,Total,taxonomy\nb,1,2,3,x\n")
    write("rows.csv", "id,b,v1\ngut,1,2\nskin,3,4\nTotal,4,6\n")
    write("mothur.txt", "#Compressed Format\nname\ttotal\tgut\tskin\nb\t5\t1,5\n")
    assert read_features(biom_folder / name, asvs, most_samples=2).samples == ["gut", "skin"]
    with pytest.raises(InputError, match=f"{name}: .* limit of 1 samples"):
        read_features(biom_folder / name, asvs, most_samples=1)


MANY = [f"s{number}" for number in range(500)]


@pytest.mark.parametrize(
    "start",
    [
        f"id,{','.join(MANY)}\nb{',1' * 500}\nv1{',0.5' * 500}\n",
        "id,b,v1\n" + "".join(f"{name},1,2\n" for name in MANY) + "last,0.5,1\n",
        f"#Compressed Format\nname total {' '.join(MANY)}\nb 9 1,5\n",
        json.dumps({"columns": [{"id": name} for name in MANY]}),
    ],
    ids=["columns", "rows", "mothur", "json"],
)
def test_too_many_samples_are_refused_before_a_later_fault_is_met(start, asvs, write):
    with pytest.raises(InputError, match="limit of 10 samples"):
        read_features(write("counts.txt", start), asvs, most_samples=10)


def test_a_table_goes_with_one_file_of_features(asvs, write):
    with pytest.raises(InputError, match="one file of features, not 2"):
        read_features(write("counts.csv", "id,gut\nb,1\n"), asvs, asvs)


@pytest.mark.parametrize("option", [[], ["--counts"]])
@pytest.mark.parametrize(
    ("text", "first_id"),
    [
        ("gut\tskin\n{Vibrio}\t1001\t6\n{Treponema}\t5\t0\n", "{Vibrio}"),
        (",{Vibrio},{Treponema}\ngut,1001,5\nskin,6,0\n", "{Vibrio}"),
        ("ASV_ID,gut,skin,sequence\n4fe1,1001,6,{Vibrio}\n77ab,5,0,{Treponema}\n", "4fe1"),
    ],
)
def test_a_dada2_table_needs_no_fasta(
    text, first_id, option, classify, write, amplicons, genus_counts
):
    rows = classify(*option, write("seqtab.txt", text.format(**amplicons)))
    assert rows[0]["Feature ID"] == first_id.format(**amplicons)
    assert genus_counts() == EXPECTED


def test_mothurs_representatives_join_to_their_otus(classify, write, amplicons, genus_counts):
    headers = {"r7\tOtu01|1007|gut-skin": "Vibrio", "r2\tOtu02|5|gut": "Treponema"}
    otus = write("otus.rep.fasta", fasta({k: amplicons[genus] for k, genus in headers.items()}))
    shared = "label\tGroup\tnumOtus\tOtu01\tOtu02\n0.03\tgut\t2\t1001\t5\n0.03\tskin\t2\t6\t0\n"
    rows = classify(otus, "--counts", write("otus.shared", shared))
    assert [row["Feature ID"] for row in rows] == ["Otu01", "Otu02"]
    assert genus_counts() == EXPECTED


AWKWARD = [
    "Total",
    "sum",
    "order",
    "class",
    "taxonomy",
    "#2",
    "# soil",
    "007",
    "7",
    "1e5",
    "NA",
    "é",
]


@given(
    st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6, unique=True),
    st.booleans(),
    st.sampled_from(",;\t"),
    st.randoms(),
)
def test_every_sample_keeps_its_name_and_counts(tmp_path_factory, names, turn, separator, rng):
    folder = tmp_path_factory.mktemp("table")
    (folder / "asvs.fa").write_text(fasta({"a": "ACGT", "b": "GGCC", "c": "TTTT"}))
    samples = [*names, "blank", "large"]
    counts = [[*(rng.randrange(50) for _ in names), 0, 9000] for _ in "abc"]
    cells = [
        ["id", *samples],
        *([name, *(n or "" for n in row)] for name, row in zip("abc", counts, strict=True)),
    ]
    rows = zip(*cells, strict=True) if turn else cells
    (folder / "t.txt").write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    features = read_features(folder / "t.txt", folder / "asvs.fa")
    assert (features.samples, features.counts.toarray().tolist()) == (samples, counts)


@pytest.mark.parametrize("form", ["features in rows", "samples in rows", "mothur"])
def test_a_large_table_keeps_every_count(form, write, monkeypatch):
    monkeypatch.setattr(grid, "_MOST_UNPACKED", 0)
    counts = np.random.default_rng(0).poisson(0.5, (40, 40))
    counts[3, 5], counts[30, 35] = 1234, 10**12
    features, samples = ([f"{kind}{i}" for i in range(40)] for kind in ("Otu", "100"))
    cells = counts.astype(str).astype(object)
    cells[3, 5], cells[20:][counts[20:] == 0] = "1,234", "NA"
    rows = [["id", *samples], *([name, *row] for name, row in zip(features, cells, strict=True))]
    if form != "features in rows":
        rows = list(zip(*rows, strict=True))
    if form == "mothur":
        rows = [["0.03", name, "40", *row] for name, *row in rows]
        rows[0][:3] = "label", "Group", "numOtus"
    sequences = write("asvs.fa", fasta(dict.fromkeys(reversed(features), "ACGT")))
    read = read_features(write("counts.tsv", "\n".join(map("\t".join, rows))), sequences)
    assert (read.samples, read.counts.dtype) == (samples, np.int64)
    assert read.counts.toarray().tolist() == counts[::-1].tolist()
