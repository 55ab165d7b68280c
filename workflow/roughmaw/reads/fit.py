"""Telling when a reference lacks much of what a sample holds."""

from collections import Counter

from roughmaw.errors import logger
from roughmaw.io.references.lineages import UNASSIGNED
from roughmaw.reads.abundance import Abundances, Outcome
from roughmaw.reads.levels import FAMILY

# A broad reference finds a family for well over nine in ten reads of a well-studied habitat.
_POOR_SHARE = 0.25
_FEWEST_READS = 20  # a few strays say nothing of a reference
_MOST_NAMED = 5
_SAYS_NOTHING = {"empty", "too short", "too few known bases", "chloroplast", "mitochondria"}

ADVICE = (
    "The names that such reads do get may be those of distant relatives. Try a larger reference, "
    "or one made for the habitat. Very short reads, reads of another gene and a high confidence "
    "cutoff have the same effect."
)


def poor_fits(abundances: Abundances) -> dict[str, str]:
    """A sentence for each sample in which many reads get no family; as a rule there is none.

    Give all the reads, before any taxon is excluded.
    """
    ranks = abundances.ranks
    place = ranks.index("family") if "family" in ranks else max(min(len(ranks) - 2, FAMILY), 0)
    sentences = {}
    for sample, tally in abundances.samples.items():
        unplaced, total = _unplaced(tally, place)
        if total >= _FEWEST_READS and unplaced > _POOR_SHARE * total:
            sentences[sample] = (
                f"The reference fits {sample} poorly: {unplaced / total:.0%} of its reads "
                f"get no {ranks[place]}."
            )
    return sentences


def describe_fit(abundances: Abundances) -> list[str]:
    """For a log or a report: the first few `poor_fits` and what to do, or nothing."""
    sentences = list(poor_fits(abundances).values())
    if len(sentences) > _MOST_NAMED + 1:
        sentences[_MOST_NAMED:] = [
            f"It fits {len(sentences) - _MOST_NAMED:,} other samples poorly too."
        ]
    return [*sentences, ADVICE] if sentences else []


def warn_of_poor_fit(abundances: Abundances) -> None:
    for sentence in describe_fit(abundances):
        logger.warning("%s", sentence)


def _unplaced(tally: Counter[Outcome], place: int) -> tuple[int, int]:
    """The reads whose taxon ends above the rank at `place`, and all those that might not."""
    telling = [
        (taxon, reads) for (taxon, note), reads in tally.items() if note not in _SAYS_NOTHING
    ]
    unplaced = (n for taxon, n in telling if taxon == UNASSIGNED or taxon.count(";") < place)
    return sum(unplaced), sum(reads for _, reads in telling)
