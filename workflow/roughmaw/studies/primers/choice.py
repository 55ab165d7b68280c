"""The primers of a whole study, as the user gave them or as its samples' first reads show."""

import re
from collections import defaultdict
from collections.abc import Sequence

from roughmaw.compute.threads import thread_map
from roughmaw.decisions import NONE, Decision, given, inferred
from roughmaw.errors import InputError, logger
from roughmaw.io.reads.samples import Sample
from roughmaw.studies.amplicons import Amplicons, first_amplicons
from roughmaw.studies.markers import NO_PRIMERS, Primer, Primers, Site, usual_sites
from roughmaw.studies.primers.unknown import unknown_primer
from roughmaw.studies.primers.usual import primed_site, version_used
from roughmaw.studies.segments import stack
from roughmaw.wording import counted, joined
from roughmaw.words.iupac import LETTER_OF_BITS

_SIDES = ("forward", "reverse")
_OR = "+"  # between the primers of one side, in a study whose samples differ in them
_SAMPLES_SEEN, _READS_SEEN = 100, 20_000  # a tenth of a second, in a study of any size
_LEAST_SHARE = 0.005  # of the reads seen; a failed sample's few may fit a site by chance
_FEWEST_BASES = 10  # other than N; a shorter primer would fit anywhere
_AS_ORDERED = str.maketrans("UI", "TN", " ")  # inosine pairs with any base


def choose_primers(
    samples: Sequence[Sample], setting: str | None, threads: int | None
) -> tuple[Primers, Decision]:
    seen = samples[:: -(-len(samples) // _SAMPLES_SEEN)]

    def first_reads(primers: Primers) -> list[Amplicons]:
        size = _READS_SEEN // len(seen)
        found = thread_map(lambda sample: first_amplicons(sample, size, primers), seen, threads)
        return [sample for sample in found if len(sample.sizes)]

    if setting is None:
        primers = _infer(first_reads(NO_PRIMERS))
        return primers, inferred("primers", _spell(primers), _evidence(primers, len(seen)))
    primers = _parse(setting)
    trimmed = first_reads(primers) if any(primers) else []
    absent = [e for e in (0, 1) if primers[e] and not any(s.primers[e] for s in trimmed)]
    decision = given("primers", _spell(primers))
    if absent:
        remark = _why_absent(absent, _infer(first_reads(NO_PRIMERS)))
        logger.warning("%s", remark)
        decision = decision._replace(reason=f"{decision.reason} {remark}")
    return primers, decision


def _infer(samples: list[Amplicons]) -> Primers:
    return tuple(_at_end(samples, end) for end in (0, 1))


def _at_end(samples: list[Amplicons], end: int) -> tuple[Primer, ...]:
    """One for each usual site that some samples have, and any other that the rest share."""
    by_site: dict[Site | None, list[Amplicons]] = defaultdict(list)
    for sample in samples:
        by_site[primed_site(sample.reads, end)].append(sample)
    fewest = _LEAST_SHARE * sum(len(sample.sizes) for sample in samples)
    usual = [
        version_used(stack([sample.reads for sample in by_site[site]]), site, end)
        for site in usual_sites(end)
        if sum(len(sample.sizes) for sample in by_site[site]) > fewest
    ]
    return (*usual, *filter(None, [unknown_primer(by_site[None], end)]))


def _evidence(primers: Primers, samples: int) -> str:
    seen = f"The first reads of {counted(samples, 'sample')}"
    if not any(primers):
        return f"{seen} have none of the usual primers, and no degenerate bases or spacers."
    sides = zip(_SIDES, primers, strict=True)
    found = [f"{side} primer {_names(own)}" if own else f"no {side} primer" for side, own in sides]
    return f"{seen} have {joined(found)}."


def _why_absent(ends: list[int], found: Primers) -> str:
    """Reads that lack a given primer were trimmed before, unless they have another."""
    for end in ends:
        if found[end]:
            raise InputError(
                f"the reads do not have the {_SIDES[end]} primer that was given, but "
                f"{_names(found[end])}; give {_spell(found)}, or leave the primers out"
            )
    sides = joined((_SIDES[end] for end in ends), link="or")
    return f"The first reads have no {sides} primer: it was cut off before, or they end before it."


def _names(primers: tuple[Primer, ...]) -> str:
    return joined((primer.name for primer in primers), link="or")


def _spell(primers: Primers) -> str:
    sides = (_OR.join(primer.sequence for primer in side) or NONE for side in primers)
    return ",".join(sides) if any(primers) else NONE


def _parse(setting: str) -> Primers:
    sides = [side.strip().upper() for side in setting.split(",")]
    if sides == [NONE.upper()]:
        return NO_PRIMERS
    if len(sides) != len(_SIDES):
        raise InputError(
            f"the primers {setting!r} should be FORWARD,REVERSE, with {NONE} for one that is absent"
        )
    return tuple(
        tuple(_primer(text.strip(), end) for text in side.split(_OR))
        if side not in ("", NONE.upper())
        else ()
        for end, side in enumerate(sides)
    )


def _primer(text: str, end: int) -> Primer:
    usual = [primer for site in usual_sites(end) for primer in site]
    sequence = re.sub(r"^5['′]-?|-?3['′]$", "", text).translate(_AS_ORDERED)
    if known := [p for p in usual if text == p.name.upper() or sequence == p.sequence]:
        return known[0]
    if set(sequence) - set(LETTER_OF_BITS[1:]) or len(sequence.replace("N", "")) < _FEWEST_BASES:
        raise InputError(
            f"the {_SIDES[end]} primer {text!r} should be {_FEWEST_BASES} or more IUPAC letters, "
            f"from 5' to 3', or one of {joined((p.name for p in usual), len(usual), 'or')}"
        )
    return Primer(sequence, sequence)
