"""Other classifiers behind one interface. Each trains and runs in a folder of its own."""

import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path

from roughmaw.benchmarks.measure import Cost, time_command
from roughmaw.benchmarks.reads_holdout import KINDS, Guess
from roughmaw.io.reads.record import Record
from roughmaw.io.reads.sequences import write_fasta
from roughmaw.io.references.lineages import LabelledSequences, Lineage


class Peer(ABC):
    name: str
    program: str
    usual_cutoff: float
    kinds: tuple[str, ...] = KINDS
    has_probabilities = True

    def __init__(self, reference: LabelledSequences, folder: Path, threads: int) -> None:
        self.reference, self.folder, self.threads = reference, folder, threads
        paths = (
            lineage[:depth] for lineage in reference.lineages for depth in range(len(lineage) + 1)
        )
        self.taxa: list[Lineage] = list(dict.fromkeys(paths))  # the root first
        self.number_of = {taxon: number for number, taxon in enumerate(self.taxa)}
        folder.mkdir()
        self.training = self.train()

    @classmethod
    def is_installed(cls) -> bool:
        return shutil.which(cls.program) is not None

    @abstractmethod
    def train(self) -> Cost: ...

    @abstractmethod
    def classify(self, reads: Path, either_strand: bool) -> tuple[dict[str, Guess], Cost]: ...

    def _write_reference(self, headers: Iterable[str]) -> None:
        write_fasta(map(Record, headers, self.reference.sequences), self.folder / "reference.fasta")

    def _write(self, name: str, lines: Iterable[str]) -> None:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def _run(self, options: str, *paths: Path, program: str = "") -> Cost:
        return time_command([program or self.program, *options.split(), *paths], folder=self.folder)

    def _calls(self) -> list[list[str]]:
        return [line.split("\t") for line in (self.folder / "calls").read_text().splitlines()]


class Sintax(Peer):
    name, program, usual_cutoff = "SINTAX", "vsearch", 0.8

    def train(self) -> Cost:
        ids, _, lineages, ranks = self.reference
        fields = (map("{0[0]}:{1}".format, ranks, lineage) for lineage in lineages)
        self._write_reference(map("{};tax={};".format, ids, map(",".join, fields)))
        return Cost(0)

    def classify(self, reads: Path, either_strand: bool) -> tuple[dict[str, Guess], Cost]:
        cost = self._run(
            f"--db reference.fasta --tabbedout calls --threads {self.threads} --randseed 1 "
            f"--strand {'both' if either_strand else 'plus'} --sintax",
            reads,
        )
        guesses = {}
        for name, text, *_ in self._calls():
            parts = re.split(r"[:(),]+", text)
            guesses[name] = Guess(tuple(parts[1::3]), list(map(float, parts[2::3])))
        return guesses, cost


class Rdp(Peer):
    name, program, usual_cutoff = "RDP", "java", 0.8
    kinds = ("full", "v34", "v4", "noisy")  # it is slow, and not meant for rougher reads
    # Debian's package. Its launcher can classify but not train.
    _JAR = Path("/usr/share/java/rdp_classifier.jar")
    _MAIN = f"-Xmx8g -cp {_JAR} edu.msu.cme.rdp.classifier.cli.ClassifierMain"

    @classmethod
    def is_installed(cls) -> bool:
        return super().is_installed() and cls._JAR.exists()

    def train(self) -> Cost:
        # Its trainer refuses a name that occurs twice, so taxa go by their numbers.
        ranks, number_of = ("rootrank", *self.reference.ranks), self.number_of
        self._write_reference(
            f"{name}\t" + ";".join(f"t{number_of[lineage[:d]]}" for d in range(len(lineage) + 1))
            for name, lineage in zip(self.reference.ids, self.reference.lineages, strict=True)
        )
        self._write(
            "tree",
            (
                f"{n}*t{n}*{number_of[taxon[:-1]] if n else -1}*{len(taxon)}*{ranks[len(taxon)]}"
                for taxon, n in number_of.items()
            ),
        )
        settings = {
            "bergeyTree": "bergeyTrainingTree.xml",
            "probabilityList": "genus_wordConditionalProbList.txt",
            "probabilityIndex": "wordConditionalProbIndexArr.txt",
            "wordPrior": "logWordPrior.txt",
            "classifierVersion": "benchmark",
        }
        self._write("model.properties", map("=".join, settings.items()))
        return self._run(f"{self._MAIN} train -o . -s reference.fasta -t tree")

    def classify(self, reads: Path, either_strand: bool) -> tuple[dict[str, Guess], Cost]:
        cost = self._run(f"{self._MAIN} classify -t ./model.properties -o calls", reads)
        return {
            row[0]: Guess(self.taxa[int(row[-3][1:])], list(map(float, row[7::3])))
            for row in self._calls()
        }, cost


