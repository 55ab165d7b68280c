"""Finding the usual 16S primers at the ends of reads, behind any spacer or barcode."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.bits import popcount
from roughmaw.compute.kernels import kernel
from roughmaw.studies.conserved import WORD, are_common_throughout
from roughmaw.words.alphabet import Encoded
from roughmaw.words.iupac import LETTER_OF_BITS


class Primer(NamedTuple):
    name: str
    sequence: str  # 5' to 3', as degenerate as any version in use
    overhang: int = 0  # bases by which it reaches beyond the shortest primer of its site


Site = tuple[Primer, ...]  # those that bind in one place; the first wins unless another fits better

FORWARD_SITES: tuple[Site, ...] = (
    (Primer("27F", "AGRGTTYGATYMTGGCTCAG"),),
    (Primer("341F", "CCTAYGGGNNGCWSCAG"),),
    (Primer("349F", "GYGCASCAGKCGMGAAW"),),
    (Primer("515F", "GTGYCAGCMGCCGCGGTAA"),),
    (Primer("799F", "AACMGGATTAGATACCCKG"), Primer("784F", "AGGATTAGATACCCTGGTA", 3)),
    (Primer("926F", "AAACTYAAAKGAATTGRCGG"),),
    (Primer("969F", "ACGCGHNRAACCTTACC"),),
)
REVERSE_SITES: tuple[Site, ...] = (
    (Primer("338R", "TGCTGCCTCCCGTAGGAGT"),),
    (Primer("534R", "ATTACCGCGGCTGCTGG", 1), Primer("519R", "GWATTACCGCGGCKGCTG")),
    (Primer("806R", "GGACTACNVGGGTWTCTAAT"), Primer("805R", "GACTACHVGGGTATCTAATCC", 2)),
    (Primer("915R", "GTGCTCCCCCGCCAATTCCT"),),
    (Primer("926R", "CCGYCAATTYMTTTRAGTTT"),),
    (Primer("1061R", "CRRCACGAGCTGACGAC"),),
    (Primer("1193R", "ACGTCATCCCCACCTTCC"),),
    (Primer("1391R", "GACGGGCGGWGWGTRCA"),),
    (Primer("1492R", "RGYTACCTTGTTACGACTT"),),
)
SITES = (FORWARD_SITES, REVERSE_SITES)
PRIMERS = {primer.name: primer for sites in SITES for site in sites for primer in site}

CORE = 16  # bases that are compared: four bits each fill a word
_MOST_MISMATCHES = 2
_REACH = 64  # a spacer, a barcode and the primer; the next site inward is further
_LEAST_SHARE = 0.2  # of reads; with mixed strands, single reads have each primer half of the time
_BETTER_FIT = 1.1
_GENE_BEYOND = 8  # bases; more than a longer version of a primer has, or a barcode by chance
_MOST_INNER = 0.1  # share of reads in which a primer may seem to be inside the gene
_DIGIT_OF = str.maketrans(LETTER_OF_BITS, "0123456789abcdef")


def find_primer(reads: Encoded, end: int) -> tuple[Primer | None, Site]:
    """The primer that starts these sense-strand reads, for `end` 0, or ends them, with its site."""
    shares = [_share_primed(reads, site, end) for site in SITES[end]]
    if max(shares) < _LEAST_SHARE:
        return None, ()
    site = SITES[end][int(np.argmax(shares))]
    # The gene itself continues a primer's 3' end, so only the 5' end shows which was used.
    fits = [np.count_nonzero(_match(reads, primer.sequence[:CORE], end, 0)) for primer in site]
    return site[int(np.argmax(fits)) if max(fits) > _BETTER_FIT * fits[0] else 0], site


def primer_ends(reads: Encoded, site: Site, end: int) -> NDArray[np.int64]:
    """How many bases to cut from that end of each read to lose the site's shortest primer, or 0."""
    return _match(reads, _shortest(site)[-CORE:], end, _MOST_MISMATCHES)


def _shortest(site: Site) -> str:
    return min(site, key=lambda primer: primer.overhang).sequence


def _share_primed(reads: Encoded, site: Site, end: int) -> float:
    """Of the reads, those with the site; or 0 if the gene goes on beyond it."""
    cuts = primer_ends(reads, site, end)
    beyond = cuts - len(_shortest(site))
    rows = np.flatnonzero(beyond >= _GENE_BEYOND)[:, None]
    steps = beyond[rows] + np.arange(-_GENE_BEYOND, WORD - 1)  # across the primer's outer end
    places = reads.offsets[rows + 1] - 1 - steps[:, ::-1] if end else reads.offsets[rows] + steps
    inner = np.count_nonzero(are_common_throughout(reads.codes[places]))
    return float(np.mean(cuts > 0)) if inner <= _MOST_INNER * np.count_nonzero(cuts) else 0.0


def _match(reads: Encoded, core: str, end: int, mismatches: int) -> NDArray[np.int64]:
    allowed = np.uint64(int(core.translate(_DIGIT_OF), 16))
    ends = np.zeros(len(reads.offsets) - 1, np.int64)
    _find_core(*reads, allowed, bool(end), CORE - mismatches, ends)
    return ends


@kernel
def _find_core(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    allowed: np.uint64,
    from_end: bool,
    fewest_matches: int,
    ends: NDArray[np.int64],
) -> None:
    """A base is one of four bits, and a letter of the primer has those of the bases it allows."""
    for read in range(len(ends)):
        sequence = codes[offsets[read] : offsets[read + 1]]
        window, best = np.uint64(0), np.int64(fewest_matches - 1)
        for position in range(min(len(sequence), _REACH)):
            code = int(sequence[np.uint64(len(sequence) - 1 - position if from_end else position)])
            bit = (8 >> code if from_end else 1 << code) & 15
            window = window << np.uint64(4) | np.uint64(bit)
            if np.int64(popcount(window & allowed)) > best:
                best, ends[read] = np.int64(popcount(window & allowed)), position + 1
