# Gene panels from users' own tables.


include: "panels_inputs.smk"


rule panels:
    input:
        PANEL_OUTPUTS,
    localrule: True


rule panel_select:
    input:
        table=lambda wildcards: PANELS[wildcards.panel]["table"],
        labels=by_name(PANEL_LABELS),
        genes=by_name(GENE_LISTS),
    output:
        panel_files(*TABLES, DECISIONS_FILE),
        model=f"results/panels/{{panel}}/{MODEL_FILE}",
        study="results/panels/{panel}/study.json",
    log:
        "results/logs/panel_select/{panel}.log",
    wildcard_constraints:
        panel=one_of(PANELS),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=grows(1500, 15),
        runtime=grows(10, 0.1),
    params:
        entry=lambda wildcards: {
            key: value
            for key, value in PANELS[wildcards.panel].items()
            if key not in ("predict", "ct", "validate")
        },
        content=content_of(by_name(PANEL_TABLES), by_name(PANEL_LABELS), by_name(GENE_LISTS)),
        code=code("panel_select.py"),
    script:
        "../scripts/panel_select.py"


rule panel_report:
    input:
        model=rules.panel_select.output.model,
        study=rules.panel_select.output.study,
    output:
        panel_files(*FIGURES),
        page=f"results/panels/{{panel}}/{PAGE}",
        section="results/panels/{panel}/section.json",
    log:
        "results/logs/panel_report/{panel}.log",
    wildcard_constraints:
        panel=one_of(PANELS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 10),
        runtime=grows(5, 0),
    params:
        code=code("panel_report.py"),
    script:
        "../scripts/panel_report.py"


rule panel_predict:
    input:
        model=rules.panel_select.output.model,
        table=lambda wildcards: PANELS[wildcards.panel]["predict"],
    output:
        panel_files("predictions.tsv"),
    log:
        "results/logs/panel_predict/{panel}.log",
    wildcard_constraints:
        panel=one_of(PREDICTED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 8),
        runtime=grows(5, 0.01),
    params:
        ct=lambda wildcards: PANELS[wildcards.panel].get("ct", False),
        content=content_of(by_name(PREDICTED)),
        code=code("panel_predict.py"),
    script:
        "../scripts/panel_predict.py"


rule panel_validate:
    input:
        model=rules.panel_select.output.model,
        cohort=by_name(VALIDATION_FILES),
    output:
        panel_files("validation.tsv"),
    log:
        "results/logs/panel_validate/{panel}.log",
    wildcard_constraints:
        panel=one_of(VALIDATED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 8),
        runtime=grows(5, 0.01),
    params:
        cohort=by_name(VALIDATED),
        content=content_of(by_name(VALIDATION_FILES)),
        code=code("panel_validate.py"),
    script:
        "../scripts/panel_validate.py"


rule panel_validation_report:
    input:
        rules.panel_validate.output,
    output:
        rates=panel_files("validation.rates.tsv")[0],
        page="results/panels/{panel}/validation.html",
        section="results/panels/{panel}/validation.json",
    log:
        "results/logs/panel_validation_report/{panel}.log",
    wildcard_constraints:
        panel=one_of(VALIDATED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000, 10),
        runtime=grows(5, 0),
    params:
        code=code("panel_validation_report.py"),
    script:
        "../scripts/panel_validation_report.py"
