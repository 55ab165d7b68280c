"""References as their makers publish them."""

import io
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughmaw.errors import InputError
from roughmaw.io.references import reader as references
from roughmaw.io.references.lineages import NAMED_RANKS, RANKS, spell, unspell
from roughmaw.io.references.reader import read_reference
from roughmaw.io.references.writer import write_reference
from roughmaw.papers.bacteria.taxa import number_genera
from roughmaw.reads.species.names import species_in

NAMES = ("Bacteria", "Bacillota", "Bacilli", "Bacillales", "Bacillaceae", "Bacillus")
PATH, PREFIXED = ";".join(NAMES), ";".join(spell(NAMES, RANKS))
SPECIES = (*NAMES, "Bacillus subtilis")
WORDED = "; ".join(map("{}__{}".format, RANKS, NAMES))
WITH_RANKS = ";".join(map("{};{}".format, NAMES, RANKS))
PR2 = ("Eukaryota", "TSAR", "Alveolata", "Dinoflagellata", "Dinophyceae", "Peridiniales")
PR2 += ("Kryptoperidiniaceae", "Unruhdinium", "Unruhdinium_kevei")


@pytest.fixture
def from_headers(write):
    return lambda *headers: read_reference(write("r.fa", "".join(f">{h}\nACGT\n" for h in headers)))


@pytest.fixture
def two_genes(write):
    return write("r.fa", ">a first\nACGT\n>b\nGGCC\n")


@pytest.mark.parametrize(
    ("header", "name", "lineage"),
    [
        (f"{PATH};", "record_1", NAMES),
        (f"{PATH};subtilis;", "record_1", (*NAMES, "subtilis")),
        (f"X1;tax={PREFIXED.replace('__', ':').replace(';', ',')};", "X1", NAMES),
        (f"X1|S1\tRoot;{PATH}", "X1|S1", NAMES),
        (f"X1 an isolate; 7\tLineage=Root;rootrank;{WITH_RANKS}", "X1", NAMES),
        (f"X1\tBacillus subtilis str. 6; Type\t{WORDED}", "X1", NAMES),
        (f"X1 Bacillus subtilis {PATH}", "X1", NAMES),
        (f"X1.1.1500 {PATH}", "X1.1.1500", NAMES),
        ("X1 " + PATH.replace(";Bacillus", ";g__Bacillus"), "X1", NAMES),
        (f"X1 {PATH};size=5", "X1", NAMES),
        (f"X1|k{PREFIXED[1:]}|SH12.10FU", "X1", NAMES),
        (f"X1.1.1500 {PATH};Bacillus subtilis subsp. natto", "X1.1.1500", SPECIES),
        (f"RS_1 {PREFIXED};s__Bacillus subtilis [location=1..9] [ssu_len=9]", "RS_1", SPECIES),
        (f"B_sp|X1|SH1|reps|k{PREFIXED[1:]};s__Bacillus_sp", "B_sp|X1|SH1|reps", NAMES),
        (f"7 k{PREFIXED[1:].replace(';', '; ')}; s__", "7", NAMES),
    ],
)
def test_headers_are_read_with_no_flag(header, name, lineage, from_headers):
    reference = from_headers(header)
    assert (reference.ids, reference.lineages) == ([name], [lineage])
    assert reference.ranks[1:] == RANKS[1 : len(lineage)]


@pytest.mark.parametrize(
    "text",
    [
        f"b\t{PATH};\na\t{PATH};\n",
        f"{PATH}\ta\n{PATH}\tb\n",
        f"b {PATH};\r\na {PATH};",
        f"a\t{PATH.replace(';', '(100);')}(98);\nb\t{PATH}\n",
        f"Feature ID\tTaxon\tConfidence\n#q2:types\tx\ty\na\t{PREFIXED}\t1\nb\t{PREFIXED}\t0.9\n",
        f"\ufeffid,taxonomy\na,{PATH}\nb,{PATH}\n",
        f"{','.join(RANKS[:6])}\na,{','.join(NAMES)}\nb,{','.join(NAMES)}\n",
    ],
)
def test_tables_are_joined_by_id(text, two_genes, write):
    assert read_reference(two_genes, write("t.txt", text)) == (
        ["a", "b"], [b"ACGT", b"GGCC"], [NAMES, NAMES], RANKS[:6],
    )  # fmt: skip


def test_a_table_may_be_a_qiime_artifact(two_genes, write):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("0f/data/taxonomy.tsv", f"Feature ID\tTaxon\na\t{PREFIXED}\n")
    assert read_reference(two_genes, write("t.qza", content.getvalue())).lineages == [NAMES]


