import io

import pytest
from Bio.SeqIO.QualityIO import FastqGeneralIterator
from hypothesis import given
from hypothesis import strategies as st

from roughmaw import InputError
from roughmaw.io.reads import fastq

reads = st.lists(st.lists(st.tuples(st.sampled_from("ACGTN"), st.sampled_from("@+I#")), min_size=1))


def parsed(text, size):
    batches = list(fastq.read_fastq(io.BytesIO(text.encode()), size))
    assert all(len(batch.headers) == size for batch in batches[:-1])
    return [(h, s.decode(), q.decode()) for batch in batches for h, s, q in batch.records()]


@given(
    reads,
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(3, 30),
    st.integers(1, 4),
    st.booleans(),
)
def test_any_layout_gives_biopythons_records(reads, ending, width, size, ends_in_newline):
    def wrapped(letters):
        return [
            ("".join(letters))[start : start + width] for start in range(0, len(letters), width)
        ]

    lines = []
    for number, read in enumerate(reads):
        bases, scores = zip(*read, strict=True)
        lines += [f"@r{number} é", *wrapped(bases), "+", *wrapped(scores), *[""] * (number % 2)]
    expected = list(FastqGeneralIterator(io.StringIO("\n".join(lines))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fastq, "_FIRST_CHUNK", width)
        assert parsed(ending.join(lines) + ending * ends_in_newline, size) == expected


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("b\nAC\n+\nII\n", "line 10 should start"),
        ("@b\nAC\n", "line 10 is cut short"),
        ("@b\nAC\n+\nIII\n", "line 10 has 2 bases but 3"),
        ("@b\nEF\n+\nII\n", r"'b' \(line 10\) holds 'E'"),
        ("@\nAC\n+\nII\n", "line 10 has no id"),
    ],
)
def test_a_fault_names_its_line(last, cause):
    with pytest.raises(InputError, match=cause):
        parsed("@a\nA\n+\nI\n" * 2 + "\n" + last, 2)


def test_gaps_go_with_their_qualities():
    assert parsed("\ufeff@a\na-u\n+\n123\n@e\n\n+\n\n", 9) == [("a", "AT", "13"), ("e", "", "")]
