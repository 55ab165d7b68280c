# 16S studies: reads, features, then their names and tree, the findings and the report.

from roughmaw.studies import files as study_files

STUDY_DEFAULTS = {"reads": [], "reference": "rdp19", "exclude": []}
STUDIES = {name: STUDY_DEFAULTS | entry for name, entry in config["studies"].items()}
STUDY = "results/studies/{study}"
STUDY_WORK = f"{STUDY}/{study_files.INTERMEDIATE}"
STUDY_OUTPUTS = expand(f"{STUDY}/{{file}}", study=STUDIES, file=study_files.RESULTS)
STUDY_SECTIONS = expand(f"{STUDY_WORK}/section.json", study=STUDIES)
STUDY_SOURCES, STUDY_METADATA, STUDY_REFERENCES, READING_JOBS = {}, {}, {}, {}

for name, entry in STUDIES.items():
    from roughmaw.runs.studies import metadata_file, reading_jobs, reads_of, source_files

    with refusing():
        entry["reads"] = reads_of(entry)
        STUDY_SOURCES[name] = users_files(*source_files(entry))
        STUDY_METADATA[name] = users_files(metadata_file(entry))
        READING_JOBS[name] = reading_jobs(entry)
    references = map(entry.get, ("reference", "taxonomy", "species"))
    STUDY_REFERENCES[name] = users_files(
        *(source for source in references if source not in ("rdp19", "gold", "refseq", "none"))
    )


def study_settings(*keys):
    """A parameter with these keys of the study's entry, so that the others rerun nothing."""
    return lambda wildcards: {key: STUDIES[wildcards.study].get(key) for key in keys}


def lacking_downloads(wildcards):
    """Fetched here, as a cluster's nodes may be offline. One that comes later reruns the naming."""
    entry = STUDIES[wildcards.study]
    sources = entry["reference"], entry.get("species") or "refseq"
    wanted = [name for name in sources if name in ("rdp19", "refseq") and not Path(name).is_file()]
    if not workflow.is_main_process:
        return []
    with refusing():
        return sorted(unreachable(wanted, config["mirror"], keep=not IS_DRY_RUN))


def in_study(*files):
    labels = ({"study": "{study}", "file": file} for file in files)
    return [report(f"{STUDY}/{its['file']}", category="Studies", labels=its) for its in labels]


wildcard_constraints:
    study=one_of(STUDIES),


rule studies:
    input:
        STUDY_OUTPUTS,
    localrule: True


# Each sample's amplicons are kept under a digest of its reads. As outputs, Snakemake would delete
# them before a rerun, and adding one sample would read the others again.
rule study_reads:
    input:
        by_name(STUDY_SOURCES),
    output:
        touch(f"{STUDY_WORK}/reads_{{part}}.done"),
    log:
        "results/logs/study_reads/{study}/{part}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=grows(4000, 0),
        runtime=grows(30, 0.002),
    params:
        entry=study_settings("reads"),
        parts=by_name(READING_JOBS),
        content=content_of(by_name(STUDY_SOURCES)),
        code=code("study_reads.py"),
    script:
        "../scripts/study_reads.py"


rule study_features:
    input:
        by_name(STUDY_SOURCES),
        lambda wildcards: expand(
            rules.study_reads.output, part=range(READING_JOBS[wildcards.study]), **wildcards
        ),
    output:
        in_study(study_files.FEATURE_SEQUENCES, study_files.FEATURE_COUNTS),
        features=f"{STUDY_WORK}/features.bin",
    log:
        "results/logs/study_features/{study}.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(4000, 0.5),
        runtime=grows(20, 0.02),
    params:
        entry=study_settings("reads", "counts"),
        content=content_of(by_name(STUDY_SOURCES)),
        code=code("study_features.py", package=["reads/confidence/*.bin"]),
    script:
        "../scripts/study_features.py"


rule study_names:
    input:
        by_name(STUDY_REFERENCES),
        features=rules.study_features.output.features,
    output:
        in_study(study_files.TAXONOMY),
        directory(f"{STUDY}/{study_files.RANK_TABLES}"),
        names=f"{STUDY_WORK}/names.bin",
    log:
        "results/logs/study_names/{study}.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(2000, 40),
        runtime=grows(10, 0.05),
    params:
        entry=study_settings("reference", "taxonomy", "species", "exclude"),
        lacking=lacking_downloads,
        content=content_of(by_name(STUDY_REFERENCES)),
        code=code(
            "study_names.py", also=["resources/registry.toml"], package=["reads/confidence/*.bin"]
        ),
    script:
        "../scripts/study_names.py"


rule study_tree:
    input:
        features=rules.study_features.output.features,
    output:
        in_study(study_files.TREE),
    log:
        "results/logs/study_tree/{study}.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(3000, 0),
        runtime=grows(20, 0),
    params:
        code=code("study_tree.py"),
    script:
        "../scripts/study_tree.py"


rule study_findings:
    input:
        features=rules.study_features.output.features,
        names=rules.study_names.output.names,
        tree=rules.study_tree.output[0],
        metadata=by_name(STUDY_METADATA),
    output:
        in_study(*study_files.FINDINGS_FILES),
        findings=f"{STUDY_WORK}/findings.bin",
    log:
        "results/logs/study_findings/{study}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=grows(3000, 50),
        runtime=grows(20, 1),
    params:
        entry=study_settings("compare", "groups", "exclude"),
        content=content_of(by_name(STUDY_METADATA)),
        code=code("study_findings.py"),
    script:
        "../scripts/study_findings.py"


rule study_report:
    input:
        features=rules.study_features.output.features,
        names=rules.study_names.output.names,
        findings=rules.study_findings.output.findings,
    output:
        in_study(study_files.REPORT),
        section=f"{STUDY_WORK}/section.json",
    log:
        "results/logs/study_report/{study}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code(
            "study_report.py", also=["resources/registry.toml"], package=["report/templates/*"]
        ),
    script:
        "../scripts/study_report.py"
