"""Files are not samples: mates, lanes, barcode folders, interleaving and empty controls."""

import gzip

import pytest

from read_files import fasta, fastq, genera, other_strand, random_dna
from roughmaw.io.reads.samples import find_samples, one_sample


@pytest.fixture
def files(tmp_path):
    """Make files with one read each. Those in one string are mates, or at least share an id."""

    def make(*groups):
        paths = []
        for number, group in enumerate(groups):
            for name in group.split():
                spell = fastq if "q" in name.rpartition("/")[2].partition(".")[2] else fasta
                paths.append(tmp_path / name)
                paths[-1].parent.mkdir(parents=True, exist_ok=True)
                paths[-1].write_text(spell({f"r{number}": random_dna(60, len(paths))}))
        return paths

    return make


def shapes(samples):
    return {sample.name: [len(lane.files) for lane in sample.lanes] for sample in samples}


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["sam1F.fq sam1R.fq"], {"sam1": [2]}),
        (["SRR1_2.fq SRR1_1.fq"], {"SRR1": [2]}),
        (["a_F_filt.fq a_R_filt.fq", "b_1P.fq b_2P.fq"], {"a_filt": [2], "b": [2]}),
        (["day_1_R1.fq day_1_R2.fq", "day_2_R1.fq day_2_R2.fq"], {"day_1": [2], "day_2": [2]}),
        (["m_R1_R1.fq m_R1_R2.fq", "m_R2_R1.fq m_R2_R2.fq"], {"m_R1": [2], "m_R2": [2]}),
        (["day1.fq day2.fq"], {"day1": [1], "day2": [1]}),
        (["day_1.fq", "day_2.fq"], {"day_1": [1], "day_2": [1]}),
        (["day_1.fa day_2.fa"], {"day_1": [1], "day_2": [1]}),
        (["gut_R1.fq", "skin_R1.fq"], {"gut": [1], "skin": [1]}),
        (
            ["leaf_L1.fq", "leaf_L2.fq", "soil_S1_R1.fq soil_S1_R2.fq"],
            {"leaf_L1": [1], "leaf_L2": [1], "soil_S1": [2]},
        ),
        (
            [
                "a_b_S1_L001_R1_001.fq a_b_S1_L001_R2_001.fq a_b_S1_L001_I1_001.fq",
                "a_b_S1_L002_R1_001.fq a_b_S1_L002_R2_001.fq",
            ],
            {"a_b": [2, 2]},
        ),
        (["a_S1_L001_R1_001.fq", "a_S1_L002_R1_001.fq", "b_S2_R1_001.fq"], {"a": [1, 1], "b": [1]}),
        (["a_ACGTAC_L001_R1_001.fq", "a_ACGTAC_L001_R1_002.fq"], {"a": [1, 1]}),
        (["a_S1_R1_001_val_1.fq a_S1_R2_001_val_2.fq"], {"a": [2]}),
        (["x/a_S1_L001_R1_001.fq", "y/a_S1_L002_R1_001.fq"], {"a": [1, 1]}),
        (["x/a_S1_L001_R1_001.fq", "y/a_S1_L001_R1_001.fq"], {"x_a": [1], "y_a": [1]}),
        (["ntc_S5_L001_R1_001.fq", "ntc_S9_L001_R1_001.fq"], {"ntc_S5": [1], "ntc_S9": [1]}),
        (["x/a_R1.fq x/a_R2.fq", "y/a_R1.fq y/a_R2.fq"], {"x_a": [2], "y_a": [2]}),
        (["R1/a_R1.fq R2/a_R2.fq"], {"a": [2]}),
        (["gut/forward.fq gut/reverse.fq"], {"gut": [2]}),
        (["mouse_I1.fq", "a.fa", "a.fasta"], {"mouse_I1": [1], "a.fa": [1], "a.fasta": [1]}),
        (
            ["barcode01/x_0.fq", "barcode01/x_1.fq", "barcode02/x_0.fq"],
            {"barcode01": [1, 1], "barcode02": [1]},
        ),
        (
            ["x/fastq_pass/barcode01/a.fq", "y/fastq_pass/barcode01/b.fq"],
            {"x_barcode01": [1], "y_barcode01": [1]},
        ),
        (["FAO1_pass_my_gut_e8323b08_0.fq", "FAO1_pass_my_gut_e8323b08_1.fq"], {"my_gut": [1, 1]}),
    ],
)
def test_samples_have_the_names_of_the_metadata(groups, expected, files, tmp_path):
    assert shapes(find_samples(files(*groups))) == expected
    assert shapes(find_samples([tmp_path])) == expected


