"""From what the search found to the features that `features` names and explains."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.reads.confidence.features import GROUPS, NEIGHBOURS_EACH, SITE_CLASSES
from roughmaw.reads.levels import GENUS, LEVELS
from roughmaw.reads.search.alignment import COMMON, CONSERVED, COVERED, GAPPED, SUBSTITUTED
from roughmaw.reads.search.library import Findings
from roughmaw.reads.search.seeds import Hidden

Bits = NDArray[np.uint64]
Records = NDArray[np.void]

_FAR = 0.25  # the distance of a neighbour that was not found
_DECISIVE_LEAD = 10.0  # edits
_NEARLY_ALL = 0.9
_GENE_LENGTH = 1500
_PSEUDO_SITES = 10  # keeps a rate over a few sites near zero


def gather_evidence(
    found: Findings, taxa: NDArray[np.int32], hidden: Hidden | None = None
) -> NDArray[np.float32]:
    """A row of features for each read; zeros if it has no guess. `hidden` is as in the search."""
    count = len(found.guesses)
    if hidden is None:
        hidden = np.zeros((count, 0, 2), np.int64)
    groups = [np.zeros((count, size), record) for record, size in GROUPS]
    sites, reads, neighbours, genera, levels = groups
    orders = np.argsort(found.edits, kind="stable")
    _describe_alignments(found, orders, taxa, sites, reads, neighbours, genera)
    _describe_taxa(found, taxa, hidden, levels)
    return np.hstack([group.view(np.float32) for group in groups])


@borrowing_kernel
def _root(value: float) -> float:
    return np.sqrt(value) if value >= 0 else -np.sqrt(-value)


@borrowing_kernel
def _edited(tracks: Bits, slot: int, block: int) -> np.uint64:
    return tracks[slot, SUBSTITUTED, block] | tracks[slot, GAPPED, block]


@borrowing_kernel
def _apart(tracks: Bits, one: int, other: int) -> int:
    """The bases at which just one of two candidates differs from the read."""
    count = 0
    for block in range(tracks.shape[2]):
        count += popcount(_edited(tracks, one, block) ^ _edited(tracks, other, block))
    return count


@kernel
def _describe_alignments(
    found: Findings, orders: NDArray[np.int64], taxa: NDArray[np.int32],
    sites: Records, reads: Records, neighbours: Records, genera: Records,
) -> None:  # fmt: skip
    """`orders` sorts the slots of each read's candidates by their edits."""
    genus_of = np.empty(orders.shape[1], np.int64)  # each slot's
    for row, guess in enumerate(found.guesses):
        if guess < 0:
            continue
        tracks, edits, length = found.tracks[row], found.edits[row], found.lengths[row]
        aligned, leader = 0, np.int64(-1)
        for slot in orders[row]:
            if edits[slot] < np.inf:
                aligned += 1
                first, stop = taxa[found.candidates[row, slot], GENUS]
                genus_of[slot] = int(first) << 32 | int(stop)
                if leader < 0 and first == taxa[guess, GENUS, 0] and stop == taxa[guess, GENUS, 1]:
                    leader = slot
        order, read = orders[row, :aligned], reads[row, 0]
        noise = _describe_edits(tracks, found.spans[row], order, leader, sites[row], read)
        read["log_length"], read["log_edits"] = np.log(length), np.log(1 + edits[leader])
        read["distance"] = _root(edits[leader] / length)
        read["divergence"] = _root(edits[leader] / length - noise)
        read["start"] = min(max(found.origins[row], 0), _GENE_LENGTH)
        read["end"] = min(found.origins[row] + length, _GENE_LENGTH)
        read["absent_word_hits"] = _root(found.ranking.hits[row, 0] / length)
        _describe_neighbours(tracks, edits, order, genus_of, leader, length, neighbours[row])
        _describe_genera(tracks, order, genus_of, leader, length, noise, genera[row, 0])


@kernel
def _describe_edits(
    tracks: Bits, span: Bits, order: NDArray[np.int64], leader: int, sites: Records, read: np.void
) -> float:
    """The leader's edits by kind and by class of site. Returns the rate of sequencing errors."""
    counts = np.zeros((5, SITE_CLASSES), np.int64)
    bases, private, shared = counts[0], counts[1], counts[2]
    private_gaps, shared_gaps = counts[3], counts[4]
    clustered = covered = 0
    for block in range(len(span)):
        from_all = span[block]  # where the read differs from every candidate
        for slot in order:
            from_all &= _edited(tracks, slot, block)
        substituted, gapped = tracks[leader, SUBSTITUTED, block], tracks[leader, GAPPED, block]
        conserved, common = tracks[0, CONSERVED, block], tracks[0, COMMON, block]
        for kind, chosen in enumerate((conserved, common & ~conserved, ~common)):
            bases[kind] += popcount(chosen & span[block])
            private[kind] += popcount(chosen & substituted & from_all)
            shared[kind] += popcount(chosen & substituted & ~from_all)
            private_gaps[kind] += popcount(chosen & gapped & from_all)
            shared_gaps[kind] += popcount(chosen & gapped & ~from_all)
        edited = substituted | gapped
        clustered += popcount(edited & (edited >> np.uint64(1) | edited >> np.uint64(2)))
        covered += popcount(span[block] & tracks[leader, COVERED, block])
    length = bases.sum()
    for kind in range(SITE_CLASSES):
        site, among = sites[kind], bases[kind] + _PSEUDO_SITES
        site["share"] = bases[kind] / length
        site["private_substitutions"] = _root(private[kind] / among)
        site["shared_substitutions"] = _root(shared[kind] / among)
        site["private_gaps"] = _root(private_gaps[kind] / among)
        site["shared_gaps"] = _root(shared_gaps[kind] / among)
    # Evolution seldom edits a conserved site (0) or opens a gap at a common one (1); errors do.
    errors = private[0] + private_gaps[0] + private_gaps[1]
    noise = errors / (bases[0] + bases[1] / 2 + 2 * _PSEUDO_SITES)
    read["covered"], read["clustered"] = covered / length, _root(clustered / length)
    read["noise"], read["shared_substitutions"] = _root(noise), _root(shared.sum() / length)
    return noise


