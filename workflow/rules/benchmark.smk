# Speed beside other tools. Each timed rule takes every core, so nothing runs beside it.

# Each row of the result names the data set that it was measured on.
BENCHMARKED = {
    "distance": first_available("bacteria", "rdp3000", "gold"),
    "cfs": first_available("cancer", "srbct", "khan"),
    "frnn": first_available("cancer", "eeg", "khan"),
}


rule benchmark:
    input:
        "results/benchmarks/papers_speed.tsv",
        "results/benchmarks/study_speed.tsv",
        READS_BENCHMARKS,
        PANEL_BENCHMARKS,
    localrule: True


rule benchmark_papers:
    input:
        distance=PREPARED["bacteria"].format(BENCHMARKED["distance"]),
        cfs=PREPARED["cancer"].format(BENCHMARKED["cfs"]),
        frnn=PREPARED["cancer"].format(BENCHMARKED["frnn"]),
    output:
        "results/benchmarks/papers_speed.tsv",
    log:
        "results/logs/benchmark_papers.log",
    conda:
        ENVIRONMENT
    threads: all_cores
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        datasets=BENCHMARKED,
        code=code("benchmark_papers.py", package=["commands/distance.py"]),
    script:
        "../scripts/benchmark_papers.py"


rule benchmark_study:
    input:
        users_files(config["benchmark"]["study"]),
    output:
        "results/benchmarks/study_speed.tsv",
    log:
        "results/logs/benchmark_study.log",
    localrule: True  # the peer is this host's
    conda:
        ENVIRONMENT
    threads: all_cores
    params:
        code=code("benchmark_study.py", package=["commands/study.py"]),
    script:
        "../scripts/benchmark_study.py"


rule scale:
    input:
        expand(
            "results/benchmarks/scale_{job}.tsv",
            job=["matrix", "index", "classify", "length", "study", "panel", "comparison"],
        ),
    localrule: True


rule benchmark_scale:
    output:
        "results/benchmarks/scale_{job}.tsv",
    log:
        "results/logs/benchmark_scale/{job}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: all_cores
    params:
        code=code("benchmark_scale.py", package=["**/*.py"]),
    script:
        "../scripts/benchmark_scale.py"
