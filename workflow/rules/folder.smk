# The working folder: what a killed run or earlier settings left in it, and the run's last lines.

import atexit
import signal
import time
from contextlib import suppress

from snakemake.io import IOFile

from roughmaw.runs.leftovers import former_names, remove_intermediates, remove_logs, remove_results
from roughmaw.runs.lock import FolderLock, clear_killed_runs
from roughmaw.wording import joined

FOLDER = Path.cwd()  # Snakemake has left it by the time that the run ends
STARTED = time.time()
CLOSING_LINES = [f"Left out {name}: {reason}" for name, reason in MISSING.items()]
# The names that the settings give to each wildcard. Results under any other name are removed.
NAMES = {
    "panel": PANELS,
    "study": STUDIES,
    "dataset": [*registry(), *config["bacteria"]["own"], *config["cancer"]["own"]],
}


def names_for(rule):
    if rule.name == "panel_predict":
        return PREDICTED
    if rule.name.startswith("panel_validat"):
        return VALIDATED
    return next((NAMES[name] for name in rule.wildcard_names if name in NAMES), None)


def has_run():
    """Only a run that came to schedule its jobs has a scheduler: not --dag, or a refused one."""
    return bool(getattr(workflow, "scheduler", None)) and not workflow.dryrun


def record_of(path):
    return workflow.persistence.metadata(IOFile(path)) or {}


def of_studies(patterns):
    return {pattern: names for pattern, names in patterns.items() if names is STUDIES}


def remove_leftovers(lock):
    if not has_run() or not lock.take_alone():
        return
    outputs = {str(path): names_for(rule) for rule in workflow.rules for path in rule.output}
    outputs |= dict.fromkeys([SAMPLE_TAXONOMY, SAMPLE_TALLY], READ_SAMPLES)
    logs = {str(path): names_for(rule) for rule in workflow.rules for path in rule.log}
    in_use = {str(path) for job in workflow.dag.jobs for path in [*job.input, *job.output]}
    inputs = {os.path.relpath(FOLDER / path, FOLDER) for path in USERS_FILES}
    for study in former_names(FOLDER, of_studies(outputs), of_studies(logs), record_of):
        remove_intermediates(FOLDER, STUDY_WORK.format(study=study))
    keep = {*in_use, *inputs, *rules.report.output}
    removed = remove_results(FOLDER, outputs, record_of, keep)
    remove_logs(FOLDER, logs)
    if removed:
        print(f"Removed what the config no longer asks for: {joined(removed, 1)}", file=sys.stderr)


def where_results_are():
    if IS_MODULE or not has_run() or any(workflow.dag.needrun_jobs()):
        return []
    if any(job.rule.name == "report" for job in workflow.dag.jobs):
        return [f"The report is {FOLDER/ rules.report.output[0]}"]
    return [f"The results are in {FOLDER/ 'results'}"]


def print_closing_lines():
    """End with what was left out, and then why jobs failed or where the report is."""
    logs = [log for log in FOLDER.glob("results/logs/**/*.log") if log.stat().st_mtime > STARTED]
    lines = [line for log in sorted(logs) for line in log.read_text(errors="replace").splitlines()]
    errors = [line for line in lines if line.startswith("Error: ")]
    for line in dict.fromkeys([*CLOSING_LINES, *errors, *where_results_are()]):
        print(line, file=sys.stderr)


def note_interruption(number, frame):
    CLOSING_LINES.append("Interrupted. Finished jobs are kept, so run again to go on")
    signal.default_int_handler(number, frame)


# These run at exit, the last one first, because `onsuccess` would miss an idle run.
if workflow.is_main_process:
    atexit.register(print_closing_lines)
    if not IS_MODULE and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with suppress(ValueError):  # Snakemake's API may run on any thread
            signal.signal(signal.SIGINT, note_interruption)
if workflow.is_main_process and not IS_DRY_RUN:
    LOCK = FolderLock(FOLDER)
    if not IS_MODULE:  # a module's folder is its host's to tidy
        atexit.register(remove_leftovers, LOCK)
        if LOCK.take_alone():
            clear_killed_runs(FOLDER)
    LOCK.share()
