# Finding the library, before any other file imports it.

import os
import sys


def refuse(message):
    """Stop with one line. Raising here would bury it in a traceback."""
    print(f"Error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


if not WORKFLOW.is_dir():
    refuse(
        "roughmaw cannot be a remote module, because its rules need the library and data beside "
        "them; clone it, and give `snakefile:` the path of its workflow/Snakefile"
    )
# In a checkout, the library beside this file is the one that runs, whatever else is installed.
if (WORKFLOW / "roughmaw").is_dir():
    sys.path.insert(0, str(WORKFLOW))
    search_path = filter(None, [str(WORKFLOW), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(search_path))
