"""A small study as a sequencing core delivers it."""

import numpy as np
import pandas as pd

from roughmaw.benchmarks.simulated_runs import V4, Design, draw_members, write_sample
from roughmaw.studies.files import RESULTS
from roughmaw.studies.primers.choice import choose_primers
from roughmaw.studies.run import Run
from roughmaw.studies.samples import study_samples

MEMBERS = 6


def write_study(folder, samples=8, pairs=120):
    """Write run1/ and metadata.csv. The diets differ in their commonest member."""
    members = draw_members(MEMBERS + 1, V4, np.random.default_rng(0))[1:]
    (folder / "run1").mkdir(exist_ok=True)
    rows = ["sample,diet,mouse"]
    for number in range(1, samples + 1):
        shares = np.ones(MEMBERS)
        shares[number % 2] = 8
        stem, rng = folder / f"run1/gut{number}_S{number}_L001", np.random.default_rng(number)
        write_sample(stem, members, shares / shares.sum(), pairs, Design(V4, 180), rng)
        rows.append(f"gut{number},{['chow', 'fat'][number % 2]},m{number}")
    (folder / "metadata.csv").write_text("\n".join(rows) + "\n")
    return members


def run_of(reads, work, threads=1, order=1):
    """The samples in these files, or with `order` −1 in reverse, under their inferred primers."""
    samples = study_samples(reads)[::order]
    return Run(samples, choose_primers(samples, None, threads)[0], work, threads=threads)


def decisions_in(folder, source):
    """The settings of that source, as `run_study` and the workflow take them."""
    rows = pd.read_csv(folder / "decisions.tsv", sep="\t", dtype=str, keep_default_na=False)
    values = rows[rows.source == source].groupby("setting").value.agg(list)
    return {name: own if name == "blanks" else own[0] for name, own in values.items()}


def results_in(folder):
    """Every file but the two that say where a setting came from."""
    names = {*RESULTS, "counts/genus.tsv"} - {"decisions.tsv", "report.html"}
    return {name: (folder / name).read_bytes() for name in names}
