"""Kernels that list minimal absent words with a suffix automaton, in linear time.

A word a·u·b is a minimal absent word exactly when u is the longest string of a state, b leaves
that state, and b does not leave the state of a·u, whose suffix link leads to it (Crochemore,
Mignosi and Restivo 1998, "Automata and forbidden words").
"""

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import kernel

LONGEST_PACKED = 20  # three bits a letter and a leading 1 fit an int64

# A state is one row of half a cache line: five transitions, then these fields.
_LETTERS, _LINK, _LENGTH, _END = 5, 5, 6, 7
_ROOT = 1  # 0 stands for no state, and its row stays empty


@kernel
def _build(codes: NDArray[np.uint8], states: NDArray[np.int32]) -> int:
    """Fill `states` with the automaton of the unbroken stretches; return the rows used."""
    for field in range(8):
        states[0, field] = states[_ROOT, field] = 0
    used, last = 2, _ROOT
    for position in range(len(codes)):
        letter = codes[position]
        if letter >= _LETTERS:
            last = _ROOT
            continue
        state, added = np.uint32(last), np.uint32(0)
        if not states[state, letter]:  # after a break, the stretch so far may be known already
            added = np.uint32(used)
            used += 1
            for field in range(_LETTERS):
                states[added, field] = 0
            states[added, _LENGTH] = states[state, _LENGTH] + 1
            states[added, _END] = position + 1
            while state and not states[state, letter]:
                states[state, letter] = added
                state = np.uint32(states[state, _LINK])
        suffix = np.uint32(states[state, letter] if state else _ROOT)
        if state and states[suffix, _LENGTH] != states[state, _LENGTH] + 1:
            clone = np.uint32(used)
            used += 1
            for field in range(8):
                states[clone, field] = states[suffix, field]
            states[clone, _LENGTH] = states[state, _LENGTH] + 1
            states[suffix, _LINK] = clone
            while states[state, letter] == suffix:
                states[state, letter] = clone
                state = np.uint32(states[state, _LINK])
            suffix = clone
        if added:
            states[added, _LINK] = suffix
        last = int(added if added else suffix)
    return used


@kernel
def list_maws(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """The minimal absent words of each sequence, as (keys, offsets into keys, long words).

    A key is a 1 followed by three bits for each letter. A word too long for that has the key 0
    and a row in the long words: its place in keys, where all but its last letter start in
    `codes`, its length and its last letter.
    """
    longest = 0
    for i in range(len(offsets) - 1):
        longest = max(longest, offsets[i + 1] - offsets[i])
    states = np.empty((2 * longest + 3, 8), np.int32)
    window = np.empty(longest + 1, np.int64)  # the packed letters before each position
    key_offsets = np.empty(len(offsets), np.int64)
    # Upper bounds; the pages that stay untouched cost nothing.
    most = _LETTERS * (offsets[-1] - offsets[0] + _LETTERS * len(offsets))
    keys = np.empty(most, np.int64)
    long_words = np.empty((most, 4), np.int64)
    found = found_long = key_offsets[0] = window[0] = 0
    for i in range(len(offsets) - 1):
        sequence = codes[offsets[i] : offsets[i + 1]]
        for position in range(len(sequence)):
            window[position + 1] = (window[position] & (1 << 57) - 1) << 3 | sequence[position]
        for state in range(_ROOT + 1, _build(sequence, states)):
            link = np.uint32(states[state, _LINK])
            stem, end = np.int64(states[link, _LENGTH]) + 1, states[state, _END]
            if stem < LONGEST_PACKED:
                mark = 1 << 3 * stem
                key = (window[np.uint32(end)] & mark - 1 | mark) << 3
                for letter in range(_LETTERS):  # written always and kept sometimes: no branch
                    keys[np.uint64(found)] = key | letter
                    found += (states[link, letter] != 0) & (states[state, letter] == 0)
                continue
            for letter in range(_LETTERS):
                if states[link, letter] and not states[state, letter]:
                    keys[found] = 0
                    long_words[found_long, 0] = found
                    long_words[found_long, 1] = offsets[i] + end - stem
                    long_words[found_long, 2] = stem + 1
                    long_words[found_long, 3] = letter
                    found += 1
                    found_long += 1
        key_offsets[i + 1] = found
    return keys[:found], key_offsets, long_words[:found_long]
