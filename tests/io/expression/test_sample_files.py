"""A folder of per-sample counts is a table, and one such file is one sample."""

import gzip
import os

import numpy as np
import pytest

from roughmaw.errors import InputError
from roughmaw.io.expression import read_labelled_table, read_new_samples
from roughmaw.io.stamp import stamp

GENES = [f"ENSG{number:011}" for number in range(30)]
SYMBOLS = [f"ABC{number}" for number in range(30)]
SAMPLES = ["001", "gut_2", "s3", "s4", "s5", "s6"]
COUNTS = np.random.default_rng(0).integers(10, 5000, (6, 30))
STAR_COUNTERS = "".join(f"N_{n}\t9\t9\t9\n" for n in ("unmapped", "multimapping", "noFeature"))
GDC_HEADER = "gene_id gene_name gene_type unstranded stranded_first stranded_second tpm_unstranded"
TOOLS = {  # a file's path, its first lines, a gene's line and its last lines
    "salmon": (
        "{}_quant/quant.sf",
        "Name Length EffectiveLength TPM NumReads\n",
        "{gene} 900 750.5 1.25 {count}.000\n",
        "",
    ),
    "kallisto": (
        "{}/abundance.tsv",
        "target_id length eff_length est_counts tpm\n",
        "{gene} 900 750.5 {count} 1.25\n",
        "",
    ),
    "RSEM": (
        "{}.genes.results",
        "gene_id transcript_id(s) length effective_length expected_count TPM FPKM\n",
        "{gene} T1,T2 900.00 750.50 {count}.00 1.25 2.50\n",
        "",
    ),
    "STAR": ("{}_ReadsPerGene.out.tab", STAR_COUNTERS, "{gene} {count} {half} {half}\n", ""),
    "stranded STAR": ("{}/ReadsPerGene.out.tab", STAR_COUNTERS, "{gene} {half} 1 {count}\n", ""),
    "GDC": (
        "{}.rna_seq.augmented_star_gene_counts.tsv",
        f"#gene-model:GENCODE\n{GDC_HEADER}\nN_unmapped   9 9 9 \n",
        "{gene} {symbol} protein_coding {count} {half} {half} 1.25\n",
        "",
    ),
    "HTSeq": ("{}.htseq.counts.gz", "", "{gene} {count}\n", "__no_feature 9\n__ambiguous 9\n"),
    "cut down": ("{}.txt", "", "{gene} {count}\n", ""),
}


