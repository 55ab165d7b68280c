"""What a run did about related samples and sequencing depth, in words for its notes and methods."""

from typing import NamedTuple

import numpy as np

from roughmaw.errors import InputError, logger
from roughmaw.io.expression import LabelledTable
from roughmaw.panels.depth.evening import FEW_READS
from roughmaw.panels.evaluation.nested import Nested
from roughmaw.panels.evaluation.replicates import merged_with_groups, replicate_sets
from roughmaw.wording import listing


class Design(NamedTuple):
    depth: list[str]  # sentences on what was done about it
    replicates: int  # samples that have a copy or a near copy
    grouped_by: str | None
    confounders: list[str]  # columns that all but determine the label

    def kinds_of_group(self) -> str:
        kinds = [f"samples of one {self.grouped_by}"] * bool(self.grouped_by)
        if self.replicates:
            kinds.append(f"{self.replicates} near copies, found from their values")
        return ", and ".join(kinds)


def find_groups(
    table: LabelledTable, values: np.ndarray, codes: np.ndarray
) -> tuple[np.ndarray | None, int]:
    """The table's groups joined by its replicates, if it has either, and how many replicates.

    A group is named for its first sample, or for that sample's group in the table.
    """
    sets = replicate_sets(values, codes)
    repeated = np.bincount(sets)[sets] > 1
    if not repeated.any():
        return table.groups, 0
    samples = np.array(table.samples)
    firsts = np.unique(sets[repeated])
    logger.info(
        "%d samples are copies or near copies of others, so each of the %d sets shares a fold: %s",
        repeated.sum(),
        len(firsts),
        listing([" + ".join(samples[sets == first]) for first in firsts], 3),
    )
    if table.groups is not None:
        groups = table.groups[merged_with_groups(sets, table.groups)]
        if len(set(groups)) == 1 < len(set(table.groups)):
            raise InputError(
                "copies of samples join all the groups into one, so none can be held out; keep one "
                f"of each copy, such as {listing(samples[sets == firsts[0]])}"
            )
        return groups, int(repeated.sum())
    if len(set(table.samples)) < len(samples):  # a repeated id cannot name a group
        samples = np.array([f"{name} ({place + 1})" for place, name in enumerate(samples)])
    return samples[sets], int(repeated.sum())


def depth_sentences(nested: Nested) -> list[str]:
    scaling, sentences, steps = nested.table.scaling, [], []
    if scaling and not scaling.encoding.is_raw:
        form = "logged" if scaling.encoding.log_base else "divided"
        sentences.append(f"Counts were recovered from the {form} values")
    if scaling and scaling.most_reads < np.inf:
        steps.append(f"deeper samples were thinned at random to {scaling.most_reads:,.0f} reads")
    if nested.table.clarity is not None:
        genes = nested.table.values.shape[1]
        usable = np.arange(genes)[nested.table.usable(np.arange(len(nested.panel.codes)))]
        if faint := genes - len(usable):
            steps.append(f"{faint:,} genes with under about {FEW_READS} reads were left out")
    if steps:
        sentences.append(f"The classes differ in sequencing depth, so {' and '.join(steps)}")
    if scaling:
        by = "trimmed mean" if scaling.trimmed else "total"
        sentences.append(f"Values were taken for abundances, and scaled by each sample's {by}")
    if steps or nested.evened_folds:
        sentences.append(
            "Each training fold was tested for a difference in depth between its classes, and "
            f"{nested.evened_folds} of {len(nested.fold_genes)} were evened out for one"
        )
    return sentences
