# Settings, and helpers for the rules of every stage.

import atexit
import fcntl
import gc
import shutil
import time

from roughmaw.errors import InputError
from roughmaw.fingerprint import fingerprint, matching
from roughmaw.io.settings import merge_settings, read_settings
from roughmaw.locations import PACKAGE

PROJECT = WORKFLOW.parent
ENVIRONMENT = str(PROJECT / "envs" / "roughmaw.yaml")
IS_MODULE = Path(workflow.main_snakefile).resolve().parent not in (PROJECT, WORKFLOW)
STARTED = time.time()
LOGS = Path("results/logs").absolute()
CLOSING_LINES = []


def refuse(message):
    """Stop with one line. Raising here would bury it in a traceback."""
    print(f"Error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


def load_config(overrides):
    """The defaults, then the working folder's config.yaml, then the command line or module."""
    files = [PROJECT / "config.yaml"]
    if not IS_MODULE and Path("config.yaml").is_file():
        files.append(Path("config.yaml"))
    try:
        layers = [*map(read_settings, files), overrides]
        return merge_settings(WORKFLOW / "schemas" / "config.schema.yaml", *layers)
    except InputError as error:
        refuse(error)


def code(*scripts, also=(), package=()):
    """A rule's `code` parameter. It changes, and so the rule reruns, when the scripts or a library
    module that they import is edited. `also` and `package` add patterns of other files that the
    rule depends on, under the project and under the library."""
    files = [WORKFLOW / "scripts" / name for name in scripts]
    return fingerprint([*files, *matching(PROJECT, also), *matching(PACKAGE, package)])


def grows(base, per_mb):
    """A resource that grows with the size of a job's input, and doubles on each retry."""
    return lambda wildcards, input, attempt: 2 ** (attempt - 1) * (base + per_mb * input.size_mb)


def recover_from_a_killed_run():
    """Snakemake's lock outlives a killed run. One that the system holds tells whether it has."""
    Path(".snakemake").mkdir(exist_ok=True)
    alive = os.open(".snakemake/roughmaw.lock", os.O_CREAT | os.O_WRONLY)
    try:
        fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return
    if stale := list(Path(".snakemake/locks").glob("*.lock")):
        for draft in list(Path("results").rglob(".partial-*")):
            shutil.rmtree(draft, ignore_errors=True)
        for lock in stale:
            lock.unlink()


def print_closing_lines():
    """End with what was left out and why jobs failed. `onsuccess` would miss an idle run."""
    logs = [log for log in LOGS.rglob("*.log") if log.stat().st_mtime > STARTED]
    lines = [line for log in sorted(logs) for line in log.read_text(errors="replace").splitlines()]
    errors = dict.fromkeys(line for line in lines if line.startswith("Error: "))
    for line in [*CLOSING_LINES, *errors]:
        print(line, file=sys.stderr)


# Snakemake's imports leave many objects, and collecting them takes a sixth of an idle run.
gc.freeze()
atexit.register(gc.freeze)

config = load_config(config)
if workflow.is_main_process:
    atexit.register(print_closing_lines)
    if not IS_MODULE:
        recover_from_a_killed_run()
