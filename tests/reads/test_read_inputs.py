"""Reads as users bring them, through the command."""

import bz2
import gzip
import lzma

import pytest

from read_files import artifact, fasta, fastq, genera, other_strand, random_dna, trace
from roughmaw import open_index
from roughmaw.io.reads.batch import ReadBatch
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.samples import find_samples
from roughmaw.io.references.writer import write_reference
from roughmaw.reads import classify as calling
from roughmaw.reads import table
from roughmaw.reads.merging import merge_mates
from roughmaw.reads.table import write_each_sample, write_reads

SAVED_AS = {
    "r.fastq": fastq,
    "r.fa.gz": lambda reads: gzip.compress(fasta(reads).encode()),
    "r.fq.bz2": lambda reads: bz2.compress(fastq(reads).encode()),
    "r.fa.xz": lambda reads: lzma.compress(fasta(reads).encode()),
    "r.qza": lambda reads: artifact(fasta(reads)),
    "r.ab1": lambda reads: trace(*next(iter(reads.items()))),
    "lower.fa": lambda reads: fasta({k: v.lower().replace("t", "u") for k, v in reads.items()}),
    "wrapped.fa": lambda reads: fasta({k: f"{v[:60]}\n{v[60:]}\n" for k, v in reads.items()}),
    "windows.fa": lambda reads: "\ufeff" + fasta(reads).strip().replace("\n", "\r\n"),
    "aligned.fa": lambda reads: fasta({k: f"..{v[:9]}--{v[9:]}." for k, v in reads.items()}),
    "described é.fa": lambda reads: fasta({f"{k} Ünïcode; more": v for k, v in reads.items()}),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_any_way_of_saving_gives_the_clean_result(name, classify, write, amplicons):
    reads = {"first": amplicons["Vibrio"]}
    clean = classify(write("clean.fasta", fasta(reads)))
    assert classify(write(name, SAVED_AS[name](reads))) == clean
    assert genera(clean) == ["Vibrio"]


def test_a_row_has_its_evidence(classify, write, amplicons, panel):
    read = amplicons["Bacteroides"]
    (row,) = classify(write("r.fa", fasta({"r": read[:99] + other_strand(read[99]) + read[100:]})))
    assert list(row)[:3] == ["Feature ID", "Taxon", "Confidence"]
    confidences = list(map(float, row["Confidences"].split(";")))
    assert confidences == sorted(confidences, reverse=True)
    assert (len(confidences), confidences[-1]) == (6, float(row["Confidence"]))
    assert read.encode() in panel[0].sequences[panel[0].ids.index(row["Nearest"])]
    assert float(row["Distance"]) == round(1 / len(read), 4)


def test_the_lineage_is_cut_at_the_confidence_asked_for(classify, write, panel):
    reads = write("r.fa", fasta({"r": panel[1].sequences[0][:200].decode()}))
    (uncut,) = classify(reads, "--confidence", 0)
    assert uncut["Taxon"] == uncut["Lineage"]
    confidences = list(map(float, uncut["Confidences"].split(";")))
    for cutoff in {*confidences, min(1, confidences[0] + 0.0001)}:
        kept = uncut["Lineage"].split(";")[: sum(value >= cutoff for value in confidences)]
        assert classify(reads, "--confidence", cutoff)[0]["Taxon"] == (
            ";".join(kept) or "Unassigned"
        )


def test_either_strand_gives_the_same_row(classify, write, amplicons):
    read = amplicons["Treponema"]
    plus, minus = classify(write("r.fa", fasta({"r": read}) + fasta({"r": other_strand(read)})))
    assert (plus.pop("Strand"), minus.pop("Strand")) == ("+", "-")
    assert plus == minus


def test_regions_ambiguity_and_adapters_in_one_file(classify, write, panel):
    gene, genus = panel[0].sequences[0].decode(), panel[0].lineages[0][-1]
    reads = {
        "whole": gene,
        "start": gene[:300],
        "end": gene[-400:],
        "codes": gene[500:600] + "RYK" + gene[603:760],
        "joined": gene[340:540] + "N" * 12 + gene[620:800],
        "adapters": random_dna(45) + gene[500:780] + random_dna(50, 1),
        "operon": other_strand(random_dna(2500) + gene + random_dna(900, 1)),
    }
    rows = classify(write("r.fa", fasta(reads)))
    assert genera(rows) == [genus] * len(reads)
    assert max(float(row["Distance"]) for row in rows) < 0.012


def test_a_row_depends_on_its_read_alone(classify, write, amplicons, monkeypatch):
    together = classify(write("r.fa", fasta(amplicons)), "--threads", 1)
    monkeypatch.setattr(table, "_READS_AT_ONCE", 3)
    backwards = write("b.fa", fasta(dict(reversed(amplicons.items()))))
    assert classify(backwards, "--threads", 2) == together[::-1]
    assert genera(together) == list(amplicons)


def test_identical_reads_are_computed_once_in_bounded_memory(monkeypatch):
    seen = []

    def lengths(batch):
        seen.extend(batch)
        return list(map(len, batch))

    batches = [[b"A", b"CC", b"A"], [b"CC", b"GGG"], [b"A"]]
    assert list(calling.map_distinct(lengths, batches, 2)) == [[1, 2, 1], [2, 3], [1]]
    assert sorted(seen) == [b"A", b"CC", b"GGG"]
    monkeypatch.setattr(calling, "_REMEMBERED_BYTES", 0)
    assert list(calling.map_distinct(lengths, batches, 2)) == [[1, 2, 1], [2, 3], [1]]
    assert len(seen) == 3 + 5


def test_sizes_count_and_repeated_ids_keep_their_rows(classify, write, amplicons, genus_counts):
    text = fasta({"a;size=7;": amplicons["Vibrio"], "=b": amplicons["Vibrio"]})
    rows = classify(write("gut.fa", text + fasta({"=b": amplicons["Treponema"]})))
    assert [row["Feature ID"] for row in rows] == ["a", "'=b", "'=b"]
    assert genus_counts() == {"g__Treponema": {"gut": 1}, "g__Vibrio": {"gut": 8}}


def test_a_pair_is_one_call_and_one_count(classify, write, amplicons, genus_counts):
    read = amplicons["Vibrio"]
    first = write("s_L001_R1_001.fastq", fastq({"p/1": read[:150]}))
    second = write("s_L001_R2_001.fastq", fastq({"p/2": other_strand(read)[:150]}))
    whole = classify(write("whole.fa", fasta({"p": read})))
    assert classify(first, second) == classify(second, first) == whole
    assert genus_counts() == {"g__Vibrio": {"s": 1}}
    assert len(classify(first, second, "--single")) == 2


def test_junk_is_unassigned_with_its_reason(classify, write, amplicons, genus_counts):
    reads = {
        "random": (random_dna(800), "no match"),
        "repeat": ("TTAGGG" * 50, "no match"),
        "island": (random_dna(300) + amplicons["Vibrio"][:90] + random_dna(300, 1), "no match"),
        "homopolymer": ("A" * 300, "no match"),
        "unknown": ("N" * 300, "too few known bases"),
        "short": (amplicons["Vibrio"][:49], "too short"),
        "empty": ("", "empty"),
    }
    text = fasta({name: read for name, (read, _) in reads.items()})
    *junk, good = classify(write("r.fa", text + fasta({"good": amplicons["Vibrio"]})))
    assert [(r["Taxon"], r["Note"]) for r in junk] == [("Unassigned", n) for _, n in reads.values()]
    assert genera([good]) == ["Vibrio"]
    assert genus_counts()["Unassigned"] == {"r": len(reads)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (">ok\nACGT\n>p\nMKVLEQF\n", "record 'p' (line 3)"),
        (gzip.compress(fasta({"r": random_dna(9000)}).encode(), mtime=0)[:-200], "cut short"),
        ("<!DOCTYPE html>\n<h1>404</h1>", "web page"),
        ("\n", "no sequences"),
        ("@r\nACGT\n+\nII\n", "4 bases but 2 qualities"),
    ],
)
def test_broken_files_are_refused(content, cause, refusal, write):
    error = refusal(write("bad.fa", content))
    assert "bad.fa" in error
    assert cause in error


