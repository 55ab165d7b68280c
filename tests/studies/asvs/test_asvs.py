"""Simulated runs with known members, and the search for neighbours against brute force."""

import numpy as np
import pytest

from edit_tables import levenshtein
from roughmaw.benchmarks.simulated_runs import V3_V4, V4, Design, draw_members, write_sample
from roughmaw.studies.amplicons import Amplicons
from roughmaw.studies.asvs.denoising import index_of, nearest_asvs
from roughmaw.studies.asvs.table import AsvFinder
from roughmaw.studies.markers import shortest, usual_sites
from roughmaw.studies.primers.matching import primer_ends
from roughmaw.studies.primers.unknown import unknown_primer
from roughmaw.studies.primers.usual import primed_site
from roughmaw.words.alphabet import encode
from study_fixtures import run_of

SPACER = b"N" * 10


def simulate(folder, design, members=60, samples=3, pairs=3000, seed=0):
    rng = np.random.default_rng(seed)
    truth = draw_members(members, design.primers, rng)
    usual, reads = rng.lognormal(0, 1.5, members), 0
    for number in range(samples):
        shares = usual * rng.lognormal(0, 0.7, members)
        reads += write_sample(
            folder / f"s{number}", truth, shares / shares.sum(), pairs, design, rng
        )
    return truth, reads


def asvs_of(files, folder, **options):
    table = AsvFinder(run_of(files, folder / "store", **options)).find()
    return table._replace(sequences=[sequence.encode() for sequence in table.sequences])


def is_part_of(asv, member):
    head, _, tail = asv.partition(SPACER)
    return member.startswith(head) and member.endswith(tail)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "pattern", "said"),
    [
        (Design(V4), "*", "(515F and 806R)"),
        (Design(V4, 300, keeps_primers=False), "*", "No primer"),
        (Design(V3_V4, 300, longest_spacer=7, mixed_strands=True), "*", "(341F and 805R)"),
        (Design(V3_V4, 150, longest_spacer=4, mixed_strands=True), "*", "did not overlap"),
        (Design(V4, 150, longest_spacer=4), "*R1*", "were truncated to"),
        (Design(V4, 300), "*R1*", "(515F and 806R)"),
    ],
)
def test_members_are_found_and_little_else(design, pattern, said, tmp_path):
    truth, reads = simulate(tmp_path, design)
    table = asvs_of(sorted(tmp_path.glob(pattern)), tmp_path)
    fits = is_part_of if design.read_length == 150 else bytes.__eq__
    matches = np.array([[fits(asv, member) for member in truth] for asv in table.sequences])
    assert matches.any(axis=0)[reads >= 30].mean() >= 0.97
    assert np.sum(~matches.any(axis=1)) <= 3
    assert table.counts.sum() > 0.9 * 9000
    assert said in table.methods


def test_neither_threads_nor_order_change_the_table(tmp_path):
    simulate(tmp_path, Design(), members=6, samples=2, pairs=120)
    one, other = asvs_of([tmp_path], tmp_path), asvs_of([tmp_path], tmp_path, threads=2, order=-1)
    assert len(one.sequences) > 3
    assert one.sequences == other.sequences
    np.testing.assert_array_equal(one.counts.toarray(), other.counts.toarray()[:, ::-1])


def test_a_chimera_goes_only_where_its_parents_are(tmp_path, amplicons):
    one, other = amplicons["Vibrio"], amplicons["Treponema"]
    mixed = one[:120] + other[120:]

    def found(*samples):
        for number, copies in enumerate(samples):
            text = "".join(f">r{n};size={size}\n{read}\n" for n, (read, size) in enumerate(copies))
            (tmp_path / f"s{number}.fasta").write_text(text)
        return {asv.decode() for asv in asvs_of([tmp_path], tmp_path).sequences}

    assert found([(one, 90), (other, 80), (mixed, 20)]) == {one, other}
    assert found([(one, 90), (other, 80)], [(mixed, 20)]) == {one, other, mixed}


def test_each_bacterial_primer_is_in_most_genes_that_reach_it(gold):
    genes = [gene for gene in gold.sequences[::100] if len(gene) > 1450]
    windows = encode([gene[start : start + 60] for gene in genes for start in range(0, 1560, 40)])
    for end in (0, 1):
        for site in usual_sites(end):
            hits = np.count_nonzero(primer_ends(windows, shortest(site), end))
            assert hits > len(genes) / 3 or site[0].name in ("349F", "915R"), site  # archaeal


