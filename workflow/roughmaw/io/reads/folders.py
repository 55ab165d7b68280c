"""The files of reads in a folder. The workflow lists them before it loads any heavy library."""

from pathlib import Path

from roughmaw.errors import InputError, logger
from roughmaw.io.reads.file_names import ENDINGS

_REJECTED_READS = "fastq_fail"  # Nanopore's basecaller sets these aside, under the same barcodes


def files_in(folder: Path) -> list[Path]:
    """Files of sequences at any depth, in order of name. Hidden ones, such as ._gut.fq, are not."""
    files = []
    for path in sorted(folder.iterdir()):
        if path.name == _REJECTED_READS:
            logger.info("Passed over %s, which holds the reads that the basecaller rejected", path)
        elif not path.name.startswith("."):
            files += files_in(path) if path.is_dir() else [path] * bool(ENDINGS.search(path.name))
    return files


def expand_folders(paths: list[Path]) -> list[Path]:
    """Each file once, with a folder's files in its place."""
    files = []
    for path in paths:
        found = files_in(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: the folder holds no FASTQ, FASTA or .ab1 file")
        files += found
    return list({file.absolute(): file for file in files}.values())