def test_no_input_is_overwritten(refusal, write, amplicons, tmp_path):
    assert "also an input" in refusal(write("out.tsv", fasta(amplicons)))
    (tmp_path / "out.tsv").unlink()
    (tmp_path / "out_counts").mkdir()
    assert "also an input" in refusal(write("out_counts/genus.tsv", fasta(amplicons)))


def test_organelles_are_flagged_and_can_be_left_out(
    roughmaw, write, amplicons, tmp_path, read_table
):
    lineages = {
        "Bacteria;Cyanobacteria;Cyanobacteriia;Chloroplast;": amplicons["Bacteroides"],
        "Bacteria;Proteobacteria;Alphaproteobacteria;Rickettsiales;Mitochondria;": amplicons[
            "Vibrio"
        ],
        "Bacteria;Spirochaetes;Spirochaetia;Spirochaetales;Spirochaetaceae;Treponema;": amplicons[
            "Treponema"
        ],
    }
    reference, reads = (
        write("ref.fa", fasta(lineages)),
        write("r.fa", fasta(dict(enumerate(lineages.values())))),
    )
    options = ["--exclude", "chloroplast", "--exclude", "Mitochondria", "-o", tmp_path / "t.tsv"]
    roughmaw("classify", reads, "--reference", reference, *options)
    assert [r["Note"] for r in read_table(tmp_path / "t.tsv")] == [
        "chloroplast",
        "mitochondria",
        "",
    ]
    assert read_table(tmp_path / "t_counts" / "phylum.tsv") == [
        {"Feature ID": "d__Bacteria;p__Spirochaetes", "r": "1"}
    ]


