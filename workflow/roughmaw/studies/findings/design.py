"""Which samples are independent, and which labels could have been swapped by chance.

A unit is one subject's samples with one label, and they are averaged. A subject with several
units is a block, compared within itself. All other units make up one more block.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError
from roughmaw.io.ids import natural_order
from roughmaw.io.sheets.cells import name_key
from roughmaw.studies.metadata import Metadata
from roughmaw.wording import listing

PERMUTATIONS = 999
_BASELINE = re.compile(
    r"(healthy.?)?(control|ctrl)s?|healthy|normal|untreated|placebo|vehicle|sham|wt|wild.?type"
    r"|baseline|before|pre|no|false",
    re.IGNORECASE,
)


class Design(NamedTuple):
    classes: list[str]  # none for a numeric column
    values: NDArray  # each unit's place among the classes, or its number
    blocks: NDArray[np.int64]  # of each unit
    averaging: csr_array  # units × samples

    @classmethod
    def of(
        cls, labels: list[str], subjects: list[str], is_numeric: bool, baseline: str | None = None
    ) -> Self:
        """A sample with "" as its subject is independent of all others."""
        classes = [] if is_numeric else class_order(labels, baseline)
        values = np.array([float(x) if is_numeric else classes.index(x) for x in labels])
        keys = [f"+{subject}" if subject else f"-{n:06}" for n, subject in enumerate(subjects)]
        owners = np.unique(keys, return_inverse=True)[1]
        _, firsts, units, sizes = np.unique(
            np.c_[owners, values],
            axis=0,
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        owners, units = owners[firsts], units.ravel()
        blocks = np.where(np.bincount(owners)[owners] > 1, owners, -1)
        averaging = csr_array((1 / sizes[units], (units, np.arange(len(units)))))
        return cls(classes, values[firsts], np.unique(blocks, return_inverse=True)[1], averaging)

    @property
    def freedom(self) -> int:
        """The degrees of freedom within blocks."""
        return len(self.blocks) - len(np.unique(self.blocks))

    def predictors(self) -> NDArray[np.float64]:
        """Units × the number, or whether a unit is of each class."""
        return np.eye(len(self.classes))[self.values] if self.classes else self.values[:, None]

    def basis(self) -> NDArray[np.float64]:
        """Orthonormal columns that span what the labels explain within blocks."""
        vectors, sizes, _ = np.linalg.svd(self.centred(self.predictors()), full_matrices=False)
        return vectors[:, sizes > 1e-9 * np.abs(self.predictors()).max()]

    def centred(self, values: NDArray) -> NDArray[np.float64]:
        """Units × anything, less the mean of each block."""
        sizes = np.bincount(self.blocks)
        means = csr_array((1 / sizes[self.blocks], (self.blocks, np.arange(len(self.blocks)))))
        return values - (means @ values)[self.blocks]

    def orders(self) -> NDArray[np.int64]:
        """The units as they are, and then in `PERMUTATIONS` random orders within blocks."""
        keys = np.random.default_rng(0).random((PERMUTATIONS + 1, len(self.blocks)))
        keys[0] = 0
        orders = np.empty(keys.shape, np.int64)
        orders[:, np.argsort(self.blocks, kind="stable")] = np.argsort(
            self.blocks + keys, axis=1, kind="stable"
        )
        return orders


def class_order(labels: Iterable[str], baseline: str | None = None) -> list[str]:
    """The baseline, any that is named like a control, and the others by name, with 2 before 10."""
    names = set(labels) - {""}
    return sorted(
        names, key=lambda n: (n != baseline, not _BASELINE.fullmatch(n), natural_order(n))
    )


def choose_baseline(labels: list[str], metadata: Metadata, setting: str | None) -> Decision:
    """The class that changes are measured from, among the `labels` of the compared samples."""
    if setting:
        if (baseline := named_class(setting, metadata)) not in labels:
            raise InputError(f"the baseline {baseline!r} has fewer than two samples to compare")
        return given("baseline", baseline)
    baseline = class_order(labels)[0]
    if _BASELINE.fullmatch(baseline):
        return inferred("baseline", baseline, "It is named like a control.")
    return inferred(
        "baseline", baseline, "No class is named like a control, and it is first by name."
    )


def named_class(name: str, metadata: Metadata) -> str:
    classes = [] if metadata.is_numeric else class_order(metadata.labels)
    if found := [own for own in classes if name_key(own) == name_key(name)]:
        return found[0]
    known = f"{metadata.compare!r} has {listing(classes, 20)}" if classes else "none are compared"
    raise InputError(f"the baseline {name!r} should be one of the classes, but {known}")