class Kraken(Peer):
    name, program, usual_cutoff = "Kraken 2", "kraken2", 0.0
    has_probabilities = False
    _THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8)

    def train(self) -> Cost:
        ranks, number_of = ("no rank", "superkingdom", *self.reference.ranks[1:]), self.number_of
        self._write_reference(
            f"{name}|kraken:taxid|{number_of[lineage] + 1}"
            for name, lineage in zip(self.reference.ids, self.reference.lineages, strict=True)
        )
        (self.folder / "db" / "taxonomy").mkdir(parents=True)
        nodes = [(n + 1, number_of[t[:-1]] + 1, ranks[len(t)]) for t, n in number_of.items()]
        names = [(number, f"t{number}", "", "scientific name") for number, *_ in nodes]
        for file, rows in (("nodes", nodes), ("names", names)):
            self._write(
                f"db/taxonomy/{file}.dmp", ("\t|\t".join(map(str, r)) + "\t|" for r in rows)
            )
        self._run("--db db --no-masking --add-to-library reference.fasta", program="kraken2-build")
        return self._run(f"--db db --build --threads {self.threads}", program="kraken2-build")

    def classify(self, reads: Path, either_strand: bool) -> tuple[dict[str, Guess], Cost]:
        """It reports no confidence, so a rank gets the highest threshold that it survives."""
        options = f"--db db --output calls --threads {self.threads}"
        cost = self._run(options, reads)
        lineages = {row[1]: self.taxa[max(int(row[2]) - 1, 0)] for row in self._calls()}
        survived = {name: [0.0] * len(lineage) for name, lineage in lineages.items()}
        for threshold in self._THRESHOLDS:
            self._run(f"{options} --confidence {threshold}", reads)
            for _, name, taxid, *_ in self._calls():
                depth = len(self.taxa[max(int(taxid) - 1, 0)])
                survived[name][:depth] = [threshold] * depth
        return {name: Guess(lineages[name], survived[name]) for name in lineages}, cost


class Dada2(Peer):
    name, program, usual_cutoff = "DADA2", "Rscript", 0.5
    kinds = ("full", "v4")  # it takes minutes for each

    @classmethod
    def is_installed(cls) -> bool:
        probe = [cls.program, "-e", "library(dada2)"]
        return super().is_installed() and not subprocess.run(probe, capture_output=True).returncode

    def train(self) -> Cost:
        self._write_reference(";".join(lineage) + ";" for lineage in self.reference.lineages)
        script = [
            "set.seed(1)",
            "reads <- dada2::getSequences(commandArgs(TRUE)[1])",
            "found <- dada2::assignTaxonomy(reads, 'reference.fasta', minBoot = 0,",
            f"  outputBootstraps = TRUE, multithread = {self.threads})",
            "writeLines(paste(names(reads), apply(found$tax, 1, paste, collapse = ';'),",
            "  apply(found$boot / 100, 1, paste, collapse = ';'), sep = '\\t'), 'calls')",
        ]
        self._write("assign.R", script)
        return Cost(0)

    def classify(self, reads: Path, either_strand: bool) -> tuple[dict[str, Guess], Cost]:
        cost = self._run("assign.R", reads)
        return {
            name: Guess(tuple(lineage.split(";")), list(map(float, shares.split(";"))))
            for name, lineage, shares in self._calls()
        }, cost


PEERS: tuple[type[Peer], ...] = (Sintax, Rdp, Kraken, Dada2)
