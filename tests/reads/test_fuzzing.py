"""No bytes make a parser fail with anything but a message, or a kernel with anything at all."""

from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from roughmaw.errors import InputError
from roughmaw.io.reads.counts import read_features
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.references.reader import read_reference
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.levels import LEVELS, levels_of
from roughmaw.words.strands import reverse_complement


def soup(*tokens):
    common = ["a", "b", "\n", "\n", "\r", "\t", " ", ",", ";", '"', "é", "\x00", "\x1c", "\ufeff"]
    return st.lists(st.sampled_from([*common, *tokens]), max_size=30).map("".join)


LINEAGE = soup(
    "Root", "d__", "k__", "g__", "tax=", "g:", "|", "Lineage=", "(9)", "uncultured", "a b"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "two.fa").write_text(">a\nACGT\n>b\nGGCC\n")
    return folder


def saved(folder, content, name="input"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def check(reference):
    for lineage in reference.lineages:
        assert lineage[-1]
        assert len(lineage) <= len(reference.ranks)
        assert not any(set(name) & set(";\r\n") for name in lineage)
        assert all(0 <= level < LEVELS for level in levels_of(lineage, reference.ranks))


@given(
    soup(">", "@", "+", "ACGT", "n-", "IIII") | st.binary(max_size=60),
    st.sampled_from(["r.fa", "r.ab1", "r.qza"]),
)
@example(b"ABIF" + bytes(60), "r.ab1")
def test_sequences(folder, content, name):
    with suppress(InputError):
        for record in read_sequences(saved(folder, content, name)):
            assert record.id
            assert not record.sequence.translate(None, b"ACGTRYSWKMBDHVN")
            assert record.quality is None or len(record.quality) == len(record.sequence)


@given(st.lists(LINEAGE.map(lambda text: " ".join(text.splitlines())), min_size=1, max_size=3))
def test_headers(folder, headers):
    with suppress(InputError):
        check(read_reference(saved(folder, "".join(f">{h}\nACGT\n" for h in headers))))


@given(LINEAGE, LINEAGE)
def test_taxonomy_tables(folder, one, other):
    with suppress(InputError):
        check(read_reference(folder / "two.fa", saved(folder, f"a\t{one}\nb\t{other}")))


@given(st.sampled_from(["", "id,s\na,", "s\ta\tb\n"]), soup("1", "9" * 20, ".", "e", "-", "#", "²"))
def test_count_tables(folder, start, rest):
    with suppress(InputError):
        _, samples, counts = read_features(saved(folder, start + rest), folder / "two.fa")
        assert counts.shape == (2, len(samples))
        assert (counts.data >= 0).all()


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.integers(0, 1500), st.integers(0, 130), st.text("ACGTN", max_size=9)),
        max_size=4,
    )
)
@example([(500, 60, "N" * 9), (560, 70, "")])
def test_reads_pieced_together_from_a_gene(small_index, panel, pieces):
    gene = panel[0].sequences[0]
    read = b"".join(gene[start : start + size] + junk.encode() for start, size, junk in pieces)
    for call in classify_sequences(small_index, [read, reverse_complement(read)], threads=1):
        assert call.taxon or call.note
        assert call.taxon == call.lineage[: len(call.taxon)]
        assert all(0 <= confidence <= 1 for confidence in call.confidences)
