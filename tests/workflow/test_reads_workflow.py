import subprocess
import sys

import pytest
import yaml

from read_files import other_strand, trace
from roughmaw.locations import PROJECT
from roughmaw.words.strands import reverse_complement


@pytest.mark.slow
def test_samples_of_each_kind_reach_the_tables_and_the_report(
    write, amplicons, tmp_path, read_table
):
    vibrio, bacillus = amplicons["Vibrio"], amplicons["Treponema"]
    write("ref.fa", "".join(f">{genus}\n{read}\n" for genus, read in amplicons.items()))
    write("ref.tax", "".join(f"{genus}\tB;P;C;O;F;{genus};\n" for genus in amplicons))
    write("left é.fa", f">p\n{vibrio[:150]}\n")
    write("right.fa", f">p\n{reverse_complement(vibrio.encode())[:150].decode()}\n")
    write("asvs.fa", f">v\n{vibrio}\n>b\n{bacillus}\n")
    write("counts.tsv", "id\tskin\nb\t7\nv\t2\n")
    (tmp_path / "lanes").mkdir()
    for lane in (1, 2):
        write(f"lanes/soil_S1_L00{lane}_R1_001.fa", f">r{lane}\n{vibrio}\n")
    write("seqtab.tsv", f"sample\t{vibrio}\t{bacillus}\nnose\t4\t5\n")
    write("named.fa", f">1 Vibrio typicus\n{vibrio}\n")
    write("i_27F.ab1", trace("f", vibrio[:170]))
    write("i_1492R.ab1", trace("r", other_strand(vibrio[90:])))
    samples = {
        "isolate": ["i_27F.ab1", "i_1492R.ab1"],
        "soil 1": "lanes",
        "dada2": {"counts": "seqtab.tsv"},
        "pair": ["left é.fa", "right.fa"],
        "run": {"asvs": "asvs.fa", "counts": "counts.tsv"},
    }
    reads = {
        "samples": samples | {"plain": "asvs.fa"},
        "reference": "ref.fa",
        "taxonomy": "ref.tax",
        "species": "named.fa",
    }
    write("config.yaml", yaml.safe_dump({"papers": [], "reads": reads}))
    command = [sys.executable, "-m", "snakemake", "-s", PROJECT / "Snakefile", "-c", "2"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert read_table(tmp_path / "results/reads/counts/genus.tsv") == [
        {
            "Feature ID": "d__B;p__P;c__C;o__O;f__F;g__Treponema",
            "isolate": "0",
            "pair": "0",
            "plain": "1",
            "skin": "7",
            "soil 1": "0",
            "nose": "5",
        },
        {
            "Feature ID": "d__B;p__P;c__C;o__O;f__F;g__Vibrio",
            "isolate": "1",
            "pair": "1",
            "plain": "1",
            "skin": "2",
            "soil 1": "2",
            "nose": "4",
        },
    ]
    page = (tmp_path / "results/report.html").read_text()
    assert all(text in page for text in ("Your 16S reads", "Vibrio typicus", "named.fa (copy of"))
    assert read_table(tmp_path / "results/reads/taxonomy/run.tsv")[0]["Species"] == "Vibrio typicus"
    assert read_table(tmp_path / "results/reads/strains/isolate.tsv")[0]["Identity"] == "100.00"
    assert vibrio in (tmp_path / "results/reads/isolates/isolate.fasta").read_text()
