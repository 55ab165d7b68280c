from math import log

import numpy as np
import pytest

from roughmaw.classifiers.rdp import RdpModel, word_presence


def test_rdp_matches_the_formula(gold):
    sequences = [sequence[100:150] for sequence in gold.sequences[::90]]
    genera = np.random.default_rng(0).integers(3, 40, 40)  # with gaps, and of uneven size
    words = [
        {s[i : i + 8] for i in range(43) if set(s[i : i + 8]) <= set(b"ACGT")} for s in sequences
    ]

    def score(query, genus):
        members = [words[i] for i in np.flatnonzero(genera == genus)]
        prior = {w: (sum(w in known for known in words[:40]) + 0.5) / 41 for w in query}
        return sum(
            log((sum(w in m for m in members) + prior[w]) / (len(members) + 1)) for w in query
        )

    model = RdpModel.train(word_presence(sequences[:40]), genera)
    for query, genus in zip(words[40:], model.predict(word_presence(sequences[40:])), strict=True):
        assert score(query, genus) == pytest.approx(max(score(query, g) for g in set(genera)))
