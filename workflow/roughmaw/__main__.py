"""The command line as a process of its own."""

import os

from roughmaw.cli import main
from roughmaw.compute.process import tune_process


def run() -> None:
    tune_process()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle threads must not spin on a core
    main(prog_name="roughmaw")


if __name__ == "__main__":
    run()
