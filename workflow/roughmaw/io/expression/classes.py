"""From the cells that label samples to the classes that can be learned."""

import csv
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.sheets.cells import name_key
from roughmaw.wording import listing

MOST_SAMPLES = 10_000
MOST_CLASSES = 100


def class_names(classes: Sequence[str] | str | None) -> list[str]:
    """In one string, names are separated by commas."""
    asked = [classes] if isinstance(classes, str) else list(map(str, classes or []))
    return next(csv.reader(asked, skipinitialspace=True)) if len(asked) == 1 else asked


def usable_samples(
    samples: list[str], labels: list[str], classes: list[str], source: str
) -> np.ndarray:
    """The places of the samples in `classes`, or in any class, that has at least two."""

    def members(names: Collection[str]) -> str:
        return listing(s for s, label in zip(samples, labels, strict=True) if label in names)

    sizes = Counter(labels)
    if unlabelled := sizes.pop("", 0):
        logger.info("Samples left out for having no label: %d (%s)", unlabelled, members({""}))
    if classes:
        by_key = {name_key(name): name for name in sizes}
        if unknown := [name for name in classes if name_key(name) not in by_key]:
            raise InputError(f"{source}: no class {listing(unknown)}; there are {listing(sizes)}")
        chosen = Counter({(name := by_key[name_key(key)]): sizes[name] for key in classes})
        if others := sizes - chosen:
            logger.info(
                "Samples left out for being in other classes: %d (%s)",
                others.total(),
                members(others),
            )
        sizes = chosen
    strays = [name for name, size in sizes.items() if size == 1]
    if len(strays) > max(sizes.total() / 2, 1):
        raise InputError(
            f"{source}: most labels occur once, so they are no classes: {listing(strays)}"
        )
    if strays:
        logger.warning(
            "Classes left out for having only one sample: %s (%s)", listing(strays), members(strays)
        )
    usable = sorted(sizes.keys() - strays)
    if len(usable) < 2:
        raise InputError(
            f"{source}: a panel needs two classes of at least two samples, but there is "
            + (f"only {listing(usable)}" if usable else "none")
        )
    kept = np.flatnonzero([sizes[label] > 1 for label in labels])
    if len(usable) > MOST_CLASSES or len(kept) > MOST_SAMPLES:
        raise InputError(
            f"{source}: {len(kept):,} samples in {len(usable):,} classes are over the limit of "
            f"{MOST_SAMPLES:,} samples in {MOST_CLASSES} classes"
        )
    return kept