@pytest.mark.parametrize(
    "name",
    ['"Bacillus"', "[Eubacterium] hallii group", "Escherichia/Shigella", "#4 (A), B's", "SAR(11)"],
)
def test_names_are_kept_whole(name, from_headers, two_genes, write):
    path, prefixed = PATH.removesuffix("Bacillus") + name, PREFIXED.removesuffix("Bacillus") + name
    sintax = prefixed.replace("__", ":").replace(";", ",")
    found = [from_headers(h) for h in (f"{path};", f"X {prefixed}", f"X;tax={sintax};")]
    found.append(read_reference(write("a.fa", ">a\nACGT"), write("t.tsv", f"a\t{path};\n")))
    assert [reference.lineages for reference in found] == [[(*NAMES[:5], name)]] * 4


def test_ranks_never_shift(from_headers):
    expected = [NAMES, NAMES[:2], (*NAMES[:2], "", *NAMES[3:])]
    by_place = from_headers(f"{PATH};", "Bacteria;Bacillota;", PATH.replace("Bacilli", "") + ";")
    skipping = PREFIXED.replace("c__Bacilli;", "")
    by_prefix = from_headers(f"a {PREFIXED}", "b d__Bacteria;p__Bacillota", f"c {skipping}")
    assert by_place[2:] == by_prefix[2:] == (expected, RANKS[:6])


def test_uneven_paths_get_no_rank_names(from_headers):
    longer = PATH.replace("Bacilli", "Bacilli;Bacillidae")
    reference = from_headers(f"a\tRoot;{PATH}", f"b\tRoot;{longer}", "c\tRoot;Bacteria;WS3")
    assert [";".join(lineage) for lineage in reference.lineages] == [PATH, longer, "Bacteria;WS3"]
    assert spell(NAMES, reference.ranks) == list(NAMES)


@pytest.mark.parametrize("organism", ["Bacillus sp. B1", "Zea mays", "uncultured Bacillus sp."])
def test_silvas_last_field_is_a_species_only_of_its_genus(organism, from_headers):
    assert from_headers(f"X.1.9 {PATH};{organism}").lineages == [NAMES]


def with_species(genus, species):
    return f"X {PREFIXED.replace('g__Bacillus', f'g__{genus}')};s__{species}".replace(";", "; ")


@pytest.mark.parametrize(
    ("genus", "species"),
    [
        ("Vibrio", "Triticum_aestivum"),
        ("Vibrio", "Triticum aestivum"),
        ("Chloroplast", "Zea_mays"),
        ("uncultured", "Homo_sapiens"),
        ("Paenibacillus", "Bacillus_subtilis"),
        ("Candidatus_Arthromitus", "Candidatus_Pelagibacter_ubique"),
    ],
)
def test_a_species_of_another_genus_is_left_out(genus, species, from_headers, caplog):
    caplog.set_level("INFO", "roughmaw")
    (lineage,) = from_headers(with_species(genus, species)).lineages
    assert lineage == (NAMES[:5] if genus == "uncultured" else (*NAMES[:5], genus))
    assert species in caplog.text
    assert species_in(with_species(genus, species)) == ""
    assert species_in(f"X.1.9 {';'.join(NAMES[:5])};{genus};{species}") == ""


@pytest.mark.parametrize(
    ("genus", "species", "binomial"),
    [
        ("Bacillus", "subtilis", ""),
        ("Blautia_A", "Blautia_A wexlerae", "Blautia_A wexlerae"),
        ("Escherichia_710834", "Escherichia coli_E", "Escherichia coli_E"),
        ("CAG-81", "CAG-81 sp900066055", "CAG-81 sp900066055"),
        ("Escherichia-Shigella", "Shigella_flexneri", "Shigella flexneri"),
        ("Clostridium_sensu_stricto_1", "Clostridium_butyricum", "Clostridium butyricum"),
        ("[Eubacterium]_hallii_group", "Eubacterium_hallii", "Eubacterium hallii"),
        ("Lachnoclostridium", "[Clostridium] scindens", "[Clostridium] scindens"),
        ("Candidatus_Pelagibacter", "Pelagibacter_ubique", "Pelagibacter ubique"),
        ("Pelagibacter", "Candidatus Pelagibacter ubique", "Candidatus Pelagibacter ubique"),
        ("Ca_Microthrix", "Ca_Microthrix_parvicella", ""),
        ("Amanita", "Amanita_muscaria", "Amanita muscaria"),
        ("Zea:plas", "Zea_mays:plas", ""),
    ],
)
def test_a_species_of_its_genus_is_kept_in_any_spelling(genus, species, binomial, from_headers):
    assert from_headers(with_species(genus, species)).lineages == [(*NAMES[:5], genus, species)]
    assert species_in(with_species(genus, species)) == binomial


