"""What the analysis of a study found, as it is saved."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.decisions import Decision
from roughmaw.io.array_file import load_arrays, save_arrays
from roughmaw.io.files import PathLike
from roughmaw.studies.findings.differential import FALSE_DISCOVERY_RATE, Difference
from roughmaw.studies.findings.panel import TaxaPanel
from roughmaw.studies.metadata import Metadata

ALONE, UNLABELLED = "alone in its class", "no label"
_ARRAYS = ("is_kept", "reads", "curves")
_ARRAYS_BY_NAME = ("alpha", "distances", "coordinates")


class DiversityTest(NamedTuple):
    measure: str
    test: str
    statistic: float
    p: float
    r_squared: float


class Comparison(NamedTuple):
    samples: list[int]  # places in the study
    classes: list[str]  # the baseline first; none for a numeric column
    units: int  # fewer than the samples if a subject's were averaged
    is_within_subjects: bool
    least_p: float
    tests: list[DiversityTest]
    ranks: list[str]  # at which taxa were tested, with the features last
    differences: list[Difference]
    panel: TaxaPanel | None
    why_no_panel: str

    def test(self, measure: str, name: str = "") -> DiversityTest | None:
        found = (test for test in self.tests if test.measure == measure)
        return next((test for test in found if test.test.startswith(name)), None)

    def discoveries(self) -> list[Difference]:
        return [row for row in self.differences if row.q <= FALSE_DISCOVERY_RATE]


class Findings(NamedTuple):
    metadata: Metadata
    is_kept: NDArray[np.bool_]  # for each feature: neither an organelle nor excluded
    left_out: dict[str, list[int]]  # each sample's reads of each such name
    reads: NDArray[np.int64]  # each sample's, of the kept features
    faults: list[str]  # for each sample: a blank, too shallow, or ""
    curves: NDArray[np.float64]  # see `rarefaction_curves`
    depth: int  # the reads drawn from each sample
    undetectable: int  # of the reads drawn, those dropped again as too rare; see `rarefy`
    rarefied: list[int]  # the samples that have so many, which are the rows of the next two
    alpha: dict[str, NDArray[np.float64]]
    distances: dict[str, NDArray[np.float64]]
    ordinated: list[int]  # those with a label, if any has: a mock would take up the first axis
    coordinates: dict[str, NDArray[np.float64]]
    explained: dict[str, list[float]]  # by each of the two coordinates
    comparison: Comparison | None
    why_no_comparison: str
    decisions: list[Decision]  # of the whole study

    def usable(self) -> list[int]:
        """The samples that are neither blanks nor too shallow."""
        return [sample for sample, fault in enumerate(self.faults) if not fault]

    def sample_notes(self) -> list[str]:
        """Why each sample was not compared, or ""."""
        notes = list(self.faults)
        if self.comparison:
            for sample in set(self.usable()) - set(self.comparison.samples):
                notes[sample] = ALONE if self.metadata.labels[sample] else UNLABELLED
        return notes

    def save(self, path: PathLike) -> None:
        header = self._asdict()
        arrays = {name: header.pop(name) for name in _ARRAYS}
        for field in _ARRAYS_BY_NAME:
            arrays |= {f"{field}/{name}": array for name, array in header.pop(field).items()}
        save_arrays(path, header, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        header, arrays = load_arrays(path)
        header |= {name: arrays.pop(name) for name in _ARRAYS}
        header |= {field: {} for field in _ARRAYS_BY_NAME}
        for key, array in arrays.items():
            field, name = key.split("/")
            header[field][name] = array
        metadata = Metadata(*header["metadata"])
        header["metadata"] = metadata._replace(
            decisions=tuple(map(Decision._make, metadata.decisions))
        )
        header["decisions"] = list(map(Decision._make, header["decisions"]))
        if header["comparison"]:
            saved = Comparison(*header["comparison"])
            header["comparison"] = saved._replace(
                tests=list(map(DiversityTest._make, saved.tests)),
                differences=list(map(Difference._make, saved.differences)),
                panel=saved.panel and TaxaPanel(*saved.panel),
            )
        return cls(**header)
