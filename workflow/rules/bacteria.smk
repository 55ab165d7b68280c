# The bacteria paper's experiments. Each setting has its own rule, so it reruns only that.

BACTERIA_SETS = datasets("bacteria")
BACTERIA_FOLDS = {"folds": BACTERIA["folds"], "seed": config["seed"]}
TAXA = "results/data/{dataset}.taxa"
MATRICES = {
    "smaw": "results/bacteria/{dataset}/smaw.npy",
    "euclidean": "results/bacteria/{dataset}/euclidean.npy",
    "taxa": TAXA,
}
# Each of results/tables/bacteria_*.tsv, and the files of one data set that it stacks.
BACTERIA_PARTS = {
    table: expand("results/bacteria/{{dataset}}/{part}.tsv", part=parts)
    for table, parts in {
        "accuracy": ["pnn", "knn", "rdp"],
        "own_sigma": ["own_sigma"],
        "sweep": ["sweep"],
        "reduction": ["reduction"],
        "times": ["times"],
    }.items()
}
BACTERIA_TABLES = {
    table: f"results/tables/bacteria_{table}.tsv" for table in BACTERIA_PARTS if BACTERIA_SETS
}
BACTERIA_FIGURES = {
    "distances": "Figure 2, distances",
    "sweep": "Figure 3, accuracy by σ",
    "accuracy": "Figure 4, accuracy by rank",
    "neighbours": "Accuracy by k",
    "reduction": "A smaller reference",
}
BACTERIA_SECTIONS = expand("results/bacteria/{dataset}/section.json", dataset=BACTERIA_SETS)


rule bacteria:
    input:
        BACTERIA_TABLES.values(),
        BACTERIA_SECTIONS,
    localrule: True


rule bacteria_sweep:
    input:
        **MATRICES,
    output:
        sweep="results/bacteria/{dataset}/sweep.tsv",
        own_sigma="results/bacteria/{dataset}/own_sigma.tsv",
    log:
        "results/logs/bacteria_sweep/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(800, 0),
        runtime=grows(5, 0.005),
    params:
        folds=BACTERIA_FOLDS,
        sigmas=sorted(BACTERIA["sigmas"]),
        ks=sorted(BACTERIA["ks"]),
        code=code("bacteria_sweep.py"),
    script:
        "../scripts/bacteria_sweep.py"


rule bacteria_validate:
    input:
        **MATRICES,
    output:
        "results/bacteria/{dataset}/{classifier,pnn|knn}.tsv",
    log:
        "results/logs/bacteria_validate/{dataset}_{classifier}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(800, 0),
        runtime=grows(5, 0.005),
    params:
        folds=BACTERIA_FOLDS,
        setting=lambda wildcards: BACTERIA["sigma" if wildcards.classifier == "pnn" else "k"],
        code=code("bacteria_validate.py"),
    script:
        "../scripts/bacteria_validate.py"


rule bacteria_rdp:
    input:
        sequences="results/data/{dataset}.fasta",
        taxa=TAXA,
    output:
        "results/bacteria/{dataset}/rdp.tsv",
    log:
        "results/logs/bacteria_rdp/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(800, 60),
        runtime=grows(5, 0.2),
    params:
        folds=BACTERIA_FOLDS,
        code=code("bacteria_rdp.py"),
    script:
        "../scripts/bacteria_rdp.py"


rule bacteria_times:
    input:
        sequences="results/data/{dataset}.fasta",
        taxa=TAXA,
    output:
        "results/bacteria/{dataset}/times.tsv",
    log:
        "results/logs/bacteria_times/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(800, 60),
        runtime=grows(5, 0.1),
    params:
        folds=BACTERIA_FOLDS,
        settings={key: BACTERIA[key] for key in ("sigma", "k", "q", "ambiguous")},
        code=code("bacteria_times.py"),
    script:
        "../scripts/bacteria_times.py"


rule bacteria_reduction:
    input:
        smaw=MATRICES["smaw"],
        taxa=TAXA,
    output:
        "results/bacteria/{dataset}/reduction.tsv",
    log:
        "results/logs/bacteria_reduction/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(800, 0.25),
        runtime=grows(5, 0.005),
    params:
        folds=BACTERIA_FOLDS,
        tolerances=sorted(BACTERIA["tolerances"]),
        code=code("bacteria_reduction.py"),
    script:
        "../scripts/bacteria_reduction.py"


rule bacteria_table:
    input:
        lambda wildcards: [
            part.format(dataset=name)
            for name in BACTERIA_SETS
            for part in BACTERIA_PARTS[wildcards.table]
        ],
    output:
        report(
            "results/tables/bacteria_{table}.tsv",
            category="Bacteria",
            subcategory="Tables",
            labels={"table": "{table}"},
        ),
    log:
        "results/logs/bacteria_table/{table}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("stack_tables.py"),
    script:
        "../scripts/stack_tables.py"


rule bacteria_section:
    input:
        **BACTERIA_PARTS,
        smaw=MATRICES["smaw"],
        taxa=TAXA,
    output:
        **{
            figure: report(
                "results/figures/bacteria_{dataset}_%s.svg" % figure,
                category="Bacteria",
                subcategory="Figures",
                labels={"data set": "{dataset}", "figure": title},
            )
            for figure, title in BACTERIA_FIGURES.items()
        },
        section="results/bacteria/{dataset}/section.json",
    log:
        "results/logs/bacteria_section/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 0),
        runtime=grows(5, 0.001),
    params:
        tables=list(BACTERIA_PARTS),
        settings={key: BACTERIA[key] for key in ("sigma", "k", "q", "folds")},
        code=code("bacteria_section.py"),
    script:
        "../scripts/bacteria_section.py"