def test_a_species_is_kept_where_no_genus_is_stated(from_headers):
    assert from_headers(with_species("", "Bacillus subtilis")).lineages[0][-1] == SPECIES[-1]


@pytest.mark.parametrize("name", ["uncultured", "uncultured bacterium", "unidentified", "", "NA"])
def test_placeholders_are_not_taxa(name, from_headers):
    header = "X " + PREFIXED.replace("g__Bacillus", f"g__{name}")
    assert from_headers(header).lineages == [NAMES[:5]]


def test_what_does_not_join_is_summed_up(two_genes, write, caplog):
    caplog.set_level("INFO", "roughmaw")
    table = write("t.tsv", f"Feature ID\tTaxon\nx\t{PATH}\na\t{PATH}\ny\t{PATH}\n")
    assert read_reference(two_genes, table).ids == ["a"]
    (line,) = caplog.messages
    assert "left out 1 of 2 sequences" in line
    assert "2 rows" in line


@pytest.mark.parametrize(
    ("genes", "rows", "cause"),
    [
        ("aa", "a", "r.fa: the id 'a' is repeated"),
        ("ab", "aba", "line 3: the id 'a'"),
        ("a", "b", r"ids of .*'a'.* start with 'b'"),
    ],
)
def test_an_ambiguous_join_is_refused(genes, rows, cause, write):
    source = write("r.fa", "".join(f">{name}\nACGT\n" for name in genes))
    with pytest.raises(InputError, match=cause):
        read_reference(source, write("t.tsv", "".join(f"{name}\t{PATH}\n" for name in rows)))


@pytest.mark.parametrize("limit", ["MAX_SEQUENCES", "MAX_BASES", "MAX_LENGTH"])
def test_a_reference_past_a_limit_is_refused(limit, from_headers, monkeypatch):
    monkeypatch.setattr(references, limit, 1)
    with pytest.raises(InputError, match="a reference"):
        from_headers(f"{PATH};", f"{PATH};")


def test_built_in_references_are_named(gold, two_genes):
    assert read_reference("gold").ids == gold.ids
    with pytest.raises(InputError, match="its own lineages"):
        read_reference("gold", two_genes)


def test_an_empty_reference_is_refused(write):
    with pytest.raises(InputError, match="no sequences"):
        read_reference(write("r.fa", ""))


@pytest.mark.parametrize(
    "header",
    [
        "X1 Bacillus subtilis strain 6; 16S ribosomal RNA",
        "X1 Bacillus; soil; Japan",
        "X1 Bacteria; isolate 5",
        "X1 18S rRNA gene; ITS1; 5.8S rRNA gene; ITS2; and 28S rRNA gene",
        "read1;sample2;run3",
        "otu;size=3;",
    ],
)
def test_a_description_with_semicolons_is_no_lineage(header, from_headers):
    with pytest.raises(InputError, match="no sequence has a lineage"):
        from_headers(header)
    assert from_headers(header, f"X2 {PATH}").lineages == [NAMES]


def test_rdps_subclasses_and_suborders_keep_their_places(from_headers):
    longer = WORDED.replace("; order", "; subclass__Bacillidae; order")
    longest = WORDED.replace("; family", "; suborder__Bacillineae; family")
    reference = from_headers(f"a\t{WORDED}", f"b\t{longest}", f"c\t{longer}")
    assert reference.ranks == (*RANKS[:3], "subclass", "order", "suborder", "family", "genus")
    assert [lineage[3:6] for lineage in reference.lineages] == [
        ("", "Bacillales", ""), ("", "Bacillales", "Bacillineae"), ("Bacillidae", "Bacillales", ""),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "header", [";".join(PR2) + ";", "A.1.9_U|18S_rRNA|nucleus||" + "|".join(PR2)]
)
def test_pr2_has_its_nine_ranks(header, from_headers):
    ranks = ("domain", "supergroup", "division", "subdivision", *RANKS[2:])
    assert from_headers(header)[2:] == ([PR2], ranks)


def test_the_order_of_ranks_is_the_files(from_headers):
    reference = from_headers("A;tax=k:Eukaryota,d:TSAR,p:Alveolata,g:Unruhdinium")
    assert reference.lineages == [("Eukaryota", "TSAR", "Alveolata", "Unruhdinium")]
    assert reference.ranks == ("kingdom", "domain", "phylum", "genus")
    assert from_headers("A d__E;cohort__C;g__G").ranks == ("domain", "cohort", "genus")