@borrowing_kernel
def _describe_neighbours(
    tracks: Bits, edits: NDArray[np.float64], order: NDArray[np.int64],
    genus_of: NDArray[np.int64], leader: int, length: int, neighbours: Records,
) -> None:  # fmt: skip
    for neighbour in neighbours:
        neighbour["lag"] = neighbour["from_leader"] = _root(_FAR)
    fellows = rivals = 0
    for slot in order:
        is_fellow = genus_of[slot] == genus_of[leader]
        if slot == leader or (fellows if is_fellow else rivals) == NEIGHBOURS_EACH:
            continue
        neighbour = neighbours[fellows if is_fellow else NEIGHBOURS_EACH + rivals]
        neighbour["lag"] = _root((edits[slot] - edits[leader]) / length)
        neighbour["from_leader"] = _root(_apart(tracks, leader, slot) / length)
        fellows, rivals = fellows + is_fellow, rivals + (not is_fellow)


@borrowing_kernel
def _describe_genera(
    tracks: Bits, order: NDArray[np.int64], genus_of: NDArray[np.int64],
    leader: int, length: int, noise: float, out: np.void,
) -> None:  # fmt: skip
    widest, narrowest, within, between, pairs_within, pairs_between = 0.0, _FAR, 0.0, 0.0, 0, 0
    for place in range(len(order)):
        for other in order[:place]:
            distance = _apart(tracks, order[place], other) / length
            if genus_of[order[place]] == genus_of[other]:
                widest, within = max(widest, distance), within + distance
                pairs_within += 1
            else:
                narrowest, between = min(narrowest, distance), between + distance
                pairs_between += 1
    out["widest_within"], out["narrowest_between"] = _root(widest), _root(narrowest)
    out["mean_within"] = _root(within / pairs_within) if pairs_within else 0
    out["mean_between"] = _root(between / pairs_between if pairs_between else _FAR)

    foreign = telling = 0
    for block in range(tracks.shape[2]):
        from_genus = from_rivals = ~np.uint64(0)  # where the read differs from all of them
        for slot in order:
            if genus_of[slot] == genus_of[leader]:
                from_genus &= _edited(tracks, slot, block)
            else:
                from_rivals &= _edited(tracks, slot, block)
        foreign += popcount(from_genus)
        telling += popcount(from_genus & ~from_rivals)
    out["foreign"], out["telling"] = _root(foreign / length - noise), _root(telling / length)


@borrowing_kernel
def _describe_taxa(
    found: Findings, taxa: NDArray[np.int32], hidden: Hidden, levels: Records
) -> None:
    for row, guess in enumerate(found.guesses):
        if guess < 0:
            continue
        ranked, hits = found.ranking.references[row], found.ranking.hits[row]
        candidates, edits, length = found.candidates[row], found.edits[row], found.lengths[row]
        for level in range(LEVELS):
            first, stop = taxa[guess, level]
            if first == stop:
                continue
            taxon, lead = levels[row, level], _lead_in_edits(candidates, edits, first, stop)
            taxon["lead"] = _root(min(_FAR, lead / length))
            taxon["lead_in_edits"] = np.arcsinh(min(lead, _DECISIVE_LEAD))
            inside, outside = _first_places(ranked, first, stop)
            has_rival = outside < len(ranked) and ranked[outside] >= 0
            taxon["lead_in_hits"] = _root(
                (hits[outside] - hits[inside]) / length if has_rival else _FAR
            )
            taxon["log_ahead"] = np.log(1 + outside)
            unseen = 0
            for first_hidden, end_hidden in hidden[row]:
                unseen += max(0, min(stop, end_hidden) - max(first, first_hidden))
            taxon["log_size"] = np.log(stop - first - unseen)
            taxon["vote"] = found.shares[row, level]
            taxon["is_nearly_all"] = (stop - first) / len(taxa) > _NEARLY_ALL


@borrowing_kernel
def _lead_in_edits(
    candidates: NDArray[np.int64], edits: NDArray[np.float64], first: int, stop: int
) -> float:
    inside = outside = np.inf
    for slot in range(len(edits)):
        if first <= candidates[slot] < stop:
            inside = min(inside, edits[slot])
        else:
            outside = min(outside, edits[slot])
    return outside - inside


@borrowing_kernel
def _first_places(ranked: NDArray[np.int32], first: int, stop: int) -> tuple[int, int]:
    """In a ranking that holds the taxon: its first place, and the first that it does not hold."""
    inside = outside = 0
    while not first <= ranked[inside] < stop:
        inside += 1
    while outside < len(ranked) and first <= ranked[outside] < stop:
        outside += 1
    return inside, outside
