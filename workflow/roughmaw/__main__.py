"""The command line as a process of its own."""

import gc
import os
import sys

from roughmaw.cli import main
from roughmaw.compute.process import tune_process


def run() -> None:
    tune_process()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle threads must not spin on a core
    sys.modules.setdefault("coverage", None)  # type: ignore[arg-type]  # or numba imports it
    try:
        main(prog_name="roughmaw")
    finally:
        gc.freeze()  # or all is collected at exit


if __name__ == "__main__":
    run()
