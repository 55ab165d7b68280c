# Users' own 16S reads: one index, batches of samples as jobs, then count tables and the section.

from roughmaw.io.reads.trace_names import is_trace
from roughmaw.runs.leftovers import LISTING
from roughmaw.runs.samples import batches, feature_files, read_files, total_bytes

READS = config["reads"]
READ_SAMPLES = READS["samples"]
SAMPLE_TAXONOMY = "results/reads/taxonomy/{sample}.tsv"
SAMPLE_TALLY = "results/reads/tallies/{sample}.json"
READS_TABLES = f"results/reads/counts/{LISTING}"
READS_SECTIONS = ["results/reads/section.json"] if READ_SAMPLES else []
READS_OUTPUTS = [
    *expand(SAMPLE_TAXONOMY, sample=READ_SAMPLES),
    *([READS_TABLES] if READ_SAMPLES else []),
]
IS_BUILT_IN_REFERENCE = READS["reference"] in ("rdp19", "gold")
REFERENCE_FILES = users_files(
    None if IS_BUILT_IN_REFERENCE else READS["reference"], READS["taxonomy"]
)
SPECIES_FILES = users_files(None if READS["species"] in ("refseq", "none") else READS["species"])
SPECIES_INDEX = [] if READS["species"] in (None, "none") else ["results/reads/species.index"]
with refusing():
    SAMPLE_FILES = {
        name: users_files(*(feature_files(entry) or read_files(entry)))
        for name, entry in READ_SAMPLES.items()
    }


rule reads:
    input:
        READS_OUTPUTS,
        READS_SECTIONS,
    localrule: True


rule reads_index:
    input:
        REFERENCE_FILES,
    output:
        "results/reads/reference.index",
    log:
        "results/logs/reads_index.log",
    localrule: IS_BUILT_IN_REFERENCE  # it may have to download
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(1500, 40),
        runtime=grows(5, 0.05),
    params:
        built_in=READS["reference"] if IS_BUILT_IN_REFERENCE else None,
        content=content_of(fixed(REFERENCE_FILES)),
        code=code("reads_index.py"),
    script:
        "../scripts/reads_index.py"


rule reads_species:
    input:
        SPECIES_FILES,
    output:
        "results/reads/species.index",
    log:
        "results/logs/reads_species.log",
    localrule: not SPECIES_FILES  # it may have to download
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(1500, 40),
        runtime=grows(5, 0.05),
    params:
        source=fixed(READS["species"]),
        content=content_of(fixed(SPECIES_FILES)),
        code=code("reads_species.py"),
    script:
        "../scripts/reads_species.py"


# Starting a job takes longer than a small sample does, so a job has several. Snakemake needs a
# rule for each job whose outputs are a list of names.
for number, batch in enumerate(batches(SAMPLE_FILES), start=1):
    isolates = [name for name in batch if any(map(is_trace, map(Path, SAMPLE_FILES[name])))]

    rule:
        name:
            f"reads_classify_{number}".removesuffix("_1")
        input:
            index=rules.reads_index.output[0],
            species=SPECIES_INDEX,
            reads=fixed([file for name in batch for file in SAMPLE_FILES[name]]),
        output:
            taxonomy=[
                report(
                    SAMPLE_TAXONOMY.format(sample=name), category="Reads", labels={"sample": name}
                )
                for name in batch
            ],
            tallies=expand(SAMPLE_TALLY, sample=batch),
            isolates=expand("results/reads/isolates/{sample}.fasta", sample=isolates),
            strains=expand(
                "results/reads/strains/{sample}.tsv", sample=isolates if SPECIES_INDEX else []
            ),
        log:
            f"results/logs/reads_classify/{number}.log",
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            mem_mb=lambda wildcards, input: 1500
            + 2 * total_bytes([input.index, *input.species]) // 2**20,
            runtime=grows(10, 0.05),
        params:
            samples=fixed({name: SAMPLE_FILES[name] for name in batch}),
            with_counts=[name for name in batch if feature_files(READ_SAMPLES[name])],
            isolates=isolates,
            species=fixed(READS["species"]),
            confidence=READS["confidence"],
            content=content_of(fixed([file for name in batch for file in SAMPLE_FILES[name]])),
            code=code("reads_classify.py"),
        script:
            "../scripts/reads_classify.py"


rule reads_counts:
    input:
        expand(SAMPLE_TALLY, sample=READ_SAMPLES),
    output:
        tables=READS_TABLES,
    log:
        "results/logs/reads_counts.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        exclude=fixed(READS["exclude"]),
        code=code("reads_counts.py"),
    script:
        "../scripts/reads_counts.py"


rule reads_section:
    input:
        rules.reads_counts.input,
    output:
        **{
            figure: report(
                f"results/figures/reads_{figure}.svg", category="Reads", labels={"figure": figure}
            )
            for figure in ("abundance", "classified")
        },
        section="results/reads/section.json",
    log:
        "results/logs/reads_section.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        reference=Path(READS["reference"]).name,
        confidence=READS["confidence"],
        exclude=fixed(READS["exclude"]),
        code=code("reads_section.py"),
    script:
        "../scripts/reads_section.py"
