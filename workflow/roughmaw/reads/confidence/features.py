"""The features of the evidence, by name, in the order in which a network takes them.

A saved network knows its inputs by place: add new ones at the end, and change none.
A rate is for each aligned base. Most are square roots, which spreads out the small distances among
which most decisions fall. The *leader* is the nearest candidate of the guessed genus, its *fellows*
are the other candidates of that genus, and the rest are its *rivals*.
"""

import numpy as np

from roughmaw.reads.levels import LEVELS

_VALUE = np.dtype(np.float32)


def _record(*names: str) -> np.dtype:
    return np.dtype([(name, _VALUE) for name in names])


# For conserved, common and variable sites: how the read differs from the leader there.
SITE_CLASSES = 3
SITES = _record(
    "share",  # of the aligned bases
    "private_substitutions",  # no candidate has the read's base: an error, or true novelty
    "shared_substitutions",  # another candidate has it
    "private_gaps",
    "shared_gaps",
)

READ = _record(
    "log_length",
    "covered",  # the share of the read's span that the leader reaches
    "clustered",  # edits within two bases of another
    "distance",  # to the leader
    "noise",  # the estimated rate of sequencing errors
    "divergence",  # the distance less the noise
    "shared_substitutions",
    "log_edits",
    "start",  # of the read in the gene
    "end",
    "absent_word_hits",  # of the best-ranked reference
)

# For the three nearest fellows, and then the three nearest rivals.
NEIGHBOURS_EACH = 3
NEIGHBOUR = _record(
    "lag",  # how much further it is from the read than the leader is
    "from_leader",
)

# How finely this part of the tree is split into genera, by the distances among the candidates.
GENERA = _record(
    "widest_within",
    "narrowest_between",
    "mean_within",
    "mean_between",
    "foreign",  # bases of the read that neither leader nor fellow has, less the noise
    "telling",  # those of them that a rival has
)

# For each level: the guessed taxon against all references outside it.
TAXON = _record(
    "lead",  # as a rate
    "lead_in_edits",
    "lead_in_hits",  # of absent words
    "log_ahead",  # its references that rank above every other
    "log_size",
    "vote",
    "is_nearly_all",  # of the reference; then having no rival is no sign of a match
)

GROUPS = (  # each with its number of records for a read
    (SITES, SITE_CLASSES),
    (READ, 1),
    (NEIGHBOUR, 2 * NEIGHBOURS_EACH),
    (GENERA, 1),
    (TAXON, LEVELS),
)
FEATURES = sum(record.itemsize * count for record, count in GROUPS) // _VALUE.itemsize
SPECIES_FEATURES = slice(FEATURES - TAXON.itemsize // _VALUE.itemsize, FEATURES)
