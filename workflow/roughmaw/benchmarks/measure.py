"""Timing a command or a call, and the row that sets it beside a peer."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import pandas as pd

from roughmaw.errors import InputError
from roughmaw.io.files import PathLike
from roughmaw.io.tsv import write_tsv

ROUGHMAW = (sys.executable, "-m", "roughmaw")

# A child starts with its parent's peak memory, so a small launcher starts and measures it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
cpu = usage.ru_utime + usage.ru_stime
os.write(int(sys.argv[1]), f"{time.perf_counter() - start} {usage.ru_maxrss} {cpu}".encode())
sys.exit(os.waitstatus_to_exitcode(status))
"""
_RSS_PER_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)


class Cost(NamedTuple):
    seconds: float
    megabytes: float = float("nan")
    cpu_seconds: float = float("nan")


NOT_INSTALLED = Cost(float("nan"))


class Comparison(NamedTuple):
    """A row of `results/benchmarks/speed.tsv`."""

    job: str
    ours: Cost
    peer: str = ""
    theirs: Cost = NOT_INSTALLED


def time_command(
    command: Sequence[object], repeats: int = 1, folder: PathLike | None = None, **variables: str
) -> Cost:
    """The quickest of `repeats` whole runs, which leaves out compiling in the first of them."""
    words = list(map(str, command))
    costs = []
    for _ in range(repeats):
        with TemporaryFile() as figures:
            finished = subprocess.run(
                [sys.executable, "-Sc", _LAUNCHER, str(figures.fileno()), *words],
                cwd=folder,
                env=os.environ | variables,
                pass_fds=[figures.fileno()],
                capture_output=True,
                check=False,
            )
            if finished.returncode:
                said = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise InputError(f"`{shlex.join(words)}` failed: {said}")
            figures.seek(0)
            seconds, peak, cpu = map(float, figures.read().split())
        costs.append(Cost(seconds, peak / _RSS_PER_MEGABYTE, cpu))
    return min(costs)


def time_call(function: Callable[[], object], repeats: int = 3) -> Cost:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    return Cost(min(seconds))


def write_comparisons(comparisons: Sequence[Comparison], path: Path | str) -> None:
    rows = [
        {
            "job": job,
            "seconds": ours.seconds,
            "peak_mb": ours.megabytes,
            "peer": peer,
            "peer_seconds": theirs.seconds,
            "peer_peak_mb": theirs.megabytes,
            "ratio": theirs.seconds / ours.seconds,
            "cpu_seconds": ours.cpu_seconds,
            "peer_cpu_seconds": theirs.cpu_seconds,
            "cpu_ratio": theirs.cpu_seconds / ours.cpu_seconds,
        }
        for job, ours, peer, theirs in comparisons
    ]
    write_tsv(pd.DataFrame(rows), path, "%.3f")
