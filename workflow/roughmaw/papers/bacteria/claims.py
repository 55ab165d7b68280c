"""The bacteria paper's claims, judged on its own data set alone."""

from collections.abc import Iterator

import pandas as pd

from roughmaw.papers.claims import MARGIN, Claim, listed
from roughmaw.papers.published import bacteria_figures

PAPER_DATASET = "rdp3000"


def accuracy_claims(
    accuracy: pd.DataFrame, own_sigma: pd.DataFrame, sweep: pd.DataFrame, sigma: float
) -> Iterator[Claim]:
    paper = bacteria_figures()

    def scores(classifier: str, distance: str, table: pd.DataFrame = accuracy) -> pd.Series:
        return _rows(table, classifier=classifier, distance=distance).set_index("rank")["accuracy"]

    def genus(classifier: str, distance: str, table: pd.DataFrame = accuracy) -> list[float]:
        return scores(classifier, distance, table).tail(1).tolist()

    pnn, rdp = scores("pnn", "smaw"), scores("rdp", "none")
    floor, about = paper["upper_ranks_accuracy"], paper["genus_accuracy"]
    yield Claim(
        f"PNN with sMAW (σ = {sigma:g}) is accurate from phylum to family",
        f"over {floor:g}%",
        listed(pnn.iloc[:-1]),
        f"above {floor:g}% at each rank",
        [value > floor for value in pnn.iloc[:-1]],
    )
    yield Claim(
        f"PNN with sMAW (σ = {sigma:g}) is accurate at genus",
        f"about {about:g}%",
        listed(pnn.tail(1)),
        f"within {MARGIN:g} point",
        [abs(value - about) <= MARGIN for value in pnn.tail(1)],
    )
    yield Claim(
        "PNN with sMAW is level with RDP",
        "the same",
        f"genus: {listed(pnn.tail(1))} against {listed(rdp.tail(1))}",
        f"within {MARGIN:g} point at each rank",
        ((pnn - rdp).abs() <= MARGIN).tolist(),
    )
    for claim, table, classifiers in [
        ("sMAW beats the Euclidean distance", accuracy, {"pnn": "PNN", "knn": "k-NN"}),
        ("sMAW beats it when each distance has its own best σ", own_sigma, {"pnn": "PNN"}),
    ]:
        pairs = {
            label: pair
            for name, label in classifiers.items()
            for pair in zip(
                genus(name, "smaw", table), genus(name, "euclidean", table), strict=True
            )
        }
        yield Claim(
            claim,
            "better",
            "genus: " + "; ".join(f"{k} {a:.1f} against {b:.1f}" for k, (a, b) in pairs.items()),
            f"ahead by over {MARGIN:g} point at genus, for each classifier",
            [ours > theirs + MARGIN for ours, theirs in pairs.values()],
        )
    yield from _sweep_claims(sweep, paper)


def time_claims(times: pd.DataFrame) -> Iterator[Claim]:
    published = bacteria_figures()["pnn_over_rdp_test_time"]
    pnn = _rows(times, classifier="pnn", distance="smaw")["test_seconds"].to_numpy()
    ratios = pnn / _rows(times, classifier="rdp")["test_seconds"].to_numpy()
    yield Claim(
        "PNN is slower than RDP at test time",
        f"about {published:g} times",
        f"{listed(ratios)} times",
        "within a factor of 3, as the paper gives only an order of magnitude",
        [1 / 3 <= ratio / published <= 3 for ratio in ratios],
    )


def _sweep_claims(sweep: pd.DataFrame, paper: dict[str, float]) -> Iterator[Claim]:
    low, high = paper["stable_sigma_from"], paper["stable_sigma_to"]
    network = _rows(sweep, classifier="pnn", distance="smaw")
    between = network[network["setting"].between(low, high)].groupby("rank")["accuracy"]
    ranges = (between.max() - between.min())[between.count() > 1]
    yield Claim(
        f"Accuracy is stable for σ from {low:g} to {high:g}",
        "stable",
        f"varies by at most {ranges.max():.1f} points",
        f"leave-one-out accuracy varies by at most {MARGIN:g} point at each rank",
        (ranges <= MARGIN).tolist(),
    )
    for classifier, symbol, published in [("pnn", "σ", "best_sigma"), ("knn", "k", "best_k")]:
        rows = _rows(sweep, classifier=classifier, distance="smaw")
        means = rows.groupby("setting")["accuracy"].mean()
        theirs = means[means.index == paper[published]]
        yield Claim(
            f"The best {symbol} is {paper[published]:g}",
            f"{symbol} = {paper[published]:g}",
            f"{symbol} = {listed(means.nlargest(1).index, 0)}, with {means.max():.2f} "
            f"against {listed(theirs, 2)}",
            f"no {symbol} has a higher leave-one-out accuracy, averaged over the ranks",
            (theirs >= means.max()).tolist(),
        )


def _rows(table: pd.DataFrame, **wanted: str) -> pd.DataFrame:
    if table.empty:
        table = pd.DataFrame(columns=["dataset", "rank", *wanted])
        table = table.assign(setting=0.0, accuracy=0.0, test_seconds=0.0)
    wanted["dataset"] = PAPER_DATASET
    return table[table[list(wanted)].eq(pd.Series(wanted)).all(axis=1)]
