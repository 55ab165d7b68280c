"""Cross-validation of the RDP classifier, which needs no distances."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from roughmaw.classifiers.rdp import RdpModel, word_presence
from roughmaw.papers.bacteria.protocol import accuracy_by_rank
from roughmaw.papers.bacteria.taxa import Taxa


def cross_validate_rdp(
    sequences: Sequence[bytes], taxa: Taxa, fold_of: NDArray[np.int64]
) -> pd.DataFrame:
    """The genus is predicted, and gives the higher ranks."""
    words, genera = word_presence(sequences), taxa.classes[-1]
    member_of_genus = np.unique(genera, return_index=True)[1]
    predicted = np.empty_like(genera)
    for fold in np.unique(fold_of):
        tested = fold_of == fold
        predicted[tested] = RdpModel.train(words[~tested], genera[~tested]).predict(words[tested])
    return accuracy_by_rank(taxa.classes[:, member_of_genus[predicted]], taxa, fold_of)