def write_sample(folder, tool, sample, genes=range(30)):
    name, start, line, end = TOOLS[tool]
    counts = COUNTS[SAMPLES.index(sample)]
    lines = [
        line.format(gene=GENES[g], symbol=SYMBOLS[g], count=counts[g], half=counts[g] // 2)
        for g in genes
    ]
    content = "".join([start, *lines, end]).replace(" ", "\t").encode()
    path = folder / name.format(sample)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


@pytest.fixture
def folder(tmp_path):
    """It holds the labels, too."""
    rows = [f"{sample},{place % 2}\n" for place, sample in enumerate(SAMPLES)]
    (tmp_path / "labels.csv").write_text("sample,class\n" + "".join(reversed(rows)))
    return tmp_path


def fill(folder, tool):
    return [write_sample(folder, tool, sample) for sample in SAMPLES]


def read(folder):
    return read_labelled_table(folder, folder / "labels.csv")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_folder_is_a_table(tool, folder):
    fill(folder, tool)
    write_sample(folder, tool, "s4", np.random.default_rng(0).permutation(30))
    table = read(folder)
    assert (table.samples, table.genes) == (SAMPLES, GENES)
    assert table.labels.tolist() == list("010101")
    assert table.values.tolist() == COUNTS.tolist()
    assert table.symbols == (dict(zip(GENES, SYMBOLS, strict=True)) if tool == "GDC" else {})


@pytest.mark.parametrize("tool", TOOLS)
def test_one_file_is_one_sample(tool, tmp_path):
    new = read_new_samples(write_sample(tmp_path, tool, "gut_2"), GENES[::-1])
    assert (new.samples, new.values.tolist()) == (["gut_2"], [COUNTS[1, ::-1].tolist()])


def test_a_file_may_have_been_through_a_spreadsheet(tmp_path):
    path = write_sample(tmp_path, "salmon", "s3")
    text = path.read_text().replace("NumReads", "Num Reads") + "Total\t\t\t\t99\n"
    path.write_text("Patient 3\n\n" + text.replace("\t", ";").replace(".", ","))
    new = read_new_samples(path, [*GENES, "Total"])
    assert new.values[:, new.found].tolist() == [COUNTS[2].tolist()]


def test_a_model_of_symbols_finds_them_beside_the_ids(tmp_path):
    new = read_new_samples(write_sample(tmp_path, "GDC", "s3"), SYMBOLS)
    assert new.values.tolist() == [COUNTS[2].tolist()]


def test_a_header_names_a_lone_sample(tmp_path):
    (path := tmp_path / "new.tsv").write_text("gene\t1001\nTP53\t5\nMYC\t7\nESR1\t9\n")
    assert read_new_samples(path, ["TP53", "MYC"]).samples == ["1001"]


def test_genes_go_before_isoforms(folder):
    for path in fill(folder, "RSEM"):
        isoforms = "transcript_id\texpected_count\tIsoPct\nT1\t5\t100\n"
        path.with_name(path.name.replace("genes", "isoforms")).write_text(isoforms)
    assert read(folder).genes == GENES


def test_a_run_that_left_no_counts_is_named(folder, caplog):
    fill(folder, "salmon")
    (folder / "s7_quant").mkdir()
    assert read(folder).samples == SAMPLES
    assert "no sample's counts were found in 's7_quant'" in caplog.text


def test_libraries_of_two_kinds_are_pointed_out(folder, caplog):
    fill(folder, "STAR")[-1].unlink()
    write_sample(folder, "stranded STAR", "s6")
    assert read(folder).values.tolist() == COUNTS.tolist()
    assert "5 × unstranded, 1 × stranded_second" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: "", "did the run finish"),
        (lambda text: text.partition("\n")[0], "there are no genes"),
        (lambda text: text[:-20], "line 31: the line is cut short"),
        (lambda text: text.rpartition("ENSG")[0], f"it lacks '{GENES[-1]}'"),
        (lambda text: text.replace(".000", "x", 1), "line 2, column 5: .* is no count"),
        (lambda text: text + text.partition("\n")[2], "its genes are repeated"),
    ],
)
def test_a_broken_sample_is_refused_by_name(spoil, message, folder):
    path = fill(folder, "salmon")[2]
    path.write_text(spoil(path.read_text()))
    with pytest.raises(InputError, match=f"s3_quant/quant.sf.*{message}"):
        read(folder)


@pytest.mark.parametrize("tool", ["salmon", "kallisto", "RSEM", "stranded STAR", "GDC"])
def test_a_file_that_is_cut_inside_its_last_number_is_refused(tool, tmp_path):
    path = write_sample(tmp_path, tool, "s3")
    path.write_bytes(path.read_bytes()[:-2])
    with pytest.raises(InputError, match=f"{path.name}: .*cut short"):
        read_new_samples(path, GENES)


def test_plain_lists_may_lack_the_last_line_break_if_all_do(folder):
    first, *others = fill(folder, "cut down")
    for path in others:
        path.write_text(path.read_text().rstrip())
    with pytest.raises(InputError, match=r"gut_2\.txt: .*cut short"):
        read(folder)
    first.write_text(first.read_text().rstrip())
    assert read(folder).values.tolist() == COUNTS.tolist()


def test_a_folder_needs_one_tools_counts_once_for_each_sample(folder):
    (folder / "empty").mkdir()
    with pytest.raises(InputError, match="holds no sample's counts"):
        read_new_samples(folder / "empty", GENES)
    fill(folder, "salmon")[-1].unlink()
    write_sample(folder, "RSEM", "s6")
    with pytest.raises(InputError, match="'s6' have another kind of file"):
        read(folder)
    write_sample(folder / "again", "RSEM", "s6")
    write_sample(folder, "RSEM", "s5")
    with pytest.raises(InputError, match="are both the sample 's6'"):
        read(folder)


def test_a_folders_stamp_follows_its_samples(folder):
    path = fill(folder, "salmon")[0]
    stamps = [stamp([folder])]
    (path.parent / "cmd_info.json").write_text("{}")
    assert stamp([folder]) == stamps[0]
    path.write_text(path.read_text().replace("1.25", "1.26"))
    os.utime(path, (0, 0))
    stamps.append(stamp([folder]))
    path.parent.rename(folder / "002_quant")
    stamps.append(stamp([folder]))
    assert len(set(stamps)) == 3
