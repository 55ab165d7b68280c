# Settings, and helpers for the rules of every stage.

import atexit
import gc
from contextlib import contextmanager

from roughmaw.errors import InputError
from roughmaw.fingerprint import fingerprint, matching
from roughmaw.io.settings import merge_settings, read_settings
from roughmaw.io.stamp import stamp
from roughmaw.locations import PACKAGE
from roughmaw.runs.inputs import check_inputs
from roughmaw.runs.launcher import shell_safe

PROJECT = WORKFLOW.parent
ENVIRONMENT = str(PROJECT / "envs" / "roughmaw.yaml")
IS_MODULE = Path(workflow.main_snakefile).resolve().parent not in (PROJECT, WORKFLOW)
IS_DRY_RUN = workflow.output_settings.dryrun
USERS_FILES = []


@contextmanager
def refusing():
    """Stop with one line on a failure that the user can mend."""
    try:
        yield
    except (InputError, OSError) as error:
        refuse(error)
    except KeyboardInterrupt:
        refuse("interrupted before any job started")


def load_config(overrides):
    """The defaults, then the working folder's config.yaml, then the command line or module."""
    files = [PROJECT / "config.yaml"]
    if not IS_MODULE and Path("config.yaml").is_file():
        files.append(Path("config.yaml"))
    # YAML files are read again, because Snakemake's reader makes 1 of the sample 001.
    named = workflow.config_settings.configfiles
    if not IS_MODULE and all(file.is_file() and file.suffix != ".json" for file in named):
        files, overrides = [*files, *named], workflow.config_settings.config
    with refusing():
        layers = [*map(read_settings, files), overrides]
        return merge_settings(WORKFLOW / "schemas" / "config.schema.yaml", *layers)


def code(*scripts, package=()):
    """A rule's `code` parameter. It changes, and so the rule reruns, when the scripts, a library
    module that they import or data that those read is edited. `package` adds patterns of modules
    that the rule runs in another process."""
    files = [WORKFLOW / "scripts" / name for name in scripts]
    return fingerprint([*files, *matching(PACKAGE, package)])


def users_files(*paths):
    """The paths from the settings that are given, checked. Every such path passes through here."""
    files = [str(path) for path in paths if path]
    with refusing():
        check_inputs(files)
    USERS_FILES.extend(files)
    return files


def by_name(files):
    """The input function that looks up a rule's one wildcard in `files`."""
    return lambda wildcards: files[wildcards[0]]


def fixed(value):
    """A function that gives `value`, in which Snakemake then takes no braces for a wildcard."""
    return lambda wildcards: value


def content_of(*input_functions):
    """A rule's `content` parameter. It changes when one of the users' files is replaced."""

    def content(wildcards):
        paths = [path for function in input_functions for path in function(wildcards)]
        # What a host's rule makes is Snakemake's to follow, and may be temporary.
        makers = workflow.rules if IS_MODULE else []
        return stamp(path for path in paths if not any(rule.is_producer(path) for rule in makers))

    return content


def all_cores(wildcards):
    """A rule's `threads`. It is a function because `snakemake --report` has no cores to ask for."""
    return workflow.cores or 1


def grows(base, per_mb):
    """A resource that grows with the size of a job's input, and doubles on each retry."""
    return lambda wildcards, input, attempt: 2 ** (attempt - 1) * (base + per_mb * input.size_mb)


# Snakemake's imports leave many objects, and collecting them takes a sixth of an idle run.
gc.freeze()
atexit.register(gc.freeze)

config = load_config(config)
sys.executable = shell_safe(sys.executable)
