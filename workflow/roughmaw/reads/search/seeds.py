"""An inverted index of sampled 12-mers, which finds a read's strand and a shortlist for it.

Only a read's rarest seeds vote. They say the most and have the shortest lists, so the work for a
read is a small share of what comparing it with every reference would take.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel
from roughmaw.compute.prefetch import prefetch
from roughmaw.words.alphabet import Encoded

SHORTLIST = 128
WINDOW = 2048  # of a longer read, only the stretch of this length that is richest in seeds is used

_SEED = 12
_WORD_MASK = 4**_SEED - 1
_SCRAMBLER = 0x9E3779  # odd, so multiplying by it permutes the words
_KEPT_BITS = 22  # a word is a seed if it scrambles to this many bits: one word in four
_FEWEST_VOTERS = 16
_LEAST_BUDGET, _BUDGET_PER_SEED = 3000, 3  # list entries read for one read
_FULL_WEIGHT = 32  # holders beyond this make a seed no better a sign of the gene


class SeedIndex(NamedTuple):
    """Bucket b is held by the references `holders[offsets[b]:offsets[b + 1]]`."""

    offsets: NDArray[np.uint32]
    holders: NDArray[np.uint32]


class Shortlists(NamedTuple):
    reads: Encoded  # turned to the references' strand, and cut to `WINDOW`
    reverse: NDArray[np.bool_]
    references: NDArray[np.int64]  # a row for each read, padded with -1


def index_seeds(references: Encoded) -> SeedIndex:
    bits = min(_KEPT_BITS - 1, (4 * len(references.codes)).bit_length())
    ends = np.zeros((1 << bits) + 1, np.uint32)
    _enter(*references, ends, np.empty(0, np.uint32))
    np.cumsum(ends, out=ends)
    holders = np.empty(ends[-1], np.uint32)
    _enter(*references, ends, holders)  # fills each list from its end, which leaves the starts
    return SeedIndex(ends, holders)


def shortlist(index: SeedIndex, size: int, reads: Encoded, hidden: NDArray[np.int64]) -> Shortlists:
    """The references that share most rare seeds with each read, but for its `hidden` range."""
    count = len(hidden)
    oriented = Encoded(np.empty_like(reads.codes), np.zeros(count + 1, np.int64))
    found = Shortlists(oriented, np.zeros(count, np.bool_), np.full((count, SHORTLIST), -1))
    seeds = np.empty((2, 3, np.diff(reads.offsets).max(initial=0) + 1), np.int64)
    votes, voted = np.zeros(size, np.uint8), np.empty(size + 1, np.uint32)
    _search(*index, *reads, hidden, seeds, votes, voted, *oriented, *found[1:])
    oriented.codes.flags.writeable = False  # like all other codes, so kernels compile once
    return found


@kernel
def _list_seeds(
    codes: NDArray[np.uint8],
    reverse: bool,
    buckets: int,
    words: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> int:
    """Write the bucket and the end of each seed on one strand; return how many there are."""
    word = clean = found = 0
    for position in range(len(codes)):
        code = int(codes[np.uint64(len(codes) - 1 - position if reverse else position)])
        clean = clean + 1 if code < 4 else 0
        word = (word << 2 | (code ^ 3 * reverse) & 3) & _WORD_MASK
        scrambled = (word + 1) * _SCRAMBLER & _WORD_MASK
        words[np.uint64(found)], ends[np.uint64(found)] = scrambled, position
        found += (clean >= _SEED) & (scrambled >> _KEPT_BITS == 0)  # no branch to mispredict
    for seed in range(found):
        words[seed] = words[seed] * buckets >> _KEPT_BITS
    return found


@kernel
def _enter(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.uint32],
    holders: NDArray[np.uint32],
) -> None:
    """Count each bucket's holders or, given room for them, list them."""
    longest = 0
    for reference in range(len(starts) - 1):
        longest = max(longest, starts[reference + 1] - starts[reference])
    words, places = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    for reference in range(len(starts) - 2, -1, -1):
        sequence = codes[starts[reference] : starts[reference + 1]]
        for seed in range(_list_seeds(sequence, np.bool_(False), len(ends) - 1, words, places)):
            if len(holders):
                ends[words[seed]] -= 1
                holders[ends[words[seed]]] = reference
            else:
                ends[words[seed]] += 1


@kernel
def _richest_window(seeds: NDArray[np.int64], count: int) -> tuple[int, int, int]:
    """The weight, first seed and end seed of the best stretch of `WINDOW` bases."""
    best = best_first = best_stop = weight = first = 0
    for seed in range(count):
        weight += min(seeds[2, seed], _FULL_WEIGHT)
        while seeds[1, seed] - seeds[1, first] > WINDOW - _SEED:
            weight -= min(seeds[2, first], _FULL_WEIGHT)
            first += 1
        if weight > best:
            best, best_first, best_stop = weight, first, seed + 1
    return best, best_first, best_stop