@pytest.mark.parametrize("stray", ["", "T"])
@pytest.mark.parametrize("kept", [100, 150])
def test_a_tail_of_g_is_no_part_of_a_read(kept, stray, classify, write, panel):
    def files(name, tail):
        inserts = dict(enumerate(gene[340:800].decode() for gene in panel[0].sequences))
        mates = (
            {k: v[:kept] for k, v in inserts.items()},
            {k: other_strand(v)[:kept] for k, v in inserts.items()},
        )
        return [
            write(f"{name}_R{n}.fq", fastq({k: read + tail for k, read in reads.items()}))
            for n, reads in enumerate(mates, start=1)
        ]

    cut, dark = files("cut", ""), files("dark", "G" * 70 + stray + "G" * 60)
    truth = [lineage[-1] for lineage in panel[0].lineages]
    assert genera(classify(*dark)) == genera(classify(*cut)) == truth
    assert [bool(row["Lineage"]) for row in classify(dark[0])] == [True] * len(truth)


def test_no_real_gene_is_taken_for_a_tail_of_g(gold):
    cuts = [gene[:stop] for gene in gold.sequences[::50] for stop in range(100, 1400, 7)]
    kept = merge_mates(ReadBatch.of([Record("r", cut) for cut in cuts])).reads.sequences()
    assert sum(map(bytes.__ne__, kept, cuts)) < len(cuts) / 2000


def test_a_table_for_each_sample_equals_each_sample_alone(tmp_path, gold):
    write_reference(gold, range(0, 60, 20), tmp_path / "reference.fasta")
    index = open_index(tmp_path / "reference.fasta")
    for name, genes in {"a": [0, 20], "blank": [], "b": [20, 40]}.items():
        reads = (b">r%d\n%s\n" % (n, gold.sequences[n][500:700]) for n in genes)
        (tmp_path / f"{name}.fa").write_bytes(b"".join(reads))
    samples = find_samples([tmp_path / f"{name}.fa" for name in ("a", "blank", "b")])
    paths = [tmp_path / f"{sample.name}.tsv" for sample in samples]
    together = list(write_each_sample(index, samples, paths, 0.5))
    for sample, path, counted in zip(samples, paths, together, strict=True):
        assert write_reads(index, [sample], tmp_path / "alone.tsv", 0.5) == counted
        assert path.read_text() == (tmp_path / "alone.tsv").read_text()
