"""Choosing the few references to align, and the lineage that their alignments vote for."""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.compute.prefetch import prefetch
from roughmaw.reads.levels import FAMILY, GENUS, LEVELS
from roughmaw.reads.search.alignment import COVERED, GAPPED, SUBSTITUTED

# Each slot takes the next best reference whose taxon at this level has at most so many slots.
# The later slots thus go to rivals, which show how distinct the nearest genus is.
_SLOT_LEVELS = (GENUS,) * 10 + (FAMILY,) * 2
_OPEN_SLOTS = 4  # for the best references, whatever their taxa
_SLOT_PEERS = (_OPEN_SLOTS,) * _OPEN_SLOTS + (2, 2, 1, 0, 0, 0, 0, 0)
SLOTS = len(_SLOT_LEVELS)

_EDIT_COST = 3  # against 1 for each base covered; unrelated DNA then scores below zero
_CLIP_COST = 4  # so a real difference in the last bases is not cut off as an adapter
_LEAST_SCORE = 45  # chance alignments stay far below it
# A candidate is charged edits for each base that it does not reach: the first figure, and the
# second times the share of the read that it lacks. The more is borrowed, the less it is believed.
_LEAST_DOUBT, _DOUBT_PER_SHARE = 0.02, 0.25
# A vote falls by a factor of e for so many more edits than the nearest candidate has. The further
# the nearest is, the less one more edit says.
_LEAST_BANDWIDTH, _BANDWIDTH_PER_EDIT = 0.5, 0.04


@borrowing_kernel
def choose_candidates(
    ranked: NDArray[np.int32], taxa: NDArray[np.int32], candidates: NDArray[np.int64]
) -> None:
    for read in range(len(ranked)):
        slot = 0
        for reference in ranked[read]:
            prefetch(taxa, 2 * (LEVELS * max(int(reference), 0) + GENUS))
        for reference in ranked[read]:
            if reference < 0 or slot == SLOTS:
                break
            level, peers = _SLOT_LEVELS[slot], 0
            first, stop = taxa[reference, level, 0], taxa[reference, level, 1]
            for chosen in range(slot):
                other = np.uint64(candidates[read, chosen])
                peers += (taxa[other, level, 0] == first) & (taxa[other, level, 1] == stop)
                if peers > _SLOT_PEERS[slot]:
                    break
            else:
                candidates[read, slot] = reference
                slot += 1


@borrowing_kernel
def _best_stretch(tracks: NDArray[np.uint64]) -> tuple[int, int, int]:
    """The score, start and end of an alignment without its adapters and ragged ends."""
    score, start, best, best_start, best_stop = _CLIP_COST, 0, 0, 0, 0
    for block in range(tracks.shape[1]):
        covered = tracks[COVERED, block]
        edits = (tracks[SUBSTITUTED, block] | tracks[GAPPED, block]) & covered
        while True:
            before = ~edits & edits - np.uint64(1) if edits else ~edits
            position = 64 * block + popcount(before)
            score += popcount(covered & before)
            if score > best:
                best, best_start, best_stop = score, start, position
            if not edits:
                break
            edits &= edits - np.uint64(1)
            covered &= ~before
            score -= _EDIT_COST
            if score < -1:
                score, start = -1, position + 1
    if score + _CLIP_COST >= best:
        return score, start, 64 * tracks.shape[1]
    return best, best_start, best_stop


