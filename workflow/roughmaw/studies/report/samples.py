"""The report's account of reads and samples."""

import numpy as np
import pandas as pd

from roughmaw.report.section import Section
from roughmaw.studies.community import FeatureTable, Names
from roughmaw.studies.findings.depth import BLANK, SHALLOW
from roughmaw.studies.findings.results import Findings
from roughmaw.studies.findings.taxa import feature_names
from roughmaw.studies.report.wording import percent, species_text
from roughmaw.wording import counted, joined

_MOST_UNFOLDED = 25
_BLANKS_DESCRIBED = 10
_LOW_YIELD = 0.5  # of the share of reads that the median sample keeps


def samples_section(findings: Findings, table: FeatureTable, names: Names) -> Section:
    section = Section("Reads and samples")
    steps = {name.replace("_", " "): np.array(reads) for name, reads in table.steps.items()}
    if findings.left_out or not steps:
        steps["analysed"] = findings.reads
    given, *_ = steps.values()
    kept = table.counts.sum(axis=0) / given.clip(min=1)
    warnings = [
        *_poor_samples(findings, table, kept),
        *_blanks(findings, table, names),
        *(
            f"{counted(sum(reads), 'read')} of {name} were left out, most of all from "
            f"{table.samples[int(np.argmax(reads))]} ({max(reads):,})."
            for name, reads in findings.left_out.items()
        ),
    ]
    if warnings:
        section.bullets(warnings)
    else:
        section.text("No sample stands out for having few reads, and none was taken for a blank.")
    totals = np.array([reads.sum() for reads in steps.values()])
    overview = {
        "step": list(steps),
        "reads left": totals,
        "percent": 100 * totals / max(totals[0], 1),
        "fewest in a sample": [reads.min() for reads in steps.values()],
        "median": [int(np.median(reads)) for reads in steps.values()],
    }
    section.table(pd.DataFrame(overview), "steps", "Reads through each step. A pair is one read.")
    each = {"sample": table.samples, **steps, "percent kept": 100 * kept}
    if findings.metadata.compare:
        each["compared as"] = findings.metadata.labels
    section.table(
        pd.DataFrame(each | {"note": findings.sample_notes()}),
        "reads",
        "Each sample's reads through each step.",
        folded=len(table.samples) > _MOST_UNFOLDED,
    )
    return section


def _poor_samples(findings: Findings, table: FeatureTable, kept: np.ndarray) -> list[str]:
    sentences, usable = [], findings.usable()
    shallow = [
        f"{name} ({reads:,})"
        for name, reads, fault in zip(table.samples, findings.reads, findings.faults, strict=True)
        if fault == SHALLOW
    ]
    if shallow:
        sentences.append(
            f"Too few reads, under the depth of {findings.depth:,}: {joined(shallow, 20)}. "
            "They are in the count tables, but have no diversity and are in no test."
        )
    usual = np.median(kept[usable]) if usable else 0
    if low := [
        f"{table.samples[s]} ({percent(kept[s])})" for s in usable if kept[s] < _LOW_YIELD * usual
    ]:
        sentences.append(
            f"Far fewer reads were kept than the usual {percent(usual)} in {joined(low, 20)}. "
            "The table shows at which step they went."
        )
    return sentences


def _blanks(findings: Findings, table: FeatureTable, names: Names) -> list[str]:
    """What the fullest blanks hold, and how much of the real samples is the same features."""
    blanks = [sample for sample, fault in enumerate(findings.faults) if fault == BLANK]
    real, called, sentences = (
        table.counts[:, findings.usable()].sum(axis=1),
        feature_names(names),
        [],
    )
    for blank in sorted(blanks, key=lambda sample: -findings.reads[sample])[:_BLANKS_DESCRIBED]:
        counts = table.counts[:, [blank]].toarray().ravel()
        if not counts.any():
            sentences.append(f"The blank {table.samples[blank]} has no reads left.")
            continue
        top = counts.argmax()
        here, elsewhere = counts[top] / counts.sum(), real[top] / max(real.sum(), 1)
        sentences.append(
            f"The blank {table.samples[blank]} has {counted(counts.sum(), 'read')}"
            f"{', as many as a real sample' * bool(blank in findings.rarefied)}. Its commonest "
            f"{table.kind}, {table.ids[top]} ({species_text(called[top])}), is "
            f"{percent(here)} of it and {percent(elsewhere)} of the real samples' reads. "
            "Nothing was subtracted from them."
        )
    return sentences