def test_the_user_can_say_what_is_paired(files):
    assert shapes(find_samples(files("left.fa right.fa"), paired=True)) == {"left": [2]}
    mates = files("a_S1_L001_R1_001.fq a_S1_L001_R2_001.fq")
    assert shapes(find_samples(mates, paired=False)) == {"a_R1": [1], "a_R2": [1]}
    assert shapes([one_sample("s", files("left.fa right.fa"))]) == {"s": [2]}
    assert shapes([one_sample("s", files("barcode01/a.fq", "barcode01/b.fq"))]) == {"s": [1, 1]}


def test_a_folder_gives_each_file_of_reads_once(files, tmp_path):
    (wanted, *_) = files(
        "fastq_pass/barcode01/a.fq", "fastq_fail/barcode01/b.fq", "._a.fq", "md5.txt"
    )
    assert [sample.files for sample in find_samples([tmp_path, wanted])] == [[wanted]]


def test_replicates_called_r1_and_r2_are_no_mates(write, amplicons):
    reads = [write(f"soil_R{n}.fq", fastq({"r": amplicons["Vibrio"][: 200 + n]})) for n in (1, 2)]
    assert shapes(find_samples(reads)) == {"soil_R1": [1], "soil_R2": [1]}


@pytest.fixture
def mates(amplicons):
    """R1 and R2 of a read of each genus."""
    first = {genus: read[:150] for genus, read in amplicons.items()}
    return first, {genus: other_strand(read)[:150] for genus, read in amplicons.items()}


@pytest.mark.parametrize("names", [("{}_R1.fq.gz", "{}_R2.fq.gz"), ("{}_1.fq.gz", "{}_2.fq.gz")])
def test_an_empty_control_is_a_sample_of_no_reads(
    names, mates, classify, refusal, write, genus_counts
):
    blank = [write(name.format("blank"), gzip.compress(b"")) for name in names]
    gut = [
        write(n.format("gut"), gzip.compress(fastq(m).encode()))
        for n, m in zip(names, mates, strict=True)
    ]
    assert "no sequences" in refusal(*blank)
    assert {row["Sample"] for row in classify(*blank, *gut)} == {"gut"}
    assert list(genus_counts().values()) == [{"blank": 0, "gut": 1}] * len(mates[0])


@pytest.mark.parametrize("suffixes", [("/1", "/2"), (" 1:N:0:7", " 2:N:0:7"), ("", "")])
def test_interleaved_mates_are_pairs(suffixes, mates, classify, refusal, write):
    records = [
        fastq({genus + suffix: reads[genus]})
        for genus in mates[0]
        for suffix, reads in zip(suffixes, mates, strict=True)
    ]
    assert "out of step" in refusal(write("odd.fq", "".join(records[:-1])))
    rows = classify(write("gut.fq", "".join(records)))
    assert genera(rows) == [row["Feature ID"] for row in rows] == list(mates[0])


@pytest.mark.parametrize("names", [("s_R1.fq", "s_R2.fq"), ("s_1.fq", "s_2.fq")])
@pytest.mark.parametrize("lost", [0, 3, 7])
def test_mates_out_of_step_are_refused(names, lost, mates, refusal, write):
    del mates[0][list(mates[0])[lost]]
    assert "out of step" in refusal(*map(write, names, map(fastq, mates)))


def test_a_missing_mate_is_refused(files, refusal):
    lanes = files("a_S1_L001_R1_001.fq a_S1_L001_R2_001.fq", "a_S1_L002_R1_001.fq")
    assert "a_S1_L002_R1_001.fq has no mate" in refusal(*lanes)
    assert "has no mate" in refusal(lanes[0], "--paired")
