"""How a study's ASVs were found, in sentences for a paper."""

from roughmaw.studies.asvs.denoising import FEWEST_COPIES, MOST_DIFFERENCE, MOST_EDITS
from roughmaw.studies.run import Run


def asv_methods(run: Run, chimeras: int, asvs: int) -> str:
    return (
        f"{run.methods(run.cutting[0])} Sequences with at least {FEWEST_COPIES} copies among "
        "the reads that passed an expected-error filter were denoised across the study by the "
        "UNOISE3 model (Edgar 2016), bounded by the run's own noise. "
        f"{chimeras:,} ASVs were removed with their reads, as exact chimeras of two commoner "
        f"ones in the same samples, which left {asvs:,}. Each other read was "
        f"counted for its nearest ASV within {MOST_DIFFERENCE:.0%} and {MOST_EDITS} edits."
    )
