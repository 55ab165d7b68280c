"""Species of RefSeq's genes that the index lacks. With `pytest -s` it prints the manual's table."""

import random
import re
from collections import defaultdict

import numpy as np
import pytest

from roughmaw.io.download import obtain
from roughmaw.reads.species import SpeciesIndex, name_species
from roughmaw.reads.species.index import read_strains

pytestmark = pytest.mark.slow

REGIONS = {
    "full": rb"(?:^.{0,52}TGGCTCAG|^)(.+?)(?:AAGTCGTAACAAGGT|$)",
    "V3-V4": rb"CCTACGGG.GGC[AT]GCAG(.{200,480}?)ATTAGA[AT]ACCC[CGT].GTAGTCC",
    "V4": rb"GTG[CT]CAGC[AC]GCCGCGGTAA(.{200,480}?)ATTAGA[AT]ACCC[CGT].GTAGTCC",
}


@pytest.fixture(scope="module")
def split(mirror):
    """800 species go whole, and one record of a fifth of the others that have several."""
    rng, of_species = random.Random(2), defaultdict(list)
    for strain in read_strains(*obtain("refseq", mirror).values()):
        of_species[strain.species].append(strain)
    new = [of_species.pop(name)[0] for name in rng.sample(sorted(of_species), 800)]
    several = [its for its in of_species.values() if len(its) > 1 and rng.random() < 0.2]
    known = [its.pop(rng.randrange(len(its))) for its in several]
    return SpeciesIndex.build([s for its in of_species.values() for s in its], ""), known, new


def outcomes(index, strains, region):
    """For each strain that has the region: whether its species is listed, and among how many."""
    reads = [(m[1], s.species) for s in strains if (m := re.search(REGIONS[region], s.sequence))]
    calls = name_species(index, [read for read, _ in reads])
    is_right = [name in call.names for call, (_, name) in zip(calls, reads, strict=True)]
    return np.array(is_right), np.array([len(call.names) for call in calls])


@pytest.mark.parametrize("region", REGIONS)
def test_lists_hold_known_species_and_many_new_ones_get_none(split, region):
    index, known, new = split
    is_right, names = outcomes(index, known, region)
    unnamed = (outcomes(index, new, region)[1] == 0).mean()
    print(
        f"\n{region}: {len(names)} known, right {is_right.mean():.1%}, "
        f"alone {(is_right & (names == 1)).mean():.1%}, "
        f"wrong {(~is_right & (names > 0)).mean():.1%}, "
        f"names {names[names > 0].mean():.1f}; new without a name {unnamed:.1%}"
    )
    assert is_right[names > 0].mean() > 0.9
    assert is_right.mean() > 0.75
    assert names[names > 0].mean() < 5
    assert unnamed > 0.35
