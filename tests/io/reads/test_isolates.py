from pathlib import Path

import pytest

from read_files import fasta, genera, other_strand, random_dna, trace
from roughmaw.io.reads.isolates import assemble
from roughmaw.io.reads.trace_names import group_traces

GENE = random_dna(500)


@pytest.mark.parametrize(
    ("stems", "expected"),
    [
        ("a_R a_F", {"a": "a_F a_R"}),
        ("a1F a1R a2F a2R", {"a1": "a1F a1R", "a2": "a2F a2R"}),
        ("s_8F s_8R s_9F s_9R", {"s_8": "s_8F s_8R", "s_9": "s_9F s_9R"}),
        ("a-1492R_B01 a-27F_A01", {"a": "a-27F_A01 a-1492R_B01"}),
        ("a_27F a_515F a_1492R", {"a": "a_27F a_515F a_1492R"}),
        ("27F_a 1492R_a", {"a": "27F_a 1492R_a"}),
        ("a.fwd a.rev", {"a": "a.fwd a.rev"}),
        ("p_F_1 p_F_2 p_R_1 p_R_2", {"p_1": "p_F_1 p_R_1", "p_2": "p_F_2 p_R_2"}),
        ("a_1 a_2", {"a_1": "a_1", "a_2": "a_2"}),
        ("s_1F s_2R", {"s_1F": "s_1F", "s_2R": "s_2R"}),
        ("p_F_1 p_F_2 p_R_3", {"p_F_1": "p_F_1", "p_F_2": "p_F_2", "p_R_3": "p_R_3"}),
    ],
)
def test_traces_go_together_by_their_primers(stems, expected):
    groups = group_traces(Path(f"{stem}.ab1") for stem in stems.split())
    assert {name: " ".join(file.stem for file in files) for name, files in groups} == expected


@pytest.fixture
def join(write):
    """Assemble traces, given along the gene as lists of (bases, quality); the last is reverse."""

    def run(*traces):
        files = []
        for number, parts in enumerate(traces, start=1):
            bases, qualities = "".join(b for b, _ in parts), [q for b, q in parts for _ in b]
            if number == len(traces):
                files.append(write("a_R.ab1", trace("id", other_strand(bases), qualities[::-1])))
            else:
                files.append(write(f"a_{number}00F.ab1", trace("id", bases, qualities)))
        records, remarks = assemble("a", files)
        return [record.sequence.decode() for record in records], " ".join(remarks)

    return run


def test_poor_ends_are_cut_and_the_rest_is_joined(join):
    forward = [(random_dna(30, 1), 5), (GENE[:300], 40), (random_dna(90, 2), 5)]
    assert join(forward, [(random_dna(90, 3), 5), (GENE[200:], 40)]) == ([GENE], "")


@pytest.mark.parametrize(
    "slip", ["N", other_strand(GENE[250]), GENE[250] + "A", GENE[250] + "N", ""]
)
def test_the_surer_trace_wins(join, slip):
    doubtful = [(GENE[:250], 18), (slip, 15), (GENE[251:300], 18)]
    assert join(doubtful, [(GENE[200:], 50)]) == ([GENE], "")


def test_a_doubtful_base_with_no_second_witness_is_unknown(join):
    (joined,), _ = join([(GENE[:99], 40), (GENE[99], 8), (GENE[100:300], 40)], [(GENE[200:], 40)])
    assert joined == f"{GENE[:99]}N{GENE[100:]}"


def test_a_third_trace_closes_the_gap_between_two(join):
    ends = [(GENE[:200], 40)], [(GENE[300:], 40)]
    (joined,), remark = join(*ends)
    assert joined == GENE[:200] + "N" * 10 + GENE[300:]
    assert "do not overlap" in remark
    assert join(*ends, [(GENE[150:350], 40)]) == ([GENE], "")


def test_a_failed_trace_is_pointed_out(join):
    sequences, remark = join([(GENE[:300], 40)], [(GENE[200:], 4)])
    assert sequences == [GENE[:300]]
    assert "a_R.ab1 has no stretch of good quality" in remark


def test_two_organisms_are_not_blended(join):
    other = "".join(other_strand(base) if i % 15 == 0 else base for i, base in enumerate(GENE))
    sequences, remark = join([(GENE[:350], 40)], [(other[150:], 40)])
    assert sequences == [GENE[:350], other_strand(other[150:])]
    assert "two organisms" in remark


def test_a_folder_gives_a_row_a_sequence_and_strains_for_each_isolate(
    classify, write, amplicons, tmp_path, read_table
):
    (tmp_path / "plate").mkdir()
    vibrio, treponema = amplicons["Vibrio"], amplicons["Treponema"]
    write("plate/sea 1_27F.ab1", trace("A01", vibrio[:170]))
    write("plate/sea 1_1492R.ab1", trace("B01", other_strand(vibrio[90:])))
    write("plate/gum.ab1", trace("C01", treponema))
    write("plate/dud.ab1", trace("D01", "NNNNN", [1] * 5))
    strains = write("s.fa", fasta({"1 Vibrio maris T": vibrio, "2 Treponema oris T": treponema}))
    rows = classify(tmp_path / "plate", "--species", strains)
    assert [(row["Feature ID"], row["Species"], row["Note"]) for row in rows] == [
        ("dud", "", "empty"),
        ("gum", "Treponema oris", ""),
        ("sea_1", "Vibrio maris", ""),
    ]
    assert (tmp_path / "out_isolates.fasta").read_text().split()[-1] == vibrio
    nearest = read_table(tmp_path / "out_strains.tsv")[-1]
    assert (nearest["Strain"], nearest["Identity"]) == ("1 Vibrio maris T", "100.00")

    assert len(classify(tmp_path / "plate", "--single")) == 4
    assert not (tmp_path / "out_strains.tsv").exists()
    assert genera(classify(tmp_path / "out_isolates.fasta"))[1:] == [
        "Treponema",
        "Vibrio",
        "Vibrio",
    ]
    assert (tmp_path / "out_isolates.fasta").exists()


def test_traces_of_any_name_can_be_paired(classify, refusal, write, amplicons):
    gene = amplicons["Vibrio"]
    files = (
        write("x.ab1", trace("x", gene[:170])),
        write("y.ab1", trace("y", other_strand(gene[90:]))),
    )
    assert genera(classify(*files, "--paired")) == ["Vibrio"]
    assert "is alone" in refusal(files[0], "--paired")


def test_a_file_of_the_users_is_not_overwritten(refusal, write):
    write("out_isolates.fasta", ">mine\nACGT\n")
    assert "is not an earlier result" in refusal(write("a.ab1", trace("a", GENE)))
