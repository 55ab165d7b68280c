"""Small files of reads, as text or bytes."""

import io
import random
import struct
from zipfile import ZipFile

from roughmaw.words.strands import reverse_complement


def fasta(reads):
    return "".join(f">{name}\n{read}\n" for name, read in reads.items())


def fastq(reads):
    return "".join(f"@{name}\n{read}\n+\n{'@' * len(read)}\n" for name, read in reads.items())


def other_strand(read):
    return reverse_complement(read.encode()).decode()


def random_dna(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def artifact(text, member="dna-sequences.fasta"):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(f"0f3a/data/{member}", text)
    return content.getvalue()


def trace(name, bases, qualities=None):
    """The least of the ABIF format: a header, the values, and a directory of them."""
    tags = [(b"SMPL", 1, 18, bytes([len(name)]) + name.encode()), (b"PBAS", 2, 2, bases.encode())]
    tags.append((b"PCON", 2, 2, bytes(qualities or [40] * len(bases))))
    values = directory = b""
    for tag, number, kind, value in tags:
        directory += struct.pack(
            ">4sI2H4I", tag, number, kind, 1, *[len(value)] * 2, 30 + len(values), 0
        )
        values += value
    head = struct.pack(">4sH4sI2H3I", b"ABIF", 101, b"tdir", 1, 1023, 28, 3, 84, 30 + len(values))
    return head + values + directory


def genera(rows):
    return [row["Taxon"].rpartition(";g__")[2] for row in rows]
