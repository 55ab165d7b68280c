"""The figures from which the confidence in a read's lineage is judged.

They come in four groups: the read and its nearest reference, the nearest genus, the rival genera,
and each level of the lineage. Changing any of them changes the meaning of saved indexes.
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel
from roughmaw.reads.levels import GENUS, LEVELS
from roughmaw.reads.search.absent_words import NO_REFERENCE
from roughmaw.reads.search.alignment import COMMON, CONSERVED, COVERED, GAPPED, SUBSTITUTED

_READ, _NEIGHBOURS, _PER_LEVEL = 26, 18, 7
FEATURES = _READ + _NEIGHBOURS + _PER_LEVEL * LEVELS
SPECIES_FEATURES = slice(FEATURES - _PER_LEVEL, FEATURES)

_FAR = 0.25  # the distance of a neighbour that was not found
_NEARLY_ALL = 0.9


@kernel
def _count(bits: np.uint64) -> int:
    return np.int64(popcount(bits))  # type: ignore[return-value]


@kernel
def _root(value: float) -> float:
    """Spreads out the small distances, among which most decisions fall."""
    return np.sqrt(value) if value >= 0 else -np.sqrt(-value)


@kernel
def _describe_read(
    tracks: NDArray[np.uint64],
    span: NDArray[np.uint64],
    edits: NDArray[np.float64],
    leader: int,
    out: NDArray[np.float32],
) -> tuple[int, float]:
    """Differences by kind and by class of site. Returns the length and the rate of errors."""
    counts = np.zeros((3, 5), np.int64)
    clustered = covered = 0
    for block in range(len(span)):
        private = span[block]  # where the read differs from every candidate
        for slot in range(len(edits)):
            if edits[slot] < np.inf:
                private &= tracks[slot, SUBSTITUTED, block] | tracks[slot, GAPPED, block]
        substituted, gapped = tracks[leader, SUBSTITUTED, block], tracks[leader, GAPPED, block]
        conserved, common = tracks[0, CONSERVED, block], tracks[0, COMMON, block]
        for kind, sites in enumerate((conserved, common & ~conserved, ~common)):
            counts[kind, 0] += _count(sites & span[block])
            counts[kind, 1] += _count(sites & substituted & private)
            counts[kind, 2] += _count(sites & substituted & ~private)
            counts[kind, 3] += _count(sites & gapped & private)
            counts[kind, 4] += _count(sites & gapped & ~private)
        differ = substituted | gapped
        clustered += _count(differ & (differ >> np.uint64(1) | differ >> np.uint64(2)))
        covered += _count(span[block] & tracks[leader, COVERED, block])
    length = counts[0, 0] + counts[1, 0] + counts[2, 0]
    for kind in range(3):
        out[5 * kind] = counts[kind, 0] / length
        for column in range(1, 5):
            out[5 * kind + column] = _root(counts[kind, column] / (counts[kind, 0] + 10))
    errors = counts[0, 1] + counts[0, 3] + counts[1, 3]
    noise = errors / (counts[0, 0] + 0.5 * counts[1, 0] + 20)
    inherited = counts[0, 2] + counts[1, 2] + counts[2, 2]
    out[15], out[16], out[17] = np.log(length), covered / length, _root(clustered / length)
    out[18], out[19] = _root(edits[leader] / length), _root(noise)
    out[20], out[21] = _root(edits[leader] / length - noise), _root(inherited / length)
    out[22] = np.log(1 + edits[leader])
    return length, noise


@kernel
def _apart(tracks: NDArray[np.uint64], one: int, other: int) -> int:
    """The bases at which just one of two candidates differs from the read."""
    count = 0
    for block in range(tracks.shape[2]):
        ours = tracks[one, SUBSTITUTED, block] | tracks[one, GAPPED, block]
        count += _count(ours ^ (tracks[other, SUBSTITUTED, block] | tracks[other, GAPPED, block]))
    return count


@kernel
def _describe_neighbours(
    tracks: NDArray[np.uint64],
    edits: NDArray[np.float64],
    order: NDArray[np.int64],
    genera: NDArray[np.int64],
    leader: int,
    length: int,
    noise: float,
    out: NDArray[np.float32],
) -> None:
    """How far the leader's fellows and rivals are from the read, the leader and each other."""
    for feature in range(12):
        out[feature] = _root(_FAR)
    fellows = rivals = 0
    for slot in order:
        is_fellow = genera[slot] == genera[leader]
        if slot == leader or (fellows if is_fellow else rivals) == 3:
            continue
        at = 2 * fellows if is_fellow else 6 + 2 * rivals
        out[at] = _root((edits[slot] - edits[leader]) / length)
        out[at + 1] = _root(_apart(tracks, leader, slot) / length)
        fellows, rivals = fellows + is_fellow, rivals + (not is_fellow)

    # How finely this part of the tree is split into genera.
    widest, narrowest, within, between, pairs_within, pairs_between = 0.0, _FAR, 0.0, 0.0, 0, 0
    for place in range(len(order)):
        for other in order[:place]:
            distance = _apart(tracks, order[place], other) / length
            if genera[order[place]] == genera[other]:
                widest, within = max(widest, distance), within + distance
                pairs_within += 1
            else:
                narrowest, between = min(narrowest, distance), between + distance
                pairs_between += 1
    out[12], out[13] = _root(widest), _root(narrowest)
    out[14] = _root(within / pairs_within) if pairs_within else 0
    out[15] = _root(between / pairs_between if pairs_between else _FAR)

    foreign = telling = 0  # bases that no fellow has, and those of them that a rival has
    for block in range(tracks.shape[2]):
        ours = theirs = ~np.uint64(0)
        for slot in order:
            differ = tracks[slot, SUBSTITUTED, block] | tracks[slot, GAPPED, block]
            if genera[slot] == genera[leader]:
                ours &= differ
            else:
                theirs &= differ
        foreign += _count(ours)
        telling += _count(ours & ~theirs)
    out[16], out[17] = _root(foreign / length - noise), _root(telling / length)


