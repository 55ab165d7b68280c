"""Settings of the interpreter, for a process that does nothing but one job of ours."""

import atexit
import gc
import sys


def tune_process() -> None:
    # Importing numba and reading make so many objects that collecting them would take a fifth of
    # a short job's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # nor need the last collection go through them
    sys.setswitchinterval(0.0001)  # a thread that leaves a kernel must not wait long for the GIL
