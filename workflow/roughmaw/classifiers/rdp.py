"""The naive Bayesian classifier of the Ribosomal Database Project (Wang et al. 2007)."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from roughmaw.compute.kernels import kernel
from roughmaw.words.qgrams import qgram_counts

_WORD_LENGTH = 8
_DENSE_SHARE = 1 / 16  # a word in more of the genera than this is added as one vector


def word_presence(sequences: Sequence[bytes]) -> csr_array:
    """Sequences by 8-mers: 1 where a sequence has the word."""
    return qgram_counts(sequences, _WORD_LENGTH).minimum(1)


class RdpModel(NamedTuple):
    """With N sequences, n of them having word w, and a genus of M, m of them having it:

        P(w) = (n + 0.5) / (N + 1)        P(w|G) = (m + P(w)) / (M + 1)

    So log P(w|G) = log P(w) − log(M + 1) + log(1 + m / P(w)). The first term is the same for all
    genera and the last is 0 unless the genus has the word, which keeps the model sparse.
    """

    genera: NDArray[np.int64]
    log_sizes: NDArray[np.float64]
    evidence: csr_array
    dense_row: NDArray[np.int64]
    dense_evidence: NDArray[np.float32]

    @classmethod
    def train(cls, words: csr_array, genera: NDArray[np.int64]) -> Self:
        names, numbers, sizes = np.unique(genera, return_inverse=True, return_counts=True)
        rows = np.arange(len(genera), dtype=np.int32)
        membership = csr_array((np.ones(len(rows), np.float32), (numbers.astype(np.int32), rows)))
        evidence = (membership @ words).T.tocsr().astype(np.float32)
        holders = np.diff(evidence.indptr)
        prior = ((evidence.sum(axis=1) + 0.5) / (len(genera) + 1)).astype(np.float32)
        evidence.data = np.log1p(evidence.data / np.repeat(prior, holders))
        is_dense = holders > _DENSE_SHARE * len(names)
        dense_row = np.where(is_dense, is_dense.cumsum() - 1, -1)
        return cls(names, np.log1p(sizes), evidence, dense_row, evidence[is_dense].toarray())

    def predict(self, words: csr_array) -> NDArray[np.int64]:
        sparse = (self.evidence.indptr, self.evidence.indices, self.evidence.data)
        sums = _sum_rows(words.indptr, words.indices, self.dense_row, self.dense_evidence, *sparse)
        return self.genera[(sums - np.outer(np.diff(words.indptr), self.log_sizes)).argmax(axis=1)]


@kernel
def _sum_rows(
    offsets: NDArray[np.int32],
    words: NDArray[np.int32],
    dense_row: NDArray[np.int64],
    dense: NDArray[np.float32],
    sparse_offsets: NDArray[np.int32],
    sparse_genera: NDArray[np.int32],
    sparse_values: NDArray[np.float32],
) -> NDArray[np.float32]:
    sums = np.zeros((len(offsets) - 1, dense.shape[1]), np.float32)
    for i in range(len(sums)):
        total = sums[i]
        for word in words[offsets[i] : offsets[i + 1]]:
            if dense_row[word] >= 0:
                row = dense[dense_row[word]]
                for genus in range(len(total)):
                    total[genus] += row[genus]
            else:
                for at in range(sparse_offsets[word], sparse_offsets[word + 1]):
                    total[np.uint32(sparse_genera[at])] += sparse_values[at]
    return sums
