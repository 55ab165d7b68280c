"""The command line as a process of its own."""

import atexit
import os
import sys

from roughmaw.cli import main
from roughmaw.compute.process import tune_process


def run() -> None:
    tune_process()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle threads must not spin on a core
    sys.modules.setdefault("coverage", None)  # type: ignore[arg-type]  # or numba imports it
    atexit.register(_leave_at_once)  # it runs after those that the command registers
    try:
        main(prog_name="roughmaw")
    except BaseException as ending:
        if not isinstance(ending, SystemExit) or ending.code:
            atexit.unregister(_leave_at_once)
        raise


def _leave_at_once() -> None:
    """Outputs are closed by now, and freeing numba's objects would add a tenth to a short run."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(0)


if __name__ == "__main__":
    run()
