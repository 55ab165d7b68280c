"""One table from the files of single samples."""

from collections import Counter
from pathlib import Path

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression.folders import SampleFile, search_folder
from roughmaw.io.expression.number_grid import check_size
from roughmaw.io.expression.quantifiers import TWO_COLUMNS, Sample, read_sample
from roughmaw.io.expression.sources import Measurements
from roughmaw.io.grid import ends_in_mid_line
from roughmaw.progress import progress
from roughmaw.wording import listing


def read_folder(folder: Path) -> Measurements:
    files, passed_over = search_folder(folder)
    if passed_over:
        names = listing((path.relative_to(folder) for path in passed_over), len(passed_over))
        logger.warning("%s: no sample's counts were found in %s", folder, names)
    return merge_samples(files, folder)


def merge_samples(files: list[SampleFile], source: Path) -> Measurements:
    """All must have the same genes, in any order."""
    first = read_sample(files[0].path, files[0].columns)
    check_size(source, len(files), len(first.genes))
    values, strands = np.empty((len(files), len(first.genes)), np.float32), Counter[str]()
    for row, file in enumerate(progress(files, desc="Reading", unit=" samples")):
        sample = read_sample(file.path, file.columns) if row else first
        values[row] = _in_order_of(first, sample, files[0].path, file.path)
        strands[sample.strand] += 1
    _refuse_cut_files(files)
    _note_what_was_read(files, strands)
    names = {"": first.genes} | ({"symbol": first.symbols} if first.symbols else {})
    return Measurements(values, [file.name for file in files], names, {})


def _in_order_of(first: Sample, sample: Sample, first_path: Path, path: Path) -> np.ndarray:
    if sample.genes == first.genes:
        return sample.counts
    ours, theirs = Counter(sample.genes), Counter(first.genes)
    if ours != theirs:
        faults = {"lacks": theirs - ours, "also has": ours - theirs}
        difference = " and ".join(f"{verb} {listing(g, 3)}" for verb, g in faults.items() if g)
        raise InputError(
            f"{path} has other genes than {first_path}: it {difference}; is one cut short, or "
            "counted against another annotation?"
        )
    order, wanted = (np.argsort(genes, stable=True) for genes in (sample.genes, first.genes))
    return sample.counts[order[wanted.argsort()]]


def _refuse_cut_files(files: list[SampleFile]) -> None:
    """A number that has lost its last digits still reads as one, but every tool ends its lines.

    Lists of genes and counts may have been typed, so they are only held to end alike.
    """
    cut = [file for file in files if ends_in_mid_line(file.path)]
    if cut and (len(cut) < len(files) or any(file.columns.tool != TWO_COLUMNS for file in cut)):
        raise InputError(
            f"{cut[0].path}: the last line has no end, so the file seems to be cut short; "
            "copy it again or, if it is whole, add a line break"
        )


def _note_what_was_read(files: list[SampleFile], strands: Counter[str]) -> None:
    tool = files[0].columns.tool
    kind = "counts" if tool == TWO_COLUMNS else f"counts ({tool})"
    if len(files) == 1:
        logger.info("%s holds the %s of one sample, %r", files[0].path.name, kind, files[0].name)
    else:
        logger.info("Joined the %s of %d files, such as %s", kind, len(files), files[0].path)
    if any(strands):
        say = logger.info if len(strands) == 1 else logger.warning  # two kits are two batches
        tally = ", ".join(f"{count} × {strand}" for strand, count in strands.most_common())
        say("STAR's column was chosen by each library's strandedness: %s", tally)
