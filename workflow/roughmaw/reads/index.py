"""A reference made ready for classifying reads, and its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.errors import DamagedFileError, InputError, logger
from roughmaw.io.array_file import is_array_file, load_arrays, save_arrays
from roughmaw.io.download import obtain
from roughmaw.io.files import PathLike
from roughmaw.io.references.lineages import LabelledSequences, Lineage
from roughmaw.io.references.reader import BUILT_IN, read_reference
from roughmaw.reads.confidence.calibration import (
    calibrate,
    can_calibrate,
    gold_calibration,
)
from roughmaw.reads.confidence.network import Network
from roughmaw.reads.copies import distinct_sequences
from roughmaw.reads.levels import taxon_ranges
from roughmaw.reads.reference_cache import Contents, cached_arrays
from roughmaw.reads.search.alignment import spell_planes
from roughmaw.reads.search.conservation import shared_words
from roughmaw.reads.search.library import Library
from roughmaw.words.alphabet import LETTERS, encode

FORMAT = 2


@dataclass(frozen=True)
class Index:
    """Distinct reference sequences in the order of their lineages, and the confidence model."""

    ids: list[str]
    lineages: list[Lineage]  # each once
    lineage_numbers: NDArray[np.int32]  # of each sequence
    ranks: tuple[str, ...]
    library: Library
    network: Network
    agreement: dict[int, list[float]]  # of the copies of each sequence that they disagree on
    dissent: dict[int, list[Lineage]]  # and those copies' other lineages

    @classmethod
    def build(cls, reference: LabelledSequences, threads: int | None = None) -> Self:
        """The same reference gives the same index, whatever the number of threads."""
        network, words = gold_calibration()
        distinct, ranks = distinct_sequences(reference, words[0]), reference.ranks
        lineages, sequences, ids, copies, shares, others = map(list, zip(*distinct, strict=True))
        encoded, taxa = encode(sequences), taxon_ranges(lineages, ranks)
        if can_calibrate(lineages, ranks):
            library = Library.build(encoded, taxa, shared_words(encoded), threads, copies)
            network = calibrate(library, encoded, lineages, threads)
        else:
            logger.info("The reference is small or narrow, so confidences are calibrated on gold")
            library = Library.build(encoded, taxa, words, threads, copies)
        number_of = {lineage: number for number, lineage in enumerate(dict.fromkeys(lineages))}
        numbers = np.array([number_of[lineage] for lineage in lineages], np.int32)
        agreement = {row: its for row, its in enumerate(shares) if min(its, default=1) < 1}
        dissent = {row: others[row] for row in agreement}
        return cls(ids, list(number_of), numbers, ranks, library, network, agreement, dissent)

    def save(self, path: PathLike) -> None:
        save_arrays(path, *self._contents())

    @classmethod
    def load(cls, path: PathLike, threads: int | None = None) -> Self:
        try:
            header, arrays = load_arrays(path)
        except DamagedFileError:
            raise InputError(
                f"{path}: the index is cut short or damaged; delete it and build it again"
            ) from None
        if header.get("format") == 1:
            header, arrays = _rebuilt_format_1(path, header, arrays, threads)
        elif header.get("format") != FORMAT:
            raise InputError(
                f"{path}: the index is from a newer release; upgrade, or build it again"
            )
        return cls._of_contents(header, arrays)

    def _contents(self) -> Contents:
        header = {"format": FORMAT, "ranks": self.ranks, "ids": self.ids, "lineages": self.lineages}
        header["agreement"] = list(self.agreement.items())
        header["dissent"] = list(self.dissent.items())
        arrays = self.library._asdict() | self.network._asdict()
        return header, arrays | {"lineage_numbers": self.lineage_numbers}

    @classmethod
    def _of_contents(cls, header: dict[str, Any], arrays: dict[str, NDArray]) -> Self:
        return cls(
            header["ids"],
            list(map(tuple, header["lineages"])),
            arrays["lineage_numbers"],
            tuple(header["ranks"]),
            Library(*(arrays[name] for name in Library._fields)),
            Network(*(arrays[name] for name in Network._fields)),
            dict(header["agreement"]),
            {row: list(map(tuple, lineages)) for row, lineages in header["dissent"]},
        )


def open_index(
    source: PathLike,
    taxonomy: PathLike | None = None,
    threads: int | None = None,
    mirror: PathLike | None = None,
) -> Index:
    """Load a saved index, or that of anything that `read_reference` takes.

    A reference is indexed on first use, and its index is kept in the cache folder.

    Parameters
    ----------
    source : str or path
        An index that `roughmaw index` saved, a FASTA file, or the built-in "rdp19" or "gold".
    taxonomy : str or path, optional
        A mothur or QIIME 2 table of lineages, for a FASTA file whose headers hold none.
    threads : int, optional
        For building the index. All cores by default.
    mirror : str or path, optional
        A folder that holds the files of "rdp19", which are then not downloaded. By default, the
        one that the environment variable `ROUGHMAW_MIRROR` names, if any.

    Returns
    -------
    Index
        For `classify_sequences`.

    Examples
    --------
    >>> from roughmaw import open_index
    >>> open_index("gold").ranks
    ('domain', 'phylum', 'class', 'order', 'family', 'genus')
    """
    if is_array_file(source):
        if taxonomy is not None:
            raise InputError(f"{source} is an index and has its lineages; leave out {taxonomy}")
        return Index.load(source, threads)

    def build() -> Contents:
        return Index.build(read_reference(source, taxonomy, mirror), threads)._contents()

    kind, files = f"index-{FORMAT}", [source]
    if str(source) in BUILT_IN and not Path(source).is_file():
        kind = f"{source}-{kind}"
        files = [] if str(source) == "gold" else list(obtain(str(source), mirror).values())
    files += [] if taxonomy is None else [taxonomy]
    return Index._of_contents(*cached_arrays(kind, files, __file__, build))


def _rebuilt_format_1(
    path: PathLike, header: dict[str, Any], arrays: dict[str, NDArray], threads: int | None
) -> Contents:
    """It holds its whole reference, which is indexed and calibrated anew, and kept in the cache."""

    def build() -> Contents:
        logger.info("%s is from an earlier release, so its confidences are calibrated anew", path)
        offsets = np.r_[0, arrays["lengths"].cumsum()]
        letters, alphabet = np.empty(offsets[-1], np.uint8), np.frombuffer(LETTERS, np.uint8)
        spell_planes(arrays["planes"], arrays["blocks"], alphabet, offsets, letters)
        sequences = [piece.tobytes() for piece in np.split(letters, offsets[1:-1])]
        lineages = [tuple(header["lineages"][number]) for number in arrays["lineage_numbers"]]
        reference = LabelledSequences(header["ids"], sequences, lineages, tuple(header["ranks"]))
        return Index.build(reference, threads)._contents()

    return cached_arrays(f"index-{FORMAT}", [path], __file__, build)
