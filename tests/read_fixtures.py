import csv
from collections import Counter

import pytest

from roughmaw.io.references.lineages import LabelledSequences
from roughmaw.reads.index import Index


@pytest.fixture(scope="session")
def panel(gold):
    """Up to two genes each of eight genera, and a third of each that the reference lacks."""
    genera = "Acinetobacter Treponema Bacteroides Campylobacter Mycobacterium Staphylococcus"
    genera = [*genera.split(), "Streptococcus", "Vibrio"]
    reference, unseen = LabelledSequences([], [], []), LabelledSequences([], [], [])
    taken, met = Counter(), set()
    for name, gene, lineage in zip(*gold[:3], strict=True):
        is_clean = len(gene) > 1450 and not gene.translate(None, b"ACGT") and gene not in met
        if lineage[-1] in genera and name.startswith("S") and is_clean and taken[lineage[-1]] < 3:
            met.add(gene)
            taken[lineage[-1]] += 1
            side = reference if taken[lineage[-1]] < 3 else unseen
            for column, value in zip(side[:3], (name, gene, lineage), strict=True):
                column.append(value)
    return reference, unseen


@pytest.fixture(scope="session")
def small_index(panel):
    return Index.build(panel[0], threads=1)


@pytest.fixture(scope="session")
def index_file(small_index, tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "small é.index"
    small_index.save(path)
    return path


@pytest.fixture(scope="session")
def amplicons(panel):
    """The V4 region of one reference gene of each genus, by genus."""
    _, genes, lineages, _ = panel[0]
    return {
        lineage[-1]: gene[gene.index(b"CCGCGGTAA") + 9 :][:253].decode()
        for gene, lineage in zip(genes, lineages, strict=True)
    }


@pytest.fixture
def write(tmp_path):
    def to_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return to_file


@pytest.fixture
def read_table():
    def rows(path):
        with path.open(encoding="utf-8") as table:
            return list(csv.DictReader(table, delimiter="\t"))

    return rows


@pytest.fixture
def classify(roughmaw, index_file, tmp_path, read_table):
    """Run the command on the small index, and return the taxonomy table's rows."""

    def run(*words):
        result = roughmaw("classify", *words, "--reference", index_file, "-o", tmp_path / "out.tsv")
        assert result.exit_code == 0, result.output
        return read_table(tmp_path / "out.tsv")

    return run


@pytest.fixture
def genus_counts(tmp_path, read_table):
    """The last run's genus table, as {last name: {sample: count}}."""
    return lambda: {
        row.pop("Feature ID").rpartition(";")[2]: {k: int(v) for k, v in row.items()}
        for row in read_table(tmp_path / "out_counts" / "genus.tsv")
    }


@pytest.fixture
def refusal(roughmaw, index_file, tmp_path):
    """Run the command, check that it fails in one line and writes nothing; return the line."""

    def run(*words, reference=index_file):
        before = set(tmp_path.iterdir())
        result = roughmaw("classify", *words, "--reference", reference, "-o", tmp_path / "out.tsv")
        (error,) = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
        assert result.exit_code == 1
        assert set(tmp_path.iterdir()) == before
        return error

    return run
