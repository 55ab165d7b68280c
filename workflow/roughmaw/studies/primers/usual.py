"""Which of the markers' usual primers are at the ends of reads."""

import numpy as np

from roughmaw.studies.conserved import are_common_throughout
from roughmaw.studies.markers import WORD, Primer, Site, shortest, usual_sites
from roughmaw.studies.primers.matching import CORE, LEAST_SHARE, core_ends, primer_ends
from roughmaw.words.alphabet import Encoded

_BETTER_FIT = 1.1
_GENE_BEYOND = 8  # bases; more than a longer version of a primer has, or a barcode by chance
_MOST_INNER = 0.1  # share of reads in which a primer may seem to be inside the gene


def primed_site(reads: Encoded, end: int) -> Site | None:
    """The site at which these sense-strand reads start, for `end` 0, or end."""
    shares = {site: _share_primed(reads, shortest(site), end) for site in usual_sites(end)}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= LEAST_SHARE else None


def version_used(reads: Encoded, site: Site, end: int) -> Primer:
    """The gene itself continues a primer's 3' end, so only the 5' end shows which was used."""
    fits = [np.count_nonzero(core_ends(reads, primer.sequence[:CORE], end, 0)) for primer in site]
    return site[int(np.argmax(fits)) if max(fits) > _BETTER_FIT * fits[0] else 0]


def _share_primed(reads: Encoded, primer: Primer, end: int) -> float:
    """Of the reads, those with the primer; or 0 if the gene goes on beyond it."""
    cuts = primer_ends(reads, primer, end)
    beyond = cuts - len(primer.sequence)
    rows = np.flatnonzero(beyond >= _GENE_BEYOND)[:, None]
    steps = beyond[rows] + np.arange(-_GENE_BEYOND, WORD - 1)  # across the primer's outer end
    places = reads.offsets[rows + 1] - 1 - steps[:, ::-1] if end else reads.offsets[rows] + steps
    inner = np.count_nonzero(are_common_throughout(reads.codes[places]))
    return float(np.mean(cuts > 0)) if inner <= _MOST_INNER * np.count_nonzero(cuts) else 0.0
