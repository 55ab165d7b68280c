"""How a study's ASVs were found, in sentences for a paper."""

from roughmaw.studies.asvs.cuts import Cuts
from roughmaw.studies.asvs.denoising import FEWEST_COPIES, MOST_DIFFERENCE, MOST_EDITS
from roughmaw.studies.asvs.table import AsvTable


def asv_methods(table: AsvTable) -> str:
    primers = [name for name in table.cuts.primers if name]
    trimming = (
        f"Primer sites ({' and '.join(primers)}) were found and cut off, with any spacers."
        if primers
        else "No primer was found on the reads."
    )
    return (
        f"{_joining(table.cuts)} {trimming} Sequences with at least {FEWEST_COPIES} copies among "
        "the reads that passed an expected-error filter were denoised across the study by the "
        "UNOISE3 model (Edgar 2016), bounded by the run's own noise. "
        f"{table.chimeras:,} ASVs were removed with their reads, as exact chimeras of two commoner "
        f"ones in the same samples, which left {len(table.sequences):,}. Each other read was "
        f"counted for its nearest ASV within {MOST_DIFFERENCE:.0%} and {MOST_EDITS} edits."
    )


def _joining(cuts: Cuts) -> str:
    sentences = ["Reads were turned to the sense strand with roughmaw."]
    if "merged" in cuts.forms:
        sentences.append("Mates were merged by their qualities.")
    if "joined" in cuts.forms:
        head, tail = cuts.lengths
        sentences.append(
            f"Mates that did not overlap were cut to {head} and {tail} bases and joined."
        )
    if "single" in cuts.forms:
        lengths = " or ".join(str(length) for length in sorted(set(cuts.lengths)) if length)
        sentences.append(f"Single reads were cut to {lengths} bases.")
    return " ".join(sentences)
