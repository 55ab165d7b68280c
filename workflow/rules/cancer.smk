# The cancer paper's comparison of selectors and classifiers.

CANCER = config["cancer"]
CANCER_SETS = datasets("cancer")
CANCER_SEARCH = {
    "folds": CANCER["folds"],
    "seed": config["seed"],
    "gsfr": CANCER["gsfr"],
    "max_scored_rows": CANCER["max_scored_rows"],
}
CANCER_TABLES = {
    table: f"results/tables/cancer_{table}.tsv"
    for table in ("accuracy", "times", "datasets", "generations", "random_subsets", "control")
    if CANCER_SETS
}
CANCER_SECTIONS = ["results/cancer/section.json"] if CANCER_SETS else []
PAPER_CANCER_SETS = [
    name
    for name in ("breast", "dlbcl", "srbct", "leukaemia", "eeg", "gisette")
    if name in CANCER_SETS
]
CANCER_FIGURES = ["search", "selectors"] + (["agreement", "scatter"] if PAPER_CANCER_SETS else [])


rule cancer:
    input:
        CANCER_TABLES.values(),
        CANCER_SECTIONS,
    localrule: True


rule cancer_compare:
    input:
        "results/data/{dataset}.npz",
    output:
        predictions="results/cancer/{dataset}/predictions_{repeat}_{fold}.tsv",
        times="results/cancer/{dataset}/times_{repeat}_{fold}.tsv",
    log:
        "results/logs/cancer_compare/{dataset}_{repeat}_{fold}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 10),
        runtime=grows(10, 0.2),
    params:
        search=CANCER_SEARCH,
        code=code("cancer_compare.py"),
    script:
        "../scripts/cancer_compare.py"


# The first repeat also selects on all samples, so it is one job, the longest, and starts early.
use rule cancer_compare as cancer_compare_first with:
    wildcard_constraints:
        repeat="1",
    priority: 1


ruleorder: cancer_compare_first > cancer_compare


rule cancer_search:
    input:
        expand("results/data/{dataset}.npz", dataset=CANCER_SETS),
    output:
        **{
            table: report(
                f"results/tables/cancer_{table}.tsv",
                category="Cancer",
                subcategory="Tables",
                labels={"table": table},
            )
            for table in ("datasets", "generations", "random_subsets", "control")
        },
    log:
        "results/logs/cancer_search.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 3),
        runtime=grows(10, 0.02),
    params:
        datasets=CANCER_SETS,
        search=CANCER_SEARCH,
        code=code("cancer_search.py"),
    script:
        "../scripts/cancer_search.py"


rule cancer_tables:
    input:
        predictions=[
            rules.cancer_compare.output.predictions.format(dataset=name, repeat=repeat, fold=fold)
            for name in CANCER_SETS
            for repeat in range(1, CANCER["repeats"] + 1)
            for fold in (range(CANCER["folds"]) if repeat > 1 and is_large(name) else ["all"])
        ],
        times=expand(rules.cancer_compare.output.times, dataset=CANCER_SETS, repeat=1, fold="all"),
    output:
        **{
            table: report(
                f"results/tables/cancer_{table}.tsv",
                category="Cancer",
                subcategory="Tables",
                labels={"table": table},
            )
            for table in ("accuracy", "times")
        },
    log:
        "results/logs/cancer_tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("cancer_tables.py"),
    script:
        "../scripts/cancer_tables.py"


rule cancer_section:
    input:
        **CANCER_TABLES,
    output:
        **{
            figure: report(
                f"results/figures/cancer_{figure}.svg",
                category="Cancer",
                subcategory="Figures",
                labels={"figure": figure},
            )
            for figure in CANCER_FIGURES
        },
        section="results/cancer/section.json",
    log:
        "results/logs/cancer_section.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings={key: CANCER[key] for key in ("folds", "repeats", "max_scored_rows")},
        code=code("cancer_section.py"),
    script:
        "../scripts/cancer_section.py"