def test_reads_count_for_their_nearest_asv():
    rng = np.random.default_rng(0)

    def mutated(text, edits):
        for _ in range(edits):
            place = rng.integers(len(text))
            text = text[:place] + rng.choice(["", "A", "CG"]) + text[place + 1 :]
        return text

    root = "".join(rng.choice(list("ACGT"), 110))
    asvs = [mutated(root, 2) for _ in range(5)]
    reads = [mutated(asvs[n % 5], n % 4) for n in range(24)]
    distances = np.array([[levenshtein(read, asv) for asv in asvs] for read in reads])
    expected = np.where(distances.min(axis=1) <= 3, distances.argmin(axis=1), -1)
    assert len(set(expected)) > 3
    np.testing.assert_array_equal(nearest_asvs(index_of(encode(asvs)), encode(reads)), expected)


UNCATALOGUED = ("AYTGGGYDTAAAGNG", "CCGTCAATTCMTTTGAGTTT")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "pattern"),
    [
        (Design(UNCATALOGUED), "*"),
        (Design(("ACTGGGCGTAAAGCG", UNCATALOGUED[1]), longest_spacer=7), "*"),
        (Design(UNCATALOGUED, longest_spacer=5, mixed_strands=True), "*"),
        (Design(UNCATALOGUED, 150, longest_spacer=5), "*R1*"),
    ],
)
def test_a_primer_outside_the_catalogue_splits_no_asv(design, pattern, tmp_path):
    truth, reads = simulate(tmp_path, design, members=30, pairs=1500)
    table = asvs_of(sorted(tmp_path.glob(pattern)), tmp_path)
    matches = np.array([[asv in member for member in truth] for asv in table.sequences])
    assert matches.any(axis=0)[reads >= 30].all()
    assert matches.any(axis=1).all()
    assert matches.sum(axis=0).max() == 1
    assert f"({design.primers[0]}" in table.methods


def test_an_unknown_primer_is_cut_with_its_spacer(gold):
    rng = np.random.default_rng(0)
    inserts = [gene[600:760] for gene in gold.sequences[:2]] * 30
    reads = [
        b"T" * (number % 3) + b"GATTACAGG%cTCAGCCA" % rng.choice(list(b"AG")) + insert
        for number, insert in enumerate(inserts)
    ]
    known = np.array([[len(read), 0] for read in reads])
    sample = Amplicons(encode(reads), np.ones(60, np.int64), known, known, known < 0)
    primer = unknown_primer([sample], 0)
    assert (primer.sequence, unknown_primer([sample], 1)) == ("GATTACAGGRTCAGCC", None)
    cuts = primer_ends(sample.reads, primer, 0)
    trimmed = [read[cut:] for read, cut in zip(reads, cuts, strict=True)]
    assert trimmed == [b"A" + insert for insert in inserts]
    assert unknown_primer([sample._replace(reads=encode(trimmed))], 0) is None


@pytest.mark.parametrize(("start", "expected"), [(0, "515F"), (-30, None)])
def test_a_site_inside_the_gene_is_no_primer(start, expected, gold):
    site = b"GTGCCAGCAGCCGCGGTAA"
    genes = [gene for gene in gold.sequences if site in gene][::100]
    reads = [b"ACTTGAGATC" + gene[gene.index(site) + start :][:150] for gene in genes]
    site = primed_site(encode(reads), 0)
    assert (site and site[0].name) == expected


@pytest.mark.slow
def test_an_organism_is_one_asv_though_only_some_of_its_mates_overlap(tmp_path):
    truth, reads = simulate(tmp_path, Design(V3_V4, 238, longest_spacer=7), members=30)
    table = asvs_of([tmp_path], tmp_path)
    assert "were merged" in table.methods
    assert "did not overlap" in table.methods
    matches = np.array([[is_part_of(asv, member) for member in truth] for asv in table.sequences])
    assert (matches.sum(axis=0)[reads >= 30] == 1).all()
    assert table.counts.sum() > 0.9 * 9000
