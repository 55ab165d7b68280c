# 16S studies: reads, features, then their names and tree, the findings and the report.


include: "studies_inputs.smk"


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
        entry=study_settings("reads", "primers"),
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
        features=handed_on("FeatureTable"),
    log:
        "results/logs/study_features/{study}.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(4000, 0.5),
        runtime=grows(20, 0.02),
    params:
        entry=study_settings("reads", "counts", "primers", "length", "denoiser"),
        content=content_of(by_name(STUDY_SOURCES)),
        code=code("study_features.py"),
    script:
        "../scripts/study_features.py"


rule study_names:
    input:
        by_name(STUDY_REFERENCES),
        features=rules.study_features.output.features,
    output:
        in_study(study_files.TAXONOMY),
        tables=f"{STUDY}/{study_files.RANK_TABLES}/{LISTING}",
        names=handed_on("Names"),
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
        code=code("study_names.py"),
    script:
        "../scripts/study_names.py"


rule study_tree:
    input:
        features=rules.study_features.output.features,
    output:
        in_study(study_files.TREE),
        tree=handed_on("Tree"),
    log:
        "results/logs/study_tree/{study}.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grows(3000, 0),
        runtime=grows(20, 0),
    params:
        entry=study_settings(),
        code=code("study_tree.py"),
    script:
        "../scripts/study_tree.py"


rule study_findings:
    input:
        features=rules.study_features.output.features,
        names=rules.study_names.output.names,
        tree=rules.study_tree.output.tree,
        metadata=by_name(STUDY_METADATA),
    output:
        in_study(*study_files.FINDINGS_FILES),
        findings=handed_on("Findings"),
    log:
        "results/logs/study_findings/{study}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=grows(3000, 50),
        runtime=grows(20, 1),
    params:
        entry=study_settings(
            "metadata", "compare", "groups", "exclude", "blanks", "depth", "baseline"
        ),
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
        entry=study_settings(),
        code=code("study_report.py"),
    script:
        "../scripts/study_report.py"
