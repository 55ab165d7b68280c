import gzip
import hashlib
import os
import subprocess
import sys

import pytest

from read_files import fasta, other_strand, random_dna
from roughmaw.errors import InputError
from roughmaw.reads.index import open_index
from roughmaw.reads.job import choose_species
from roughmaw.reads.species import SpeciesCall, name_species, open_species
from roughmaw.reads.species.names import species_in, species_of
from roughmaw.reads.species.naming import MOST_NAMES
from roughmaw.reads.table import COLUMNS, write_taxonomy

LENGTH = 600


def mutated(gene, places):
    letters = list(gene)
    for place in places:
        letters[place] = other_strand(letters[place])
    return "".join(letters)


@pytest.fixture(scope="module")
def genes():
    """Alpha one and two differ at one site, and three at twelve more. Beta is unrelated."""
    one = random_dna(LENGTH, 1)
    return {
        "Alpha one": one,
        "Alpha two": mutated(one, [500]),
        "Alpha three": mutated(one, range(40, 520, 40)),
        "Beta solus": random_dna(LENGTH, 2),
    }


@pytest.fixture(scope="module")
def strains(genes, tmp_path_factory):
    path = tmp_path_factory.mktemp("species") / "strains.fa"
    path.write_text(
        fasta({f"NR_{i} {name} strain T": g for i, (name, g) in enumerate(genes.items())})
    )
    return path


@pytest.fixture(scope="module")
def species(strains):
    return open_species(strains, threads=1)


def call(species, read):
    return name_species(species, [read.encode()], threads=1)[0]


def test_a_distinct_species_is_named_alone_on_either_strand(species, genes):
    read = mutated(genes["Alpha three"], [101, 301, 401])
    assert call(species, read) == call(species, other_strand(read)) == (("Alpha three",), 99.5)


def test_close_species_are_listed_with_the_nearest_first(species, genes):
    assert call(species, genes["Alpha two"]) == (("Alpha two", "Alpha one"), 100)


def test_a_new_organism_has_an_identity_but_no_name(species, genes):
    assert call(species, mutated(genes["Beta solus"], range(25, LENGTH, 40))) == ((), 97.5)


@pytest.mark.parametrize("read", ["", "ACGT", "N" * 200, random_dna(300, 3)])
def test_what_matches_nothing_has_no_identity(species, read):
    assert call(species, read) == SpeciesCall()


def test_mates_are_compared_on_both_sides_of_their_gap(species, genes):
    gene = mutated(genes["Alpha three"], [530])
    assert call(species, gene[:100] + "N" * 10 + gene[-100:]) == (("Alpha three",), 99.5)


def test_sequencing_errors_are_not_taken_for_novelty(panel, write):
    gene = panel[0].sequences[0].decode()
    species = open_species(write("s.fa", fasta({"1 Alpha one": gene})), threads=1)
    names, identity = call(species, mutated(gene, range(20, len(gene) - 20, 33)))
    assert names == ("Alpha one",)
    assert identity < 97.5


def test_a_short_record_gains_nothing_by_what_it_lacks(genes, write):
    read = mutated(genes["Beta solus"], [510, 530, 550, 570])
    short = mutated(genes["Beta solus"], [100, 200, 300])[:480]
    strains = fasta({"1 Beta solus": genes["Beta solus"], "2 Beta brevis": short})
    assert call(open_species(write("s.fa", strains), threads=1), read).names[0] == "Beta solus"


def test_codes_in_a_strain_match_the_bases_that_they_allow(genes, write):
    gene = genes["Beta solus"]
    allowing, barring = (gene[300].translate(str.maketrans("ACGT", to)) for to in ("RYRY", "YRYR"))
    for code, identity in ((allowing, 100), (barring, 99.83)):
        path = write(f"{code}.fa", fasta({"1 Beta solus": gene[:300] + code + gene[301:]}))
        assert call(open_species(path, threads=1), gene).identity == identity


def test_too_many_equals_get_no_name(genes, write):
    gene = genes["Beta solus"][:150]
    equals = {f"{i} Beta x{chr(ord('a') + i)}": gene for i in range(MOST_NAMES + 1)}
    assert call(open_species(write("s.fa", fasta(equals)), threads=1), gene) == ((), 100)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("AB001445.1.1538 Pseudomonas amygdali", "Pseudomonas amygdali"),
        ("X1.1.99 Bacteria;Bacillus;Bacillus subtilis subsp. subtilis", "Bacillus subtilis"),
        ("RS_1~NZ_2 d__Bacteria;g__Escherichia;s__Escherichia coli_E [x=1]", "Escherichia coli_E"),
        ("GB_1 d__Bacteria;g__CAG-81;s__CAG-81 sp900066055", "CAG-81 sp900066055"),
        ("G1 g__Blautia_A_141781; s__Blautia_A_141781 luti_B_7", "Blautia_A_141781 luti_B_7"),
        ("AB1.1.9 Escherichia/Shigella coli", "Escherichia/Shigella coli"),
        ("NR_1 Candidatus Pelagibacter ubique HTCC1062", "Candidatus Pelagibacter ubique"),
        ("X1.1.99 Bacteria;Bacillus;uncultured bacterium", ""),
    ],
)
def test_binomials_in_headers(header, name):
    assert species_in(header) == name