@borrowing_kernel
def measure_candidates(
    tracks: NDArray[np.uint64],
    candidates: NDArray[np.int64],
    spans: NDArray[np.uint64],
    edits: NDArray[np.float64],
) -> None:
    """Find the span of each read that is the gene, and count each candidate's edits in it.

    Where a candidate ends early it borrows the edits of the best alignment, in `tracks` too.
    A read that aligns to nothing keeps an empty span.
    """
    for read in range(len(candidates)):
        best, pivot = 0, 0
        for slot in range(SLOTS):
            score = 0
            for block in range(tracks.shape[3]):
                covered = tracks[read, slot, COVERED, block]
                differ = tracks[read, slot, SUBSTITUTED, block] | tracks[read, slot, GAPPED, block]
                score += popcount(covered) - _EDIT_COST * popcount(differ & covered)
            if score > best:
                best, pivot = score, slot
        score, start, stop = _best_stretch(tracks[read, pivot])
        if score < _LEAST_SCORE:
            continue
        for block in range(start >> 6, (stop + 63) >> 6):
            inside = ~np.uint64(0) << np.uint64(max(0, start - 64 * block))
            inside &= ~np.uint64(0) >> np.uint64(max(0, 64 * block + 64 - stop))
            spans[read, block] = tracks[read, pivot, COVERED, block] & inside
        for slot in range(SLOTS):
            length = lacking = count = 0
            for block in range(tracks.shape[3]):
                span, covered = spans[read, block], tracks[read, slot, COVERED, block]
                differ = np.uint64(0)
                for track in (SUBSTITUTED, GAPPED):
                    own, borrowed = (
                        tracks[read, slot, track, block],
                        tracks[read, pivot, track, block],
                    )
                    tracks[read, slot, track, block] = (own & covered | borrowed & ~covered) & span
                    differ |= tracks[read, slot, track, block]
                length += popcount(span)
                lacking += popcount(span & ~covered)
                count += popcount(differ)
            if lacking < length / 2:
                doubt = _LEAST_DOUBT + _DOUBT_PER_SHARE * lacking / length
                edits[read, slot] = count + doubt * lacking


@kernel
def vote(
    ranked: NDArray[np.int32],
    hits: NDArray[np.int32],
    candidates: NDArray[np.int64],
    edits: NDArray[np.float64],
    taxa: NDArray[np.int32],
    copies: NDArray[np.int32],
    guesses: NDArray[np.int64],
    shares: NDArray[np.float64],
) -> None:
    """Descend the taxonomy along the heaviest taxa, as a probabilistic neural network would.

    `guesses` gets the nearest reference of the chosen lineage, and `shares` each level's vote.
    """
    weights = np.empty(SLOTS)
    for read in range(len(candidates)):
        fewest = np.inf
        for slot in range(SLOTS):
            fewest = min(fewest, edits[read, slot])
        if fewest == np.inf:
            continue
        total, bandwidth = 0.0, _LEAST_BANDWIDTH + _BANDWIDTH_PER_EDIT * fewest
        for slot in range(SLOTS):
            weights[slot] = np.exp((fewest - edits[read, slot]) / bandwidth)
            if edits[read, slot] == fewest:  # copies settle a tie, but outvote no nearer reference
                weights[slot] *= copies[candidates[read, slot]]
            total += weights[slot]
        # References that tie with the first but found no slot vote through one of their genus.
        for place in range(_OPEN_SLOTS, ranked.shape[1]):
            if hits[read, place] != hits[read, 0]:
                break
            tied = ranked[read, place]
            for slot in range(SLOTS):
                first, stop = taxa[candidates[read, slot], GENUS]
                if first <= tied < stop and tied != candidates[read, slot]:
                    if edits[read, slot] == fewest:
                        weights[slot] += copies[tied]
                        total += copies[tied]
                    break
        first, stop = 0, len(taxa)
        for level in range(LEVELS):
            heaviest, winner, its_edits = 0.0, -1, 0.0
            weighed, weight = (np.int32(0), np.int32(0)), 0.0
            for slot in range(SLOTS):
                candidate = candidates[read, slot]
                if first <= candidate < stop and edits[read, slot] < np.inf:
                    taxon = taxa[candidate, level, 0], taxa[candidate, level, 1]
                    if taxon != weighed:  # most slots share the taxon of the one before
                        weighed, weight = taxon, 0.0
                        for other in range(SLOTS):
                            is_member = taxon[0] <= candidates[read, other] < taxon[1]
                            weight += is_member * weights[other]
                    if weight > heaviest or (weight == heaviest and edits[read, slot] < its_edits):
                        heaviest, winner, its_edits = weight, candidate, edits[read, slot]
            if winner >= 0:
                first, stop = taxa[winner, level, 0], taxa[winner, level, 1]
                guesses[read], shares[read, level] = winner, heaviest / total
