# The papers' claims, and the page that holds every stage's section.

PAPER_TABLES = [*BACTERIA_TABLES.values(), *CANCER_TABLES.values()]
CLAIM_SECTIONS = ["results/claims/section.json"] if config["papers"] else []
# The papers that have their own data in this run. Each has a figure, and all have one together.
TESTED = {"bacteria": "rdp3000" in BACTERIA_SETS, "cancer": PAPER_CANCER_SETS}
FINDING_FIGURES = {name: f"finding_{name}" for name in config["papers"] if TESTED[name]}
if FINDING_FIGURES:
    FINDING_FIGURES["papers"] = "papers"

if not IS_MODULE:

    report: "../../resources/snakemake_report.rst"


rule claims:
    input:
        **{f"bacteria_{table}": path for table, path in BACTERIA_TABLES.items()},
        **{f"cancer_{table}": path for table, path in CANCER_TABLES.items()},
    output:
        **{
            name: report(f"results/figures/{file}.svg", category="Claims")
            for name, file in FINDING_FIGURES.items()
        },
        claims=report("results/tables/claims.tsv", category="Claims"),
        time_claims=report("results/tables/time_claims.tsv", category="Claims"),
        own_checks=report("results/tables/own_checks.tsv", category="Claims"),
        section="results/claims/section.json",
    log:
        "results/logs/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        papers=config["papers"],
        sigma=BACTERIA["sigma"],
        code=code("claims.py"),
    script:
        "../scripts/claims.py"


rule report:
    input:
        CLAIM_SECTIONS,
        STUDY_SECTIONS,
        READS_SECTIONS,
        PANEL_SECTIONS,
        BACTERIA_SECTIONS,
        CANCER_SECTIONS,
    output:
        report("results/report.html", category="Report"),
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        missing=MISSING,
        code=code("report.py"),
    script:
        "../scripts/report.py"
