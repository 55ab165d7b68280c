# Built-in data sets and users' labelled ones, in the form that the papers' rules read.


rule fetch:
    input:
        [PREPARED[paper].format(name) for paper in PREPARED for name in datasets(paper)],
    localrule: True


rule fetch_sequences:
    output:
        sequences="results/data/{dataset}.fasta",
        taxa="results/data/{dataset}.taxa",
    log:
        "results/logs/fetch/{dataset}.log",
    wildcard_constraints:
        dataset="rdp3000|gold",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        checksums=checksums,
        code=code("fetch_sequences.py"),
    script:
        "../scripts/fetch_sequences.py"


rule fetch_table:
    output:
        "results/data/{dataset}.npz",
    log:
        "results/logs/fetch/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(registry()),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        checksums=checksums,
        code=code("fetch_table.py"),
    script:
        "../scripts/fetch_table.py"


rule read_own_sequences:
    input:
        own_files("bacteria"),
    output:
        sequences="results/data/{dataset}.fasta",
        taxa="results/data/{dataset}.taxa",
    log:
        "results/logs/read_own_sequences/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(config["bacteria"]["own"]),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 30),
        runtime=grows(10, 0.1),
    params:
        content=content_of(own_files("bacteria")),
        code=code("read_own_sequences.py"),
    script:
        "../scripts/read_own_sequences.py"


rule read_own_table:
    input:
        own_files("cancer"),
    output:
        "results/data/{dataset}.npz",
    log:
        "results/logs/read_own_table/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(config["cancer"]["own"]),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 20),
        runtime=grows(10, 0.1),
    params:
        entry=lambda wildcards: {
            key: value
            for key, value in config["cancer"]["own"][wildcards.dataset].items()
            if key != "table"
        },
        content=content_of(own_files("cancer")),
        code=code("read_own_table.py"),
    script:
        "../scripts/read_own_table.py"
