"""A study's features: ASVs where its reads are accurate enough, else pooled organisms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from roughmaw.errors import InputError
from roughmaw.io.files import Drafts, PathLike
from roughmaw.io.reads.samples import Sample
from roughmaw.io.tsv import tsv_field
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.asvs.cuts import LONG_READ
from roughmaw.studies.asvs.methods import asv_methods
from roughmaw.studies.asvs.table import find_asvs
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.files import FEATURE_COUNTS, FEATURE_SEQUENCES
from roughmaw.studies.intermediates import forget_others, kept, place_for
from roughmaw.studies.samples import store_amplicons

Steps = dict[str, NDArray[np.int64]]

# Unpaired or few reads are pooled unless ASVs explain this share of them. Few long reads are free
# of errors, so among them ASVs miss the rarer organisms long before they miss half of the reads.
_EXPLAINED_OF_SHORT, _EXPLAINED_OF_LONG = 0.5, 0.85
_FEW_READS = 2000


def kept_features(samples: Sequence[Sample], work: Path, threads: int | None) -> FeatureTable:
    """Only the steps whose files the folder `work` lacks are done."""
    files, names = store_amplicons(samples, work, threads), [sample.name for sample in samples]
    forget_others(files)
    path = place_for(work, ".features", [file.name for file in files], __file__)
    return FeatureTable.load(kept(path, lambda to: find_features(names, files, threads).save(to)))


def find_features(
    samples: Sequence[str], files: Sequence[Path], threads: int | None = None
) -> FeatureTable:
    """`files` hold each sample's saved `Amplicons`."""
    reads, long_reads, pairs = np.array([_count_reads(Amplicons.load(file)) for file in files]).T
    if not reads.any():
        raise InputError("no sample has any reads")
    asvs = find_asvs(files, threads)
    explained = asvs.steps["denoised"].sum() / max(asvs.steps["trimmed"].sum(), 1)
    are_few = reads.sum() < _FEW_READS
    if 2 * long_reads.sum() > reads.sum():
        are_noisy = explained < _EXPLAINED_OF_LONG or are_few
    else:
        are_noisy = explained < _EXPLAINED_OF_SHORT and (are_few or not pairs.any())

    def table(
        kind: str, prefix: str, found: list[bytes], counts: csc_array, steps: Steps, methods: str
    ) -> FeatureTable:
        ids = [f"{prefix}{number}" for number in range(1, len(found) + 1)]
        left = {step: column.tolist() for step, column in ({"reads": reads} | steps).items()}
        sequences = [sequence.decode() for sequence in found]
        return FeatureTable(kind, ids, sequences, list(samples), counts, left, methods)

    result = table("ASV", "ASV", asvs.sequences, asvs.counts, asvs.steps, asv_methods(asvs))
    if are_noisy:
        from roughmaw.studies.pools.table import find_pools

        pools = find_pools(files, threads)
        if pools.counts.sum() >= asvs.counts.sum():
            result = table("organism", "Pool", *pools)
    if not result.ids:
        left = ", ".join(f"{step} {sum(column):,}" for step, column in result.steps.items())
        raise InputError(
            f"no read is left for an ASV ({left}): they are too short, too poor or too few. "
            "`roughmaw classify` names each read by itself"
        )
    return result


def given_features(counts: PathLike, sequences: Sequence[PathLike]) -> FeatureTable:
    """ASVs that another program has found: a table, and their FASTA file unless it has them."""
    from roughmaw.io.reads.counts import read_features

    if len(sequences) > 1:
        raise InputError(f"{counts} goes with one file of features, not {len(sequences)}")
    records, samples, table = read_features(counts, *sequences)
    if not table.sum():
        raise InputError(f"{counts}: every count is 0")
    return FeatureTable(
        "ASV",
        [record.id for record in records],
        [record.sequence.decode() for record in records],
        samples,
        table,
        {"reads": table.sum(axis=0).tolist()},
        f"The {len(records):,} features and their counts were taken from {Path(counts).name}.",
    )


def write_features(table: FeatureTable, folder: Path, drafts: Drafts) -> None:
    records = map(">{}\n{}\n".format, table.ids, table.sequences)
    drafts.of(folder / FEATURE_SEQUENCES).write_text("".join(records), encoding="utf-8")
    rows = table.counts.tocsr()
    with drafts.of(folder / FEATURE_COUNTS).open("w", encoding="utf-8", newline="\n") as out:
        out.write("\t".join(["Feature ID", *map(tsv_field, table.samples)]) + "\n")
        for name, start, stop in zip(table.ids, rows.indptr, rows.indptr[1:], strict=False):
            cells = ["0"] * len(table.samples)
            counted = rows.indices[start:stop].tolist(), rows.data[start:stop].tolist()
            for column, count in zip(*counted, strict=True):
                cells[column] = str(count)
            out.write("\t".join([tsv_field(name), *cells]) + "\n")


def _count_reads(sample: Amplicons) -> tuple[int, int, int]:
    """All of them, the long ones, and the pairs."""
    reads, is_long = sample.sizes.sum(), np.diff(sample.reads.offsets) > LONG_READ
    return reads, sample.sizes[is_long].sum(), reads * sample.are_paired
