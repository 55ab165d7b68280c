# Each study's files and settings, as its rules ask for them.

from roughmaw.studies import files as study_files

STUDY_DEFAULTS = {"reference": "rdp19"}
STUDIES = {name: STUDY_DEFAULTS | entry for name, entry in config["studies"].items()}
STUDY = "results/studies/{study}"
STUDY_WORK = f"{STUDY}/{study_files.INTERMEDIATE}"
STUDY_OUTPUTS = expand(f"{STUDY}/{{file}}", study=STUDIES, file=study_files.RESULTS)
STUDY_SECTIONS = expand(f"{STUDY_WORK}/section.json", study=STUDIES)
STUDY_SOURCES, STUDY_METADATA, STUDY_REFERENCES, READING_JOBS = {}, {}, {}, {}

for name, entry in STUDIES.items():
    from roughmaw.runs.studies import reading_jobs, source_files
    from roughmaw.studies.settings import StudySettings

    with refusing():
        settings = StudySettings.of(**entry)
        STUDY_SOURCES[name] = users_files(*source_files(settings))
        STUDY_METADATA[name] = users_files(settings.sheet())
        READING_JOBS[name] = reading_jobs(settings, STUDY_SOURCES[name])
    entry["metadata"] = next(iter(STUDY_METADATA[name]), None)
    references = map(entry.get, ("reference", "taxonomy", "species"))
    STUDY_REFERENCES[name] = users_files(
        *(source for source in references if source not in ("rdp19", "gold", "refseq", "none"))
    )


def study_settings(*keys):
    """A parameter with these keys of the study's entry, so that the others rerun nothing."""

    def settings(wildcards):
        entry = STUDIES[wildcards.study]
        return {"folder": STUDY.format(**wildcards)} | {key: entry.get(key) for key in keys}

    return settings


def handed_on(kind):
    return f"{STUDY}/{study_files.handed_on(kind)}"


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