@kernel
def _describe_level(
    ranked: NDArray[np.int64],
    candidates: NDArray[np.int64],
    edits: NDArray[np.float64],
    first: int,
    stop: int,
    length: int,
    out: NDArray[np.float32],
) -> None:
    """The lead of one taxon over all others, in edits and in absent words."""
    inside = outside = np.inf
    for slot in range(len(edits)):
        if first <= candidates[slot] < stop:
            inside = min(inside, edits[slot])
        else:
            outside = min(outside, edits[slot])
    out[0] = _root(min(_FAR, (outside - inside) / length))
    out[1] = np.arcsinh(min(outside - inside, 10.0))
    hits_inside = hits_outside = -1
    ahead = 0
    for key in ranked:
        if key == NO_REFERENCE or (hits_inside >= 0 and hits_outside >= 0):
            break
        if not first <= key & 0xFFFFFFFF < stop:
            hits_outside = key >> 32 if hits_outside < 0 else hits_outside
        else:
            hits_inside = key >> 32 if hits_inside < 0 else hits_inside
            ahead += hits_outside < 0
    out[2] = _root(_FAR if hits_outside < 0 else (hits_outside - hits_inside) / length)
    out[3] = np.log(1 + ahead)


@kernel
def gather_evidence(
    tracks: NDArray[np.uint64],
    spans: NDArray[np.uint64],
    origins: NDArray[np.int64],
    ranked: NDArray[np.int64],
    candidates: NDArray[np.int64],
    edits: NDArray[np.float64],
    orders: NDArray[np.int64],
    guesses: NDArray[np.int64],
    shares: NDArray[np.float64],
    taxa: NDArray[np.int32],
    hidden: NDArray[np.int64],
    features: NDArray[np.float32],
) -> None:
    """Fill the row of each read that has a guess. `orders` sorts its candidates by edits."""
    genera = np.empty(edits.shape[1], np.int64)
    for read in range(len(guesses)):
        guess, out = guesses[read], features[read]
        if guess < 0:
            continue
        aligned, leader = 0, np.int64(-1)
        for slot in orders[read]:
            if edits[read, slot] < np.inf:
                aligned += 1
                first, stop = taxa[candidates[read, slot], GENUS]
                genera[slot] = int(first) << 32 | int(stop)
                if leader < 0 and first == taxa[guess, GENUS, 0] and stop == taxa[guess, GENUS, 1]:
                    leader = slot
        length, noise = _describe_read(tracks[read], spans[read], edits[read], leader, out)
        out[23], out[24] = min(max(origins[read], 0), 1500), min(origins[read] + length, 1500)
        out[25] = _root((ranked[read, 0] >> 32) / length)
        _describe_neighbours(
            tracks[read], edits[read], orders[read, :aligned], genera, leader, length, noise,
            out[_READ:],
        )  # fmt: skip
        for level in range(LEVELS):
            first, stop = taxa[guess, level]
            if first < stop:
                row = out[_READ + _NEIGHBOURS + _PER_LEVEL * level :]
                _describe_level(
                    ranked[read], candidates[read], edits[read], first, stop, length, row
                )
                unseen = max(0, min(stop, hidden[read, 1]) - max(first, hidden[read, 0]))
                row[4], row[5] = np.log(stop - first - unseen), shares[read, level]
                # A taxon that is all of the reference has no rival, which is no sign of a match.
                row[6] = (stop - first) / len(taxa) > _NEARLY_ALL
