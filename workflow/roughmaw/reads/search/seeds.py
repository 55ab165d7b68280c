"""An inverted index of sampled 12-mers, which finds a read's strand and a shortlist for it.

Only a read's rarest seeds vote. They say the most and have the shortest lists, so the work for a
read is a small share of what comparing it with every reference would take.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel, kernel
from roughmaw.compute.prefetch import prefetch
from roughmaw.words.alphabet import Encoded
from roughmaw.words.rolling import known_run, next_word

SHORTLIST = 128
WINDOW = 2048  # of a longer read, only the stretch of this length that is richest in seeds is used

_SEED = 12
_WORD_MASK = 4**_SEED - 1
_SCRAMBLER = 0x9E3779  # odd, so multiplying by it permutes the words
_KEPT_BITS = 22  # a word is a seed if it scrambles to this many bits: one word in four
_FEWEST_VOTERS = 16
_LEAST_BUDGET, _BUDGET_PER_SEED = 3000, 3  # list entries read for one read
_REFERENCES_PER_ENTRY = 8  # in a large library the budget grows with its size
_FULL_WEIGHT = 32  # holders beyond this make a seed no better a sign of the gene
_ENTRIES_PER_CACHE_LINE = 16

Hidden = NDArray[np.int64]  # for each read, some ranges (first, end) of references to do without


class SeedIndex(NamedTuple):
    """Bucket b is held by the references `holders[offsets[b]:offsets[b + 1]]`."""

    offsets: NDArray[np.uint32]
    holders: NDArray[np.uint32]


class Shortlists(NamedTuple):
    reads: Encoded  # turned to the references' strand, and cut to `WINDOW`
    reverse: NDArray[np.bool_]
    references: NDArray[np.int64]  # a row for each read, padded with -1


class _Seeds(NamedTuple):
    """Those of one strand of a read."""

    buckets: NDArray[np.int64]
    ends: NDArray[np.int64]  # in the read
    sizes: NDArray[np.int64]  # how many references hold each


class _Ballot(NamedTuple):
    votes: NDArray[np.uint8]  # for each reference
    voted: NDArray[np.uint32]  # the references that have any


def index_seeds(references: Encoded) -> SeedIndex:
    bits = min(_KEPT_BITS - 1, (4 * len(references.codes)).bit_length())
    ends = np.zeros((1 << bits) + 1, np.uint32)
    _enter(*references, ends, np.empty(0, np.uint32))
    np.cumsum(ends, out=ends)
    holders = np.empty(ends[-1], np.uint32)
    _enter(*references, ends, holders)  # fills each list from its end, which leaves the starts
    return SeedIndex(ends, holders)


def shortlist(index: SeedIndex, size: int, reads: Encoded, hidden: Hidden) -> Shortlists:
    """Of `size` references, those that share most rare seeds with each read."""
    count = len(hidden)
    oriented = Encoded(np.empty_like(reads.codes), np.zeros(count + 1, np.int64))
    found = Shortlists(oriented, np.zeros(count, np.bool_), np.full((count, SHORTLIST), -1))
    room = np.diff(reads.offsets).max(initial=0) + 1
    forward, backward = (_Seeds(*np.empty((3, room), np.int64)) for _ in range(2))
    ballot = _Ballot(np.zeros(size, np.uint8), np.empty(size + 1, np.uint32))
    _search(index, reads, hidden, (forward, backward), ballot, found)
    oriented.codes.flags.writeable = False  # like all other codes, so kernels compile once
    return found


@borrowing_kernel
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
        word, clean = next_word(word, code ^ 3 * reverse, _SEED), known_run(clean, code)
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


@borrowing_kernel
def _richest_window(seeds: _Seeds, count: int) -> tuple[int, int, int]:
    """The weight, first seed and end seed of the best stretch of `WINDOW` bases."""
    best = best_first = best_stop = weight = first = 0
    for seed in range(count):
        weight += min(seeds.sizes[seed], _FULL_WEIGHT)
        while seeds.ends[seed] - seeds.ends[first] > WINDOW - _SEED:
            weight -= min(seeds.sizes[first], _FULL_WEIGHT)
            first += 1
        if weight > best:
            best, best_first, best_stop = weight, first, seed + 1
    return best, best_first, best_stop


@borrowing_kernel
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


@borrowing_kernel
def _copy_window(
    sequence: NDArray[np.uint8], reverse: bool, middle: int, out: NDArray[np.uint8]
) -> None:
    """Fill `out` with the bases around `middle` on one strand."""
    skipped = max(0, min(middle - WINDOW // 2, len(sequence) - len(out)))
    if reverse:
        for position in range(len(out)):  # the complement of a break is still above 3
            out[position] = sequence[np.uint64(len(sequence) - 1 - skipped - position)] ^ 3
    else:
        for position in range(len(out)):
            out[position] = sequence[np.uint64(skipped + position)]


@borrowing_kernel
def _cast_votes(
    index: SeedIndex, buckets: NDArray[np.int64], sizes: NDArray[np.int64], ballot: _Ballot
) -> int:
    """Each of the rarest seeds votes for its holders. Returns how many references got a vote."""
    (offsets, holders), (votes, voted) = index, ballot
    budget = max(len(votes) // _REFERENCES_PER_ENTRY, _LEAST_BUDGET) + _BUDGET_PER_SEED * len(sizes)
    limit = _longest_voting_list(sizes, budget)
    starts, lists, count = buckets, 0, 0  # the lists' starts overwrite the buckets
    for seed in range(len(sizes)):
        if 0 < sizes[seed] <= limit:
            starts[lists], sizes[lists] = offsets[buckets[seed]], sizes[seed]
            for entry in range(0, sizes[lists], _ENTRIES_PER_CACHE_LINE):
                prefetch(holders, starts[lists] + entry)
            lists += 1
    for seed in range(lists):
        for entry in range(starts[seed], starts[seed] + sizes[seed]):
            reference = holders[np.uint64(entry)]
            earlier = int(votes[reference])
            voted[np.uint64(count)], votes[reference] = reference, min(earlier + 1, 255)
            count += earlier == 0
    return count


@borrowing_kernel
def _search(
    index: SeedIndex, reads: Encoded, hidden: Hidden,
    strands: tuple[_Seeds, _Seeds], ballot: _Ballot, found: Shortlists,
) -> None:  # fmt: skip
    offsets, (oriented, starts) = index.offsets, found.reads
    for read in range(len(hidden)):
        sequence = reads.codes[reads.offsets[read] : reads.offsets[read + 1]]
        best = first = stop = strand = 0
        for side in range(2):
            buckets, ends, sizes = strands[side]
            count = _list_seeds(sequence, side == 1, len(offsets) - 1, buckets, ends)
            for seed in range(count):
                bucket = buckets[seed]
                sizes[seed] = offsets[np.uint64(bucket + 1)] - offsets[np.uint64(bucket)]
            weight, side_first, side_stop = _richest_window(strands[side], count)
            if weight > best:
                best, first, stop, strand = weight, side_first, side_stop, side
        buckets, ends, sizes = strands[strand]

        found.reverse[read] = strand
        starts[read + 1] = starts[read] + min(len(sequence), WINDOW)
        middle = (ends[first] - _SEED + ends[stop - 1]) // 2 if best else 0
        _copy_window(sequence, strand == 1, middle, oriented[starts[read] : starts[read + 1]])

        count = _cast_votes(index, buckets[first:stop], sizes[first:stop], ballot)
        for first_hidden, end_hidden in hidden[read]:
            ballot.votes[first_hidden:end_hidden] = 0
        _take_best(ballot.votes, ballot.voted[:count], found.references[read])
