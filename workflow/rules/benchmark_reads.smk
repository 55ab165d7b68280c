# The read classifier beside whichever peers are installed, on a hold-out of rdp19 and on the
# outside splits in the folder that the settings name.

import shutil

READS_BENCHMARKS = ["results/benchmarks/reads_accuracy.tsv", "results/benchmarks/reads_speed.tsv"]
READS_PEERS = list(filter(shutil.which, ["vsearch", "rdp_classifier", "kraken2", "Rscript"]))
if config["benchmark"]["reads"]:
    READS_BENCHMARKS.append("results/benchmarks/reads_outside.tsv")


rule benchmark_reads:
    input:
        users_files(config["benchmark"]["study"]),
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
        programs=READS_PEERS,
        code=code("benchmark_reads.py"),
    script:
        "../scripts/benchmark_reads.py"


rule benchmark_reads_outside:
    input:
        users_files(config["benchmark"]["reads"]),
    output:
        "results/benchmarks/reads_outside.tsv",
    log:
        "results/logs/benchmark_reads_outside.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: all_cores
    params:
        seed=config["seed"],
        programs=READS_PEERS,
        code=code("benchmark_reads_outside.py"),
    script:
        "../scripts/benchmark_reads_outside.py"