def test_emus_table_is_joined_by_taxon(write):
    genes = write("r.fa", ">7:emu_db:1 ['a; b']\nACGT\n>7:emu_db:2\nGGCC\n")
    header = ["tax_id", *RANKS[:0:-1], "clade", "superkingdom", "subspecies", "species group"]
    row = ["7", *SPECIES[:0:-1], "Terrabacteria group", "Bacteria", "", ""]
    table = write("t.tsv", "\t".join(header) + "\n" + "\t".join(row))
    assert read_reference(genes, table)[2:] == ([SPECIES] * 2, RANKS)


@pytest.mark.parametrize(
    ("names", "ranks"),
    [
        ((*SPECIES, "BIN1", "x"), (*RANKS, "level 8", "level 9")),
        (NAMES[1:], RANKS[1:6]),
        (NAMES[:5], RANKS[:5]),
        (("Bacteria", "Bacillati", *NAMES[1:]), ("domain", "kingdom", *RANKS[1:6])),
    ],
)
def test_ranks_without_prefixes_come_from_the_names_not_the_depth(names, ranks, from_headers):
    assert from_headers(";".join(names) + ";")[2:] == ([names], ranks)


def test_lineages_with_and_without_prefixes_may_share_a_file(from_headers):
    assert from_headers(f"a {PATH}", f"b {PATH}", f"c {PREFIXED}").lineages == [NAMES] * 3
    assert from_headers(f"a {PREFIXED};subtilis").lineages == [(*NAMES, "subtilis")]


def test_silvas_bacteria_have_their_ranks_and_its_eukaryotes_their_paths(from_headers, tmp_path):
    clades = ("Opisthokonta", "Holozoa", "Metazoa", "Bilateria", "Chordata", "Mammalia", "Homo")
    reference = from_headers(
        f"A.1.9 {PATH};Bacillus subtilis 168",
        f"B.1.9 {';'.join(NAMES[:4])};Bacillales endosymbiont of a mite",
        f"C.1.9 Eukaryota;{';'.join(clades)};Homo sapiens (human)",
    )
    assert reference.ranks[:8] == (*RANKS, "level 8")
    human = ("Eukaryota", *[""] * 6, *clades, "Homo sapiens")
    assert reference.lineages == [SPECIES, NAMES[:4], human]
    write_reference(reference, range(3), tmp_path / "again.fa")
    assert read_reference(tmp_path / "again.fa") == reference


def test_paths_without_a_genus_are_not_one_genus():
    lineages = [("B", "g", "x"), ("B", "g", "y"), ("E", "", "x"), ("E", "", "y")]
    assert number_genera(lineages, ("domain", "genus", "level 3")).tolist() == [0, 0, 1, 2]


@given(
    st.lists(
        st.tuples(
            st.text("dg_ é", max_size=6), st.sampled_from([*NAMED_RANKS, "cohort", "level 9"])
        ),
        min_size=1,
    )
)
def test_spelling_round_trips(pairs):
    names, ranks = zip(*pairs, strict=True)
    assert unspell(";".join(spell(names, ranks))) == list(names)


def test_a_ranks_name_is_safe_as_a_files(from_headers):
    reference = from_headers(f"a {PREFIXED};../x__a;/y__b;{'z' * 300}__c")
    assert reference.ranks == (*RANKS, "level 8", "level 9")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (f"a,{PATH}\nb,{PATH}, group 2\nc,{PATH}", "line 2: 'group 2' is in no column"),
        (f'a\t"{PATH}\nb\t{PATH}\n', "line 1: .*quote left open"),
        ("id\tfamily\tgenus\na\tF\tG\nb\tF\tG;H\nc\tF\tG", "line 3: the genus 'G;H'"),
        (f"a\t{PREFIXED};g__Other one", "two names for its genus"),
    ],
)
def test_a_table_that_would_lose_a_name_is_refused(rows, cause, write):
    genes = write("r.fa", ">a\nACGT\n>b\nACGT\n>c\nACGT\n")
    with pytest.raises(InputError, match=cause):
        read_reference(genes, write("t.txt", rows))


def test_a_taxon_named_by_a_number_keeps_its_column(two_genes, write):
    table = write("t.csv", f"a,{','.join(NAMES)},0.9\nb,Bacteria,P,028,O,F,G,1\n")
    assert read_reference(two_genes, table).lineages[1] == ("Bacteria", "P", "028", "O", "F", "G")


def test_no_byte_of_a_name_is_replaced(write):
    with pytest.raises(InputError, match="UTF-8"):
        read_reference(write("r.fa", f">a {PATH}é\nACGT\n".encode("latin-1")))
