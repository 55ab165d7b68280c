"""The genes that studies amplify. Each step seeks the words and primers of all that are here."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from numpy.typing import NDArray

from roughmaw.reads.confidence.calibration import gold_calibration

WORD = 10  # letters of a marker's words


class Primer(NamedTuple):
    name: str
    sequence: str  # 5' to 3', as degenerate as any version in use
    overhang: int = 0  # bases by which it reaches beyond the shortest primer of its site


Site = tuple[Primer, ...]  # those that bind in one place; the first wins unless another fits better
Primers = tuple[tuple[Primer, ...], ...]  # a study's forward ones, and its reverse ones

NO_PRIMERS: Primers = ((), ())


class Marker(NamedTuple):
    forward_sites: tuple[Site, ...]  # in their order along the gene
    reverse_sites: tuple[Site, ...]
    # Words of the sense strand, at two bits a base: those that most genes have, and that many have.
    words: Callable[[], Sequence[NDArray]]

    def sites(self, end: int) -> tuple[Site, ...]:
        """Those at the 5' end of an amplicon, for `end` 0, or at its 3' end."""
        return self.reverse_sites if end else self.forward_sites


SIXTEEN_S = Marker(
    forward_sites=(
        (Primer("27F", "AGRGTTYGATYMTGGCTCAG"),),
        (Primer("341F", "CCTAYGGGNNGCWSCAG"),),
        (Primer("349F", "GYGCASCAGKCGMGAAW"),),
        (Primer("515F", "GTGYCAGCMGCCGCGGTAA"),),
        (Primer("799F", "AACMGGATTAGATACCCKG"), Primer("784F", "AGGATTAGATACCCTGGTA", 3)),
        (Primer("926F", "AAACTYAAAKGAATTGRCGG"),),
        (Primer("969F", "ACGCGHNRAACCTTACC"),),
    ),
    reverse_sites=(
        (Primer("338R", "TGCTGCCTCCCGTAGGAGT"),),
        (Primer("534R", "ATTACCGCGGCTGCTGG", 1), Primer("519R", "GWATTACCGCGGCKGCTG")),
        (Primer("806R", "GGACTACNVGGGTWTCTAAT"), Primer("805R", "GACTACHVGGGTATCTAATCC", 2)),
        (Primer("915R", "GTGCTCCCCCGCCAATTCCT"),),
        (Primer("926R", "CCGYCAATTYMTTTRAGTTT"),),
        (Primer("1061R", "CRRCACGAGCTGACGAC"),),
        (Primer("1193R", "ACGTCATCCCCACCTTCC"),),
        (Primer("1391R", "GACGGGCGGWGWGTRCA"),),
        (Primer("1492R", "RGYTACCTTGTTACGACTT"),),
    ),
    words=lambda: gold_calibration()[1],
)

MARKERS = (SIXTEEN_S,)


def usual_sites(end: int) -> list[Site]:
    return [site for marker in MARKERS for site in marker.sites(end)]


def shortest(site: Site) -> Primer:
    return min(site, key=lambda primer: primer.overhang)
