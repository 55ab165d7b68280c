"""The report's section on users' own reads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from roughmaw.io.files import PathLike
from roughmaw.io.references.lineages import UNASSIGNED, unspell
from roughmaw.io.references.reader import BUILT_IN
from roughmaw.io.registry import registry
from roughmaw.reads.abundance import Abundances
from roughmaw.reads.fit import describe_fit
from roughmaw.report.section import Section
from roughmaw.report.style import GREY, PALETTE, house_style, new_figure

_COLOURS = PALETTE[:-1]
_MOST_TAXA = 2 * len(_COLOURS)  # the second round of colours is hatched
_MOST_LABELS, _LONGEST_LABEL = 60, 40
_MOST_ROWS = 200


@house_style()
def reads_section(
    everything: Abundances,
    reference: str,
    confidence: float,
    exclude: Sequence[str],
    figures: Mapping[str, PathLike],
) -> Section:
    kept = everything.without(exclude)
    ranks, samples = kept.ranks, list(kept.samples)
    depth = ranks.index("genus") + 1 if "genus" in ranks else min(len(ranks), 6)
    rank = ranks[depth - 1]
    totals = pd.Series({name: tally.total() for name, tally in kept.samples.items()})
    left_out = pd.Series({name: t.total() for name, t in everything.samples.items()}) - totals
    named = {name: _named_at(kept, level) for level, name in enumerate(ranks, start=1)}
    classified = pd.DataFrame({name: counts.sum() for name, counts in named.items()})
    shares = 100 * classified.div(totals.clip(lower=1), axis=0)

    source = everything.species_source
    section = Section(
        "Your 16S reads",
        f"Reads were classified with roughmaw against the reference {reference}, by minimal "
        "absent words and alignment, and lineages were cut where the calibrated confidence fell "
        f"below {confidence:g}."
        + (f" Species were named by their distance to {source}." if source else "")
        + "".join(f" {_exclusion(everything, name)}" for name in exclude),
        [reference] * (reference in BUILT_IN)
        + ["refseq"] * source.startswith(registry()["refseq"].description),
    )
    section.text(
        f"{totals.sum():,} reads or pairs were counted in {len(samples):,} "
        f"sample{'s' * (len(samples) > 1)}. {classified[rank].sum() / max(totals.sum(), 1):.1%} "
        f"have a {rank}, with a confidence of at least {confidence:g}, under "
        f"{len(named[rank]):,} names. The calls are in results/reads/taxonomy, and the count "
        "table of each rank is in results/reads/counts."
    )
    if warnings := describe_fit(everything):
        section.text(" ".join(warnings))
    percent = 100 * named[rank] / totals.clip(lower=1)
    order = percent.mean(axis=1).sort_values(ascending=False, kind="stable").index
    unassigned = _by_note(kept, unassigned=True)
    lost = 100 * unassigned.sum(axis=1) / totals.clip(lower=1)
    section.figure(
        _abundance_bars(percent.loc[order], rank, lost, 100 * (totals > 0) - lost - shares[rank]),
        figures["abundance"],
        f"The make-up of each sample by {rank}. A wide grey band means that the reference lacks "
        "these organisms, or that the reads are too short to tell them apart.",
    )
    section.table(
        named[rank]
        .loc[order[:_MOST_ROWS]]
        .rename_axis("lineage")
        .reset_index(allow_duplicates=True),
        "reads_abundance",
        f"Reads by {rank} and sample, for the {min(len(order), _MOST_ROWS)} most abundant names.",
        folded=True,
    )
    section.figure(
        _share_lines(shares[totals > 0]),
        figures["classified"],
        "The share of reads with a name at each rank: a line for each sample, and their mean. "
        "A sample far below the others deserves a look.",
    )
    section.table(
        pd.concat({"reads": totals, "left out": left_out}, axis=1)
        .join(shares.add_suffix(", %"))
        .reset_index(names="sample"),
        "reads_classified",
        "Reads counted, reads left out as asked, and the share named at each rank.",
        folded=len(samples) > 12,
    )
    if everything.species.total():
        groups = everything.species_groups().most_common(_MOST_ROWS)
        section.table(
            pd.DataFrame(
                [(names or "none", n) for names, n in groups], columns=["species", "reads"]
            ),
            "reads_species",
            "All samples' reads by species. The gene cannot tell apart those joined by |. A read "
            "gets none if its organism seems new, or if too many species fit it.",
            folded=len(groups) > 12,
        )
    section.heading("Unassigned reads")
    notes = unassigned.join(_by_note(everything, unassigned=False))
    if notes.columns.empty:
        section.text("Every read has at least a top rank, and none was flagged as an organelle.")
    else:
        section.table(
            notes.reset_index(names="sample"),
            "reads_unassigned",
            "Reads without a call, by reason, and reads flagged as chloroplast or mitochondria. "
            "No match means that nothing in the reference resembles the read, as with host DNA.",
            folded=len(samples) > 12,
        )
    return section


def _exclusion(everything: Abundances, name: str) -> str:
    if reads := everything.reads_of(name):
        return f"Reads named {name} ({reads:,}) were left out of the counts."
    return f"No read was named {name}."


def _named_at(abundances: Abundances, depth: int) -> pd.DataFrame:
    """Reads by lineage and sample, for the lineages that have a name at `depth`."""
    named = {
        label: counts
        for label, counts in abundances.at_depth(depth).items()
        if label != UNASSIGNED and unspell(label)[-1]
    }
    return pd.DataFrame(list(named.values()), list(named), list(abundances.samples), dtype=int)


def _by_note(abundances: Abundances, unassigned: bool) -> pd.DataFrame:
    rows = []
    for tally in abundances.samples.values():
        rows.append(Counter[str]())
        for (taxon, note), count in tally.items():
            if note and (taxon == UNASSIGNED) == unassigned:
                rows[-1][note] += count
    return pd.DataFrame(rows, list(abundances.samples)).fillna(0).astype(int).sort_index(axis=1)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _abundance_bars(percent: pd.DataFrame, rank: str, lost: pd.Series, vague: pd.Series) -> Any:
    samples = list(percent.columns)
    bands = [
        (_short(unspell(label)[-1]), percent.loc[label], colour, "///" * (place >= len(_COLOURS)))
        for place, (label, colour) in enumerate(zip(percent.index[:_MOST_TAXA], cycle(_COLOURS)))
    ]
    rest = [
        ("Other names", percent.iloc[_MOST_TAXA:].sum(), "#dddddd", ""),
        (f"No {rank}", vague, GREY, ""),
        (UNASSIGNED, lost, "#333333", ""),
    ]
    bands += [band for band in rest if band[1].max() > 1e-9]
    figure, axes = new_figure(2.4 + 0.25 * min(len(samples), _MOST_LABELS))
    left, bars = np.zeros(len(samples)), []
    for _, widths, colour, hatch in bands:
        style = {"color": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
        bars.append(axes.barh(range(len(samples)), widths, left=left, **style))
        left = left + widths.to_numpy()
    step = -(-len(samples) // _MOST_LABELS)
    axes.set_yticks(range(0, len(samples), step), list(map(_short, samples[::step])))
    axes.set(xlim=(0, 100), ylim=(len(samples) - 0.5, -0.5), xlabel="Reads, %")
    figure.legend(bars, [band[0] for band in bands], loc="outside lower center", ncols=3)
    return figure


def _share_lines(shares: pd.DataFrame) -> Any:
    figure, axes = new_figure(3)
    for _, sample in shares.iterrows():
        axes.plot(shares.columns, sample, color=GREY, linewidth=0.8, alpha=0.6)
    axes.plot(shares.columns, shares.mean(), marker="o", linewidth=2, label="Mean", clip_on=False)
    axes.set(ylim=(0, 100.5), ylabel="Reads with a name, %")
    axes.legend(loc="lower left")
    return figure
