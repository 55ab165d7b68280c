"""Diversity within samples and distances between them.

All four distances compare what two samples share, the sum of the lesser amounts, with what they
hold. UniFrac does on the tree's branches what Bray–Curtis and Jaccard do on features. One sparse
kernel gives that sum for all pairs, where scikit-bio walks the whole tree for each pair.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, hstack
from skbio import DistanceMatrix, TreeNode
from skbio.diversity.alpha import shannon, simpson
from skbio.stats.ordination import pcoa

from roughmaw.compute.kernels import kernel

ALPHA_MEASURES = {
    "observed_features": "Observed features",
    "shannon": "Shannon index",
    "simpson": "Simpson index",
    "faith_pd": "Faith's PD",
}


def diversity(
    counts: csc_array, ids: list[str], newick: str
) -> tuple[dict[str, NDArray[np.float64]], dict[str, NDArray[np.float64]]]:
    """Each measure of alpha diversity, and each matrix of distances, for features × samples."""
    below, lengths = _branch_counts(counts, ids, newick)
    samples = [counts.data[start:stop] for start, stop in pairwise(counts.indptr)]
    alpha = {
        "observed_features": np.diff(counts.indptr).astype(float),
        "shannon": np.array([shannon(reads) if len(reads) else 0.0 for reads in samples]),
        "simpson": np.array([simpson(reads) if len(reads) else 0.0 for reads in samples]),
        "faith_pd": (below > 0).T @ lengths,
    }
    per_read = 1 / counts.sum(axis=0).clip(min=1)
    distances = {
        "bray_curtis": _bray_curtis(counts * per_read),
        "jaccard": _jaccard(counts > 0),
        "weighted_unifrac": _bray_curtis(below * per_read * lengths[:, None]),
        "unweighted_unifrac": _jaccard((below > 0) * lengths[:, None]),
    }
    return alpha, distances


def ordinate(distances: NDArray[np.float64]) -> tuple[NDArray[np.float64], list[float]]:
    """The first two principal coordinates, and the share of the variation that each holds."""
    size = len(distances)
    if size < 3 or not distances.any():
        return np.zeros((size, 2)), [0.0, 0.0]
    found = pcoa(DistanceMatrix(distances, validate=False), dimensions=2, warn_neg_eigval=False)
    points = found.samples.to_numpy()
    signs = np.sign(points[np.abs(points).argmax(axis=0), [0, 1]])  # solvers differ in them
    total = np.sum(distances**2) / (2 * size)
    return points * signs, (found.eigvals.to_numpy() / total).tolist()


def _branch_counts(
    counts: csc_array, ids: list[str], newick: str
) -> tuple[csc_array, NDArray[np.float64]]:
    """The reads below each branch in each sample, and the branches' lengths."""
    row_of = {name: row for row, name in enumerate(ids)}
    tips: list[int] = []
    first_tip: dict[int, int] = {}
    branches = []
    for node in TreeNode.read([newick], format="newick").postorder(include_self=False):
        first_tip[id(node)] = first_tip[id(node.children[0])] if node.children else len(tips)
        if not node.children:
            tips.append(row_of[node.name])
        branches.append((first_tip[id(node)], len(tips), node.length or 0.0))
    starts, stops, lengths = map(np.array, zip(*branches, strict=True))
    in_order, columns = counts[tips], []
    for sample in range(counts.shape[1]):
        running = np.r_[0, in_order[:, [sample]].toarray().cumsum()]
        columns.append(csc_array((running[stops] - running[starts])[:, None]))
    return hstack(columns, "csc"), lengths


def _bray_curtis(amounts: csc_array) -> NDArray[np.float64]:
    shared, both = _shared_and_both(amounts)
    return _share(both - 2 * shared, both)


def _jaccard(amounts: csc_array) -> NDArray[np.float64]:
    shared, both = _shared_and_both(amounts)
    return _share(both - 2 * shared, both - shared)


def _share(part: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0).clip(0, 1)


def _shared_and_both(amounts: csc_array) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    rows = csr_array(amounts, dtype=np.float64).sorted_indices()
    shared = np.zeros((rows.shape[1], rows.shape[1]))
    _add_minima(rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data, shared)
    totals = shared.diagonal()
    return np.maximum(shared, shared.T), totals + totals[:, None]


@kernel
def _add_minima(
    offsets: NDArray[np.int64],
    samples: NDArray[np.uint32],
    amounts: NDArray[np.float64],
    shared: NDArray[np.float64],
) -> None:
    """For each row and each pair of its samples, add the lesser amount to the upper triangle."""
    for row in range(len(offsets) - 1):
        stop = offsets[row + 1]
        for one in range(offsets[row], stop):
            sums, amount = shared[samples[one]], amounts[one]
            for other in range(one, stop):
                sums[samples[other]] += min(amount, amounts[other])
