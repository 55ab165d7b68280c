"""Simulated Illumina runs of gold's genes, with known members, primers, chimeras and variants."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.Data.IUPACData import ambiguous_dna_values
from numpy.typing import NDArray
from xopen import xopen

from roughmaw.io.references.builtin import load_gold
from roughmaw.words.strands import reverse_complement

V4 = ("GTGYCAGCMGCCGCGGTAA", "GGACTACNVGGGTWTCTAAT")
V3_V4 = ("CCTACGGGNGGCWGCAG", "GACTACHVGGGTATCTAATCC")

_ADAPTER = b"CTGTCTCTTATACACATCTCCGAGCCCACGAGAC"
_BASES = np.frombuffer(b"ACGT", np.uint8)
_QUALITY_BINS = np.array([11, 25, 37], np.uint8)  # as a NovaSeq writes them
_VARIANT_SHARE = 0.15  # of members, which are one base from another
_CHIMERA_SHARE = 0.05  # of reads
_PRIMER_VERSIONS = 64


class Design(NamedTuple):
    primers: tuple[str, str] = V4
    read_length: int = 250
    keeps_primers: bool = True
    longest_spacer: int = 0
    mixed_strands: bool = False


def draw_members(count: int, primers: tuple[str, str], rng: np.random.Generator) -> list[bytes]:
    """Distinct amplicons without their primers."""
    sites = primers[0], reverse_complement(primers[1].encode()).decode()
    forward, reverse = (
        "".join(f"[{ambiguous_dna_values[letter]}]" for letter in site) for site in sites
    )
    pattern = re.compile(f"{forward}([ACGT]{{200,500}}){reverse}".encode())
    inserts = sorted({match[1] for match in map(pattern.search, load_gold().sequences) if match})
    variants = round(_VARIANT_SHARE * count)
    members = [inserts[i] for i in rng.choice(len(inserts), count - variants, replace=False)]
    for relative in members[:variants]:
        place = rng.integers(len(relative))
        other = rng.choice(_BASES[relative[place] != _BASES]).tobytes()
        members.append(relative[:place] + other + relative[place + 1 :])
    return members


def write_sample(
    stem: Path,
    members: list[bytes],
    shares: NDArray[np.float64],
    pairs: int,
    design: Design,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """Write STEM_R1.fastq.gz and STEM_R2.fastq.gz, and return each member's number of pairs."""
    sources = rng.choice(len(members), pairs, p=shares)
    inserts = [members[source] for source in sources]
    chimeras = int(_CHIMERA_SHARE * pairs)
    for read, other in enumerate(rng.choice(len(members), chimeras, p=shares)):
        joint = 60 * rng.integers(1, 4)  # a few conserved stretches make most chimeras
        inserts[read] = inserts[read][:joint] + members[other][joint:]
    starts = [_primer_versions(primer, design, rng) for primer in design.primers]
    ends = list(map(reverse_complement, starts[1]))
    picks = rng.integers(_PRIMER_VERSIONS, size=(pairs, 2)).tolist()
    sense = [starts[0][i] + insert + ends[j] for insert, (i, j) in zip(inserts, picks, strict=True)]
    swapped = (rng.random(pairs) < 0.5) & design.mixed_strands
    for mate, decay in ((0, 0.03), (1, 0.12)):
        strands = zip(sense, swapped != bool(mate), strict=True)
        molecules = [reverse_complement(one) if turned else one for one, turned in strands]
        with xopen(f"{stem}_R{mate + 1}.fastq.gz", "wb", threads=0) as out:
            out.write(_sequenced(molecules, design.read_length, decay, rng))
    return np.bincount(sources[chimeras:], minlength=len(members))


def _primer_versions(primer: str, design: Design, rng: np.random.Generator) -> list[bytes]:
    def version() -> bytes:
        letters = "N" * rng.integers(design.longest_spacer + 1) + primer
        return "".join(
            rng.choice(list(ambiguous_dna_values[letter])) for letter in letters
        ).encode()

    return [version() * design.keeps_primers for _ in range(_PRIMER_VERSIONS)]


def _sequenced(
    molecules: list[bytes], length: int, decay: float, rng: np.random.Generator
) -> bytes:
    """FASTQ whose errors are as its qualities say. `decay` is the share of poor last bases."""
    text = b"".join((molecule + _ADAPTER)[:length].ljust(length, b"G") for molecule in molecules)
    letters = np.frombuffer(text, np.uint8).reshape(-1, length).copy()
    poor = 0.002 + decay * np.linspace(0, 1, length, dtype=np.float32) ** 3
    dice = rng.random(letters.shape, np.float32)
    bins = (dice > poor).astype(np.uint8) + (dice > 3 * poor)
    is_wrong = rng.random(letters.shape, np.float32) < (0.1 ** (_QUALITY_BINS / 10))[bins]
    letters[is_wrong] = _BASES[
        (_BASES.searchsorted(letters[is_wrong]) + rng.integers(1, 4, is_wrong.sum())) % 4
    ]
    rows = enumerate(zip(letters, _QUALITY_BINS[bins] + 33, strict=True))
    return b"".join(
        b"@r%d\n%s\n+\n%s\n" % (n, read.data, scores.data) for n, (read, scores) in rows
    )
