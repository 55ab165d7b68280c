"""The bacteria paper's claims, judged on its own data set alone."""

from collections.abc import Iterator

import pandas as pd

from roughmaw.papers.claims import AHEAD, MARGIN, Claim, Judgement, named, standings
from roughmaw.papers.labels import LABELS
from roughmaw.papers.published import bacteria_figures

PAPER_DATASET = "rdp3000"

_TIME_FACTOR = 3  # the paper gives its times only as an order of magnitude


def judge(tables: dict[str, pd.DataFrame], sigma: float) -> Judgement:
    """A table that was not made is an empty one."""
    own_sigma = _against_euclidean(
        "sMAW still beats the Euclidean distance when each has its own best σ",
        tables["own_sigma"],
        ["pnn"],
    )
    # Being level is what this check looks for, so here it is no half pass.
    own_sigma = own_sigma._replace(checks=[check == AHEAD for check in own_sigma.checks])
    claims = [*_accuracy_claims(tables["accuracy"], sigma), *_sweep_claims(tables["sweep"])]
    return Judgement(claims, [_time_claim(tables["times"])], [own_sigma])


def by_rank(accuracy: pd.DataFrame, classifier: str, distance: str) -> pd.Series:
    """Accuracy on the paper's data set; empty if that was not run."""
    return _rows(accuracy, classifier=classifier, distance=distance).set_index("rank")["accuracy"]


def _accuracy_claims(accuracy: pd.DataFrame, sigma: float) -> Iterator[Claim]:
    paper = bacteria_figures()
    pnn, rdp = by_rank(accuracy, "pnn", "smaw"), by_rank(accuracy, "rdp", "none")
    floor, about = paper["upper_ranks_accuracy"], paper["genus_accuracy"]
    yield Claim(
        f"PNN with sMAW (σ = {sigma:g}) is accurate from phylum to family",
        f"over {floor:g}%",
        named(pnn.iloc[:-1]),
        f"above {floor:g}% at each rank",
        [value > floor for value in pnn.iloc[:-1]],
        is_main=True,
    )
    yield Claim(
        f"PNN with sMAW (σ = {sigma:g}) is accurate at genus",
        f"about {about:g}%",
        named(pnn.tail(1)),
        "level with the paper's figure",
        [abs(value - about) <= MARGIN for value in pnn.tail(1)],
        is_main=True,
    )
    yield Claim(
        "PNN with sMAW is level with RDP",
        "the same",
        f"at most {(pnn - rdp).abs().max():.1f} points apart",
        "level at each rank",
        ((pnn - rdp).abs() <= MARGIN).tolist(),
        is_main=True,
    )
    yield _against_euclidean("sMAW beats the Euclidean distance", accuracy, ["pnn", "knn"])


def _against_euclidean(claim: str, accuracy: pd.DataFrame, classifiers: list[str]) -> Claim:
    pairs = {
        LABELS[name]: pair
        for name in classifiers
        for pair in zip(
            *(by_rank(accuracy, name, distance).tail(1) for distance in ("smaw", "euclidean")),
            strict=True,
        )
    }
    return Claim(
        claim,
        "better",
        "; ".join(
            f"{name} {smaw:.1f} against {other:.1f}" for name, (smaw, other) in pairs.items()
        ),
        "ahead at genus",
        standings([smaw - other for smaw, other in pairs.values()]).tolist(),
    )


def _time_claim(times: pd.DataFrame) -> Claim:
    published = bacteria_figures()["pnn_over_rdp_test_time"]
    pnn = _rows(times, classifier="pnn", distance="smaw")["test_seconds"].to_numpy()
    ratios = pnn / _rows(times, classifier="rdp")["test_seconds"].to_numpy()
    return Claim(
        "PNN is slower than RDP at test time",
        f"about {published:g} times",
        "".join(f"{ratio:.1f} times" for ratio in ratios),
        f"within a factor of {_TIME_FACTOR}, as the paper gives only an order of magnitude",
        [max(ratio / published, published / ratio) <= _TIME_FACTOR for ratio in ratios],
    )


def _sweep_claims(sweep: pd.DataFrame) -> Iterator[Claim]:
    paper = bacteria_figures()
    low, high = paper["stable_sigma_from"], paper["stable_sigma_to"]
    network = _rows(sweep, classifier="pnn", distance="smaw")
    between = network[network["setting"].between(low, high)].groupby("rank")["accuracy"]
    ranges = (between.max() - between.min())[between.count() > 1]
    yield Claim(
        f"Accuracy is stable for σ from {low:g} to {high:g}",
        "stable",
        f"varies by at most {ranges.max():.1f} points",
        "leave-one-out accuracy stays level at each rank",
        (ranges <= MARGIN).tolist(),
    )
    for classifier, symbol, figure in [("pnn", "σ", "best_sigma"), ("knn", "k", "best_k")]:
        rows = _rows(sweep, classifier=classifier, distance="smaw")
        genus = rows[rows["rank"] == "genus"].set_index("setting")["accuracy"]
        theirs = genus[genus.index == paper[figure]]
        yield Claim(
            f"The best {symbol} is {paper[figure]:g}",
            f"{symbol} = {paper[figure]:g}",
            "".join(
                f"{value:.1f}, against {genus.max():.1f} for {symbol} = {genus.idxmax():g}"
                for value in theirs
            ),
            f"level with the best {symbol} at genus, by leave-one-out",
            (genus.max() - theirs <= MARGIN).tolist(),
        )


def _rows(table: pd.DataFrame, **wanted: str) -> pd.DataFrame:
    if table.empty:
        table = pd.DataFrame(columns=["dataset", "rank", *wanted])
        table = table.assign(setting=0.0, accuracy=0.0, test_seconds=0.0)
    wanted["dataset"] = PAPER_DATASET
    return table[table[list(wanted)].eq(pd.Series(wanted)).all(axis=1)]
