"""The built-in sets of 16S genes with their lineages."""

import csv
from collections import Counter
from pathlib import Path

from roughmaw.io.download import obtain
from roughmaw.io.files import PathLike
from roughmaw.io.reads.sequences import read_sequences
from roughmaw.io.references.lineages import LabelledSequences
from roughmaw.locations import RESOURCES

_PER_PHYLUM = 1000
_RDP_ID_LENGTH = 10
# mothur files them under Proteobacteria, which this training set calls Pseudomonadota.
_MITOCHONDRIA = (
    "Bacteria",
    "Pseudomonadota",
    "Alphaproteobacteria",
    "Rickettsiales",
    "Mitochondria",
)
# RDP's one eukaryote is the gene of maize's mitochondrion, under the lineage of the plant.
_MAIZE = ("Eukaryota", "Plantae", "Liliopsida", "Poales", "Poaceae", "Zea")


def load_gold() -> LabelledSequences:
    records = list(read_sequences(RESOURCES / "bundled" / "rRNA16S.gold.fasta.xz"))
    return LabelledSequences(
        [record.id for record in records],
        [record.sequence for record in records],
        [_lineage(record.header.rpartition("\t")[2]) for record in records],
    )


def load_rdp19(mirror: PathLike | None = None) -> LabelledSequences:
    """RDP's training set 19, with the mitochondria that mothur's edition adds to it."""
    edition = read_training_set(obtain("rdp19", mirror)["rdp_trainset19_pds.rda"])
    genes = LabelledSequences([], [], [])
    for name, sequence, lineage in zip(*edition[:3], strict=True):
        is_mitochondrial = "Mitochondria" in lineage or lineage == _MAIZE
        if is_mitochondrial or lineage[0] != "Eukaryota":  # the others are hosts' nuclear 18S
            genes.ids.append(name)
            genes.sequences.append(sequence)
            genes.lineages.append(_MITOCHONDRIA if is_mitochondrial else lineage)
    return genes


def load_rdp3000(mirror: PathLike | None = None) -> LabelledSequences:
    """The paper's set: the first 1,000 listed genes of each phylum."""
    files = obtain("rdp3000", mirror)
    sequence_of: dict[str, bytes] = {}
    for name in ("rdp_trainset7.rda", "rdp_trainset6.rda"):
        training_set = read_training_set(files[name])
        for long_id, sequence in zip(training_set.ids, training_set.sequences, strict=True):
            sequence_of.setdefault(long_id[-_RDP_ID_LENGTH:], sequence)
    stand_ins = {row[0]: row[1] for row in _rows(RESOURCES / "rdp3000_stand_ins.tsv", "\t")}

    chosen = LabelledSequences([], [], [])
    seen: Counter[str] = Counter()
    for rdp_id, phylum, *lower_ranks in _rows(files["taxonomy.csv"], ","):
        seen[phylum] += 1
        if seen[phylum] <= _PER_PHYLUM:
            chosen.ids.append(rdp_id)
            chosen.sequences.append(sequence_of[stand_ins.get(rdp_id, rdp_id)])
            chosen.lineages.append(("Bacteria", phylum, *lower_ranks))
    return chosen


def read_training_set(path: Path) -> LabelledSequences:
    import rdata

    (table,) = rdata.read_rda(path).values()
    return LabelledSequences(
        list(map(str, table["id"])),
        [sequence.upper().encode() for sequence in table["sequence"]],
        list(map(_lineage, table["taxonomy"])),
    )


def _lineage(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.strip(";").split(";"))


def _rows(path: Path, delimiter: str) -> list[list[str]]:
    return list(csv.reader(path.read_text().splitlines()[1:], delimiter=delimiter))
