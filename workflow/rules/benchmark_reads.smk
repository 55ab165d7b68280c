# The read classifier beside whichever peers are installed, on a hold-out of rdp19.

import shutil

READS_BENCHMARKS = ["results/benchmarks/reads_accuracy.tsv", "results/benchmarks/reads_speed.tsv"]


rule benchmark_reads:
    output:
        accuracy=READS_BENCHMARKS[0],
        speed=READS_BENCHMARKS[1],
    log:
        "results/logs/benchmark_reads.log",
    localrule: True  # the peers are this host's
    conda:
        ENVIRONMENT
    threads: all_cores  # nothing else may run while it is timed
    params:
        seed=config["seed"],
        programs=list(filter(shutil.which, ["vsearch", "rdp_classifier", "kraken2", "Rscript"])),
        code=code("benchmark_reads.py", package=["reads/confidence/*.bin"]),
    script:
        "../scripts/benchmark_reads.py"
