"""The section that opens the report: each paper's verdict and main figure, then its claims."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from roughmaw.io.files import PathLike, write_text
from roughmaw.papers.bacteria import finding as bacteria
from roughmaw.papers.cancer import finding as cancer
from roughmaw.papers.claims import VERDICT_RULE, Judgement
from roughmaw.papers.verdicts import Tables, tables_of, verdict_tables
from roughmaw.report.section import Section, as_svg
from roughmaw.report.style import NARROW, house_style, letter_panels, new_figure

_FINDINGS = {"bacteria": bacteria, "cancer": cancer}
_HEIGHT = 2.7  # inches; both findings then fit one screen of a laptop


@house_style()
def claims_section(
    judged: Mapping[str, Judgement], tables: Tables, figures: Mapping[str, PathLike]
) -> Section:
    """`figures` has a path for each paper that was run on its own data, and `papers` for all."""
    section = Section("Do the papers reproduce?")
    for paper, judgement in judged.items():
        finding, own = _FINDINGS[paper], tables_of(paper, tables)
        if not finding.was_run(own):
            section.heading(f"{finding.TITLE}: not tested")
            section.text(f"None of the data sets of {finding.CITATION} was run.")
            continue
        with section.finding(f"{finding.TITLE}: main result {judgement.verdict}"):
            section.text(finding.sentences(own))
            labels = {name: f"{finding.TITLE}, {name}" for name in finding.RESULTS}
            section.links("Remade below:", labels)
            figure, axes = new_figure(_HEIGHT, width=NARROW)
            finding.plot(axes, own)
            section.figure(figure, figures[paper], finding.CAPTION, label="")
    _add_claims(section, judged)
    if "papers" in figures:
        write_text(as_svg(_side_by_side(judged, tables)), figures["papers"])
    return section


def _add_claims(section: Section, judged: Mapping[str, Judgement]) -> None:
    verdicts = verdict_tables(judged)
    claims = pd.concat([verdicts["claims"], verdicts["time_claims"]])
    for paper, rows in claims.groupby("paper", sort=False):
        counts = ", ".join(
            f"{n} {verdict}" for verdict, n in rows["verdict"].value_counts().items()
        )
        main = "; ".join(claim.claim for claim in judged[paper].claims if claim.is_main)
        with section.folded(f"The {paper} paper's {len(rows)} claims: {counts}"):
            caption = f"Accuracies are in percent. The main result is judged on these: {main}."
            shown = rows.drop(columns="paper").rename(columns={"published": "in the paper"})
            section.table(shown, f"{paper}_claims", caption, label="")
    with section.folded("Our own checks, which neither paper makes"):
        section.table(verdicts["own_checks"], "own_checks", "They change no verdict.", label="")
    with section.folded("How verdicts are reached"):
        section.text(VERDICT_RULE)


def _side_by_side(judged: Mapping[str, Judgement], tables: Tables) -> Figure:
    papers = [paper for paper in judged if _FINDINGS[paper].was_run(tables_of(paper, tables))]
    figure, (panels,) = new_figure(3.2, 1, len(papers), NARROW * len(papers), squeeze=False)
    for axes, paper in zip(panels, papers, strict=True):
        _FINDINGS[paper].plot(axes, tables_of(paper, tables))
        axes.set_title(f"{_FINDINGS[paper].TITLE}: {judged[paper].verdict}")
    letter_panels(panels)
    return figure
