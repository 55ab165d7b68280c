"""The command line as a process of its own."""

import gc
import os
import sys

from roughmaw.cli import main


def run() -> None:
    # Importing numba makes so many objects that collecting them, while it is imported and again
    # at exit, would take a fifth of a short command's time.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle threads must not spin on a core
    sys.modules.setdefault("coverage", None)  # type: ignore[arg-type]  # or numba imports it
    sys.setswitchinterval(0.0005)  # a thread that leaves a kernel must not wait long for the GIL
    try:
        main(prog_name="roughmaw")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