@kernel
def _longest_voting_list(sizes: NDArray[np.int64], budget: int) -> int:
    """How long a list may be, if all the lists up to that length are to fit the budget."""
    limit = 1
    for size in sizes:
        limit = max(limit, size)
    while limit > 1:
        entries = voters = 0
        for seed in range(len(sizes)):
            entries += sizes[seed] if sizes[seed] <= limit else 0
            voters += (sizes[seed] > 0) & (sizes[seed] <= limit * 3 // 4)
        if entries <= budget or voters < _FEWEST_VOTERS:
            break
        limit = limit * 3 // 4
    return limit


@kernel
def _take_best(votes: NDArray[np.uint8], voted: NDArray[np.uint32], out: NDArray[np.int64]) -> None:
    """Write the references with most votes to `out`, and clear the votes."""
    tallies = np.zeros((4, 256), np.int32)  # in turn, so that no count waits for the one before
    for place in range(len(voted)):
        tallies[place & 3, votes[voted[place]]] += 1
    tally = tallies[0]
    for count in range(256):
        tally[count] += tallies[1, count] + tallies[2, count] + tallies[3, count]
    least, room = 255, len(out)
    while least > 1 and tally[least] < room:
        room -= tally[least]
        least -= 1
    taken = credit = 0
    for reference in voted:
        count = int(votes[reference])
        votes[reference] = 0
        if count < least:
            continue
        if count == least:  # ties are sampled evenly, so that every taxon keeps its share
            credit += room
            if credit < tally[least]:
                continue
            credit -= tally[least]
        out[taken] = reference
        taken += 1


@kernel
def _search(
    offsets: NDArray[np.uint32],
    holders: NDArray[np.uint32],
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    hidden: NDArray[np.int64],
    seeds: NDArray[np.int64],
    votes: NDArray[np.uint8],
    voted: NDArray[np.uint32],
    oriented: NDArray[np.uint8],
    oriented_starts: NDArray[np.int64],
    reverse: NDArray[np.bool_],
    shortlists: NDArray[np.int64],
) -> None:
    """`seeds` is scratch: for each strand, the seeds' buckets, ends and numbers of holders."""
    for read in range(len(reverse)):
        sequence = codes[starts[read] : starts[read + 1]]
        best = first = stop = strand = 0
        for side in range(2):
            words, sizes = seeds[side, 0], seeds[side, 2]
            count = _list_seeds(sequence, side == 1, len(offsets) - 1, words, seeds[side, 1])
            for seed in range(count):
                sizes[seed] = offsets[np.uint64(words[seed] + 1)] - offsets[np.uint64(words[seed])]
            weight, side_first, side_stop = _richest_window(seeds[side], count)
            if weight > best:
                best, first, stop, strand = weight, side_first, side_stop, side
        reverse[read] = strand

        length = min(len(sequence), WINDOW)
        middle = (seeds[strand, 1, first] - _SEED + seeds[strand, 1, stop - 1]) // 2 if best else 0
        skipped = max(0, min(middle - WINDOW // 2, len(sequence) - length))
        oriented_starts[read + 1] = oriented_starts[read] + length
        out = oriented[oriented_starts[read] : oriented_starts[read + 1]]
        if strand:
            for position in range(length):  # the complement of a break is still above 3
                out[position] = sequence[np.uint64(len(sequence) - 1 - skipped - position)] ^ 3
        else:
            for position in range(length):
                out[position] = sequence[np.uint64(skipped + position)]

        words, sizes = seeds[strand, 0, first:stop], seeds[strand, 2, first:stop]
        budget = max(len(votes) // 8, _LEAST_BUDGET) + _BUDGET_PER_SEED * len(sizes)
        limit = _longest_voting_list(sizes, budget)
        lists = voters = 0
        for seed in range(len(sizes)):
            if 0 < sizes[seed] <= limit:
                words[lists], sizes[lists] = offsets[words[seed]], sizes[seed]
                prefetch(holders, words[lists])
                lists += 1
        for seed in range(lists):
            for entry in range(words[seed], words[seed] + sizes[seed]):
                reference = holders[np.uint64(entry)]
                earlier = int(votes[reference])
                voted[np.uint64(voters)], votes[reference] = reference, min(earlier + 1, 255)
                voters += earlier == 0
        for reference in range(hidden[read, 0], hidden[read, 1]):
            votes[reference] = 0
        _take_best(votes, voted[:voters], shortlists[read])
