import pytest

from read_files import other_strand, random_dna
from roughmaw.io.reads.batch import ReadBatch
from roughmaw.io.reads.record import Record
from roughmaw.reads.merging import merge_mates


def merged(*mates):
    batches = [
        ReadBatch.of([Record("r", read.encode(), scores.encode())]) for read, scores in mates
    ]
    (record,) = merge_mates(*batches).reads.records()
    return record.sequence.decode(), record.quality.decode()


@pytest.mark.parametrize("length", [90, 150, 200, 285])
def test_mates_merge_to_the_insert_without_adapters(length):
    insert = random_dna(length)
    first = (insert + random_dna(99, 1))[:150]
    second = (other_strand(insert) + random_dna(99, 2))[:150]
    assert merged((first, "I" * 150), (second, "I" * 150))[0] == insert


def test_the_surer_base_wins_and_qualities_add_up():
    insert = random_dna(100)
    first = insert[:50] + other_strand(insert[50]) + insert[51:70]
    sequence, scores = merged((first, "+" * 70), (other_strand(insert)[:70], "5" * 70))
    assert sequence == insert
    assert [ord(scores[place]) - 33 for place in (0, 40, 50, 99)] == [10, 30, 10, 20]


def test_mates_that_do_not_meet_are_joined():
    first, second = random_dna(150), random_dna(150, 1)
    sequence, _ = merged((first, "I" * 150), (other_strand(second), "I" * 150))
    assert sequence == first + "N" * 10 + second
