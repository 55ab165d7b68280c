"""Simulated long reads of known genes."""

from typing import NamedTuple

import numpy as np

from roughmaw.words.strands import reverse_complement

BASES = np.frombuffer(b"ACGT", np.uint8)
FORWARD, REVERSE = b"AGAGTTTGATCATGGCTCAG", b"AAGTCGTAACAAGGTAACC"  # 27F, and 1492R turned

_CONTEXT = 5  # bases in a pore, which decide how often it errs and what it then reads
_PORE = np.random.default_rng(0)
_PRONENESS = _PORE.gamma(1.5, 1 / 1.5, 4**_CONTEXT)
_MISREADING = _PORE.integers(1, 4, 4**_CONTEXT)


class Run(NamedTuple):
    errors: float  # the median read's rate
    chimeras: float = 0.0  # share of reads
    fragments: float = 0.0
    junk: float = 0.0
    adapter: int = 60  # bases on each side, with the barcode


def random_bases(count, rng):
    return rng.choice(BASES, count).tobytes()


def mutated(gene, count, rng):
    """With substitutions in `count` places."""
    codes = BASES.searchsorted(np.frombuffer(gene, np.uint8))
    codes[rng.choice(len(codes), count, replace=False)] += rng.integers(1, 4, count)
    return BASES[codes % 4].tobytes()


def sequenced(molecule, rate, rng):
    """Errors depend on the neighbouring bases, so each strand repeats its own."""
    codes = BASES.searchsorted(np.frombuffer(molecule, np.uint8))
    contexts = np.convolve(codes, 4 ** np.arange(_CONTEXT), "same")
    repeats = np.convolve(np.diff(codes, prepend=-1) == 0, [1, 1, 1])[: len(codes)] == 3
    dice = rng.random(len(codes)) / (rate * _PRONENESS[contexts])
    shifts = np.where(dice < 0.25, _MISREADING[contexts], rng.integers(1, 4, len(codes)))
    codes = np.where(dice < 0.4, codes + shifts, codes) % 4
    is_lost = (dice >= 0.4) & (dice < 0.7) | repeats & (rng.random(len(codes)) < 3 * rate)
    gains = np.flatnonzero((dice >= 0.7) & (dice < 0.95))
    codes = np.insert(np.where(is_lost, -1, codes), gains, rng.integers(4, size=len(gains)))
    return BASES[codes[codes >= 0]].tobytes()


def write_long_reads(path, amplicons, counts, run, rng):
    """`counts` reads of each amplicon, on both strands, and then the run's artefacts."""
    molecules = [one for one, count in zip(amplicons, counts, strict=True) for _ in range(count)]
    total = len(molecules)
    for _ in range(round(run.chimeras * total)):
        first, second = (molecules[row] for row in rng.integers(total, size=2))
        molecules.append(_chimera(first, second, rng))
    for row in np.flatnonzero(rng.random(total) < run.fragments):
        molecules[row] = molecules[row][rng.integers(len(molecules[row]) * 2 // 3) :]
    molecules += [random_bases(rng.integers(100, 4000), rng) for _ in range(int(run.junk * total))]
    adapter = random_bases(run.adapter, rng)
    with path.open("wb") as out:
        for row in rng.permutation(len(molecules)):
            whole = adapter + molecules[row] + reverse_complement(adapter)
            whole = reverse_complement(whole) if rng.random() < 0.5 else whole
            rate = run.errors * rng.lognormal(0, 0.4)
            read = sequenced(whole[rng.integers(run.adapter // 2 + 1) :], rate, rng)
            quality = bytes([33 + round(-10 * np.log10(rate))])
            out.write(b"@r%d\n%s\n+\n%s\n" % (row, read, quality * len(read)))


def _chimera(first, second, rng):
    """A copy of `first` stops early, and goes on where its end anneals to `second`."""
    for joint in rng.permutation(np.arange(100, len(first) - 100)):
        if (place := second.find(first[joint : joint + 12])) >= 0:
            return first[:joint] + second[place:]
    return first
