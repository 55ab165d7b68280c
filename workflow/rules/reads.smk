# Users' own 16S reads: one index, batches of reads as jobs, then the count tables and the section.

READS = config["reads"]
READ_SAMPLES = READS["samples"]
READS_SECTIONS = ["results/reads/section.json"] if READ_SAMPLES else []
READS_OUTPUTS = [
    *expand("results/reads/taxonomy/{sample}.tsv", sample=READ_SAMPLES),
    *(["results/reads/counts"] if READ_SAMPLES else []),
]
IS_BUILT_IN_REFERENCE = READS["reference"] in ("rdp19", "gold")


include: "reads_inputs.smk"


rule reads:
    input:
        READS_OUTPUTS,
        READS_SECTIONS,
    localrule: True


rule reads_index:
    input:
        reference_files,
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
        content=content_of(reference_files),
        code=code(
            "reads_index.py", also=["resources/registry.toml"], package=["reads/confidence/*.bin"]
        ),
    script:
        "../scripts/reads_index.py"


rule reads_classify:
    input:
        index=rules.reads_index.output[0],
        reads=sample_reads,
        features=sample_features,
    output:
        taxonomy=temp("results/reads/batches/{sample}/{batch}_of_{batches}.tsv"),
        tally=temp("results/reads/batches/{sample}/{batch}_of_{batches}.json"),
    log:
        "results/logs/reads_classify/{sample}/{batch}_of_{batches}.log",
    wildcard_constraints:
        batch=r"\d+",
        batches=r"\d+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, input: 1000 + 2 * Path(input.index).stat().st_size // 2**20,
        runtime=grows(10, 0.02),
    params:
        confidence=READS["confidence"],
        content=content_of(sample_reads, sample_features),
        code=code("reads_classify.py"),
    script:
        "../scripts/reads_classify.py"


rule reads_collect:
    input:
        batches=each_batch(rules.reads_classify.output.taxonomy),
        tallies=each_batch(rules.reads_classify.output.tally),
        index=rules.reads_index.output[0],
    output:
        taxonomy=report(
            "results/reads/taxonomy/{sample}.tsv", category="Reads", labels={"sample": "{sample}"}
        ),
        tally="results/reads/tallies/{sample}.json",
    log:
        "results/logs/reads_collect/{sample}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1500, 1),
        runtime=grows(5, 0.005),
    params:
        # The batches are temporary, so this rule must see for itself what would change them.
        confidence=READS["confidence"],
        content=content_of(sample_reads, sample_features),
        code=code("reads_classify.py", "reads_collect.py"),
    script:
        "../scripts/reads_collect.py"


rule reads_counts:
    input:
        expand(rules.reads_collect.output.tally, sample=READ_SAMPLES),
    output:
        report(directory("results/reads/counts"), patterns=["{rank}.tsv"], category="Reads"),
    log:
        "results/logs/reads_counts.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        exclude=excluded_taxa,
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
        exclude=excluded_taxa,
        code=code("reads_section.py"),
    script:
        "../scripts/reads_section.py"
