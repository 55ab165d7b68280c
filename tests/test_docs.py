"""The examples in the README and the manual, run as written on small files with their names."""

import gzip
import re
import shlex
import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from read_files import trace
from roughmaw.locations import PROJECT
from roughmaw.words.strands import reverse_complement
from small_project import command, planned_rules, run
from study_fixtures import write_study

pytestmark = pytest.mark.slow

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    found = [(page, block) for page in PAGES for block in pattern.findall(page.read_text())]
    return [pytest.param(block, id=page.stem) for page, block in found]


@pytest.fixture
def folder(tmp_path, monkeypatch, gold, khan):
    """A file called rdp19 is read in place of the built-in reference, which keeps this offline."""
    genes = list(zip(*gold[:3], strict=True))[2000:2100]
    reference = "".join(f">{i} {';'.join(lineage)}\n{s.decode()}\n" for i, s, lineage in genes)
    reads = [sequence[500:750] for _, sequence, _ in genes[:20]]

    def fastq(sequences):
        records = (b"@r%d\n%s\n+\n%s\n" % (i, s, b"I" * len(s)) for i, s in enumerate(sequences))
        return gzip.compress(b"".join(records))

    samples = pd.Index([f"s{i}" for i in range(63)], name="sample")
    values = pd.DataFrame(khan.values[:, :60], samples).add_prefix("gene")
    labels = np.char.add("type", khan.labels)
    about = pd.DataFrame({"condition": labels, "patient": np.arange(63) // 2}, samples)
    gct = "#1.2\n60\t63\n" + values.T.rename_axis("Name").assign(Description="")[
        ["Description", *samples]
    ].to_csv(sep="\t")
    files = {
        "rdp19 reference.fasta": reference,
        "gut_R1.fastq.gz soil.fastq.gz reads.fastq.gz": fastq([read[:150] for read in reads]),
        "gut_R2.fastq.gz": fastq([reverse_complement(read)[:150] for read in reads]),
        "refseq": "".join(f">{i} {its[-1]} alba\n{s.decode()}\n" for i, s, its in genes),
        "soil3_27F.ab1": trace("f", genes[0][1][:900].decode()),
        "soil3_1492R.ab1": trace("r", reverse_complement(genes[0][1][600:]).decode()),
        "asvs.fasta": "".join(f">a{i}\n{read.decode()}\n" for i, read in enumerate(reads)),
        "table.tsv": "id\tone\ttwo\n" + "".join(f"a{i}\t{i}\t3\n" for i in range(20)),
        "counts.tsv new_counts.tsv": values.T.to_csv(sep="\t"),
        "samples.csv": about.to_csv(),
        "expression.csv cohort.csv": values.assign(diagnosis=labels).to_csv(),
        "all_aml_train.gct all_aml_test.gct": gct,
        "all_aml_train.cls": f"63 4 1\n# {' '.join(dict.fromkeys(labels))}\n{' '.join(labels)}\n",
    }
    for names, content in files.items():
        for name in names.split():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    write_study(tmp_path)
    (tmp_path / "barcode01").mkdir()
    (tmp_path / "barcode01/0.fastq.gz").write_bytes(fastq(reads))
    for name in ("reads", "dada2"):
        (tmp_path / name).symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples(folder, block, capsys):
    exec(compile(block, "the manual", "exec"), {})
    assert bool(capsys.readouterr().out) == ("print(" in block)


@pytest.mark.parametrize(
    "block", [b for b in blocks("sh") if re.search("^roughmaw ", *b.values, re.M)]
)
def test_command_examples(folder, roughmaw, block):
    for line in re.findall("^roughmaw (.*)", block, re.MULTILINE):
        words = shlex.split(line, comments=True)
        if "--slurm" in words and not find_spec("snakemake_executor_plugin_slurm"):
            assert "make install-slurm" in roughmaw(*words).stderr
            continue
        if words[0] == "run" and "--init" not in words:
            assert "Job stats" in run([sys.executable, "-m", "roughmaw", *words, "--dry-run"])
            continue
        result = roughmaw(*words)
        assert result.exit_code == 0, result.stderr
        assert "-o" not in words or (folder / words[words.index("-o") + 1]).exists()


@pytest.mark.parametrize("block", blocks("yaml"))
def test_config_examples(folder, block):
    (folder / "config.yaml").write_text(block)
    assert "report" in planned_rules(run(command(folder, "--dry-run")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
