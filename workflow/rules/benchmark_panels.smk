# The panel beside its own other searches and beside other selectors, on the built-in microarrays.

MICROARRAYS = [name for name in ("breast", "dlbcl", "srbct", "leukaemia") if name in CANCER_SETS]
MICROARRAYS = MICROARRAYS or ["khan"]
PANEL_BENCHMARKS = ["results/benchmarks/panel_accuracy.tsv", "results/benchmarks/panel_speed.tsv"]
if config["benchmark"]["panels"]:
    PANEL_BENCHMARKS.append("results/benchmarks/panel_outside.tsv")


rule benchmark_panel_selectors:
    input:
        "results/data/{dataset}.npz",
    output:
        "results/benchmarks/panels/{dataset}.tsv",
    log:
        "results/logs/benchmark_panel_selectors/{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(2000, 100),
        runtime=grows(10, 1),
    params:
        code=code("benchmark_panel_selectors.py"),
    script:
        "../scripts/benchmark_panel_selectors.py"


rule benchmark_panel_accuracy:
    input:
        expand(rules.benchmark_panel_selectors.output, dataset=MICROARRAYS),
    output:
        "results/benchmarks/panel_accuracy.tsv",
    log:
        "results/logs/benchmark_panel_accuracy.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("benchmark_panel_accuracy.py"),
    script:
        "../scripts/benchmark_panel_accuracy.py"


rule benchmark_panel_speed:
    input:
        f"results/data/{MICROARRAYS[-1]}.npz",
    output:
        "results/benchmarks/panel_speed.tsv",
    log:
        "results/logs/benchmark_panel_speed.log",
    conda:
        ENVIRONMENT
    threads: all_cores  # all of them, so that no other job disturbs the clock
    resources:
        mem_mb=grows(3000, 0),
        runtime=grows(15, 0),
    params:
        dataset=MICROARRAYS[-1],
        code=code("benchmark_panel_speed.py", package=["panels/**/*.py"]),
    script:
        "../scripts/benchmark_panel_speed.py"


rule benchmark_panel_outside:
    input:
        users_files(config["benchmark"]["panels"]),
    output:
        "results/benchmarks/panel_outside.tsv",
    log:
        "results/logs/benchmark_panel_outside.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=grows(3000, 0),
        runtime=grows(30, 0),
    params:
        code=code("benchmark_panel_outside.py"),
    script:
        "../scripts/benchmark_panel_outside.py"
