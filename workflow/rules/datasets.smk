# Which data sets this run has: the built-in ones within reach, and users' own.

from roughmaw.io.download import unreachable
from roughmaw.io.label_argument import split_labels
from roughmaw.io.registry import registry
from roughmaw.runs.inputs import check_labels

PREPARED = {"bacteria": "results/data/{}.fasta", "cancer": "results/data/{}.npz"}


def find_missing():
    """Built-in data sets that are neither fetched nor within reach, each with advice.

    This is settled before any job starts, so a failed retry changes nothing and reruns nothing.
    """
    wanted = [
        name
        for paper in config["papers"]
        for name in config[paper]["datasets"]
        if not Path(PREPARED[paper].format(name)).exists()
    ]
    if not workflow.is_main_process:  # a cluster job that needs all data sets starts after them
        return dict.fromkeys(wanted, "")
    with refusing():
        return unreachable(wanted, config["mirror"], keep=not IS_DRY_RUN)


def datasets(paper):
    built_in = config[paper]["datasets"] if paper in config["papers"] else []
    return [name for name in built_in if name not in MISSING] + list(config[paper]["own"])


def first_available(paper, *names):
    return next((name for name in names if name in datasets(paper)), names[-1])


def is_large(table):
    """Whether a fold of it is work enough for a job of its own."""
    path = Path(config["cancer"]["own"].get(table, {}).get("table", ""))
    return table == "gisette" or (path.is_file() and path.stat().st_size > 20_000_000)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def label_files(labels):
    """Labels may be a column, and are then no file."""
    with refusing():
        check_labels(labels)
    return users_files(split_labels(labels)[0])


def own_files(paper):
    """The input function for a user's set."""
    files = {
        name: users_files(*map(entry.get, ("sequences", "taxonomy", "table")))
        + (label_files(entry["labels"]) if "labels" in entry else [])
        for name, entry in config[paper]["own"].items()
    }
    return by_name(files)


def checksums(wildcards):
    return [file.sha256 for file in registry()[wildcards.dataset].files]


for name in [*config["bacteria"]["own"], *config["cancer"]["own"]]:
    if name in registry():
        refuse(f"config: {name} is a built-in data set; give yours another name")

MISSING = find_missing()
if workflow.is_main_process and MISSING and config["require_all_data"]:
    refuse(". ".join(f"{name} is required, but {reason}" for name, reason in MISSING.items()))
# Not a parameter: where the files come from cannot change a result.
if config["mirror"]:
    os.environ.update(ROUGHMAW_MIRROR=config["mirror"])