@pytest.mark.parametrize(
    ("lineage", "name"),
    [
        (("Amanita", "Amanita_muscaria"), "Amanita muscaria"),
        (("Escherichia-Shigella", "Escherichia coli"), "Escherichia coli"),
        (("Clostridium sensu stricto 1", "tetani"), "Clostridium sensu stricto 1 tetani"),
        (("CAG-81", "CAG-81 hominis"), "CAG-81 hominis"),
        (("Bacillus", "Bacillus sp. 12"), ""),
        (("Bacillus", "bacterium_X1"), ""),
        (("Bacillus", "human_gut"), ""),
        (("Bacillus",), ""),
    ],
)
def test_binomials_in_lineages(lineage, name):
    assert species_of(lineage, ("genus", "species")) == name


def test_a_saved_index_keeps_its_calls_and_its_source(species, genes, tmp_path):
    species.save(tmp_path / "saved")
    again = open_species(tmp_path / "saved")
    assert call(again, genes["Alpha one"]) == call(species, genes["Alpha one"])
    assert again.description == species.description


def test_refseq_is_reported_with_its_date_and_digest(strains, tmp_path):
    copy = tmp_path / "bacteria.16SrRNA.fna.gz"
    copy.write_bytes(gzip.compress(strains.read_bytes()))
    os.utime(copy, (0, 86_400 * 31))
    digest = hashlib.sha256(copy.read_bytes()).hexdigest()
    assert f"1970-02-01, SHA-256 {digest}" in open_species("refseq", 1, tmp_path).description


def test_what_names_no_species_is_refused(write, index_file, tmp_path):
    for source, cause in (
        (write("bare.fa", ">a\nACGT\n"), "no record names a species"),
        (index_file, "no index of species"),
        (tmp_path / "refsek", "is no file"),
    ):
        with pytest.raises(InputError, match=cause):
            open_species(source)


def test_a_reference_with_species_needs_no_second_file(genes, write):
    """Copies of a sequence under two names end its lineage at the genus, yet both are listed."""
    named = genes | {"Beta geminus": genes["Beta solus"], "Gamma uncultured": random_dna(300, 4)}
    crowd = (mutated(genes["Alpha three"], [place]) for place in range(105, 405, 10))
    named |= {f"Alpha uncultured_{number}": gene for number, gene in enumerate(crowd)}
    named["Alpha three"] = mutated(genes["Alpha three"], [23, 63, 463])
    lineages = {f"B;P;C;O;Faceae;{name.replace(' ', ';')};": gene for name, gene in named.items()}
    index = open_index(write("reference.fa", fasta(lineages)), threads=1)
    species = choose_species(index)
    assert call(species, genes["Alpha three"]) == (("Alpha three",), 99.5)
    assert call(species, genes["Beta solus"]).names == ("Beta geminus", "Beta solus")
    assert call(species, named["Gamma uncultured"]) == SpeciesCall()
    assert choose_species(index, "none") is None


def test_the_columns_follow_the_others_and_the_run_is_summed_up(
    roughmaw, index_file, strains, genes, amplicons, write, tmp_path, read_table
):
    gut = write("gut.fa", fasta({"a;size=6": genes["Alpha one"], "b;size=3": amplicons["Vibrio"]}))
    soil, out = write("soil.fa", fasta({"c": genes["Beta solus"]})), tmp_path / "out.tsv"
    for _ in range(2):  # the second run replaces the first one's table
        result = roughmaw(
            "classify", gut, soil, "--reference", index_file, "--species", strains, "-o", out
        )
    rows = read_table(out)
    assert list(rows[0]) == [*COLUMNS, "Species", "Identity", "Sample"]
    assert [list(row.values())[-3:] for row in rows] == [
        ["Alpha one|Alpha two", "100.00", "gut"],
        ["", "", "gut"],
        ["Beta solus", "100.00", "soil"],
    ]
    assert result.stdout.startswith("10 reads in 2 samples\nNamed: domain 30.0%")
    for line in ("30.0%  g__Vibrio", "one for 10.0% of reads", "60.0%  Alpha one or Alpha two"):
        assert line in result.stdout


def test_features_get_their_rows_and_calls(small_index, species, genes, tmp_path, read_table):
    sequences, path = [genes["Beta solus"].encode(), b"ACGT"], tmp_path / "t.tsv"
    called = write_taxonomy(small_index, species, ["f1", "f2"], sequences, [7, 2], path, threads=1)
    assert [named.names for named in called.species] == [("Beta solus",), ()]
    assert [(r["Feature ID"], r["Count"], r["Species"]) for r in read_table(path)] == [
        ("f1", "7", "Beta solus"),
        ("f2", "2", ""),
    ]


@pytest.mark.slow
def test_a_run_without_species_imports_nothing_for_them(index_file, amplicons, write, tmp_path):
    reads = write("r.fa", fasta(amplicons))
    words = ["classify", reads, "--reference", index_file, "-o", tmp_path / "t.tsv"]
    command = [sys.executable, "-X", "importtime", "-m", "roughmaw", *words]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "roughmaw.reads.table" in imports
    assert "roughmaw.reads.species" not in imports
    assert "Bio.Align" not in imports
