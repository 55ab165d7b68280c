"""Each run is a process of its own, on a copy of the package with two more files of kernels."""

import os
import shutil
import subprocess
import sys

import pytest

from roughmaw.locations import PACKAGE

pytestmark = pytest.mark.slow

INNER = """
from roughmaw.compute.kernels import kernel

STEP = 1

@kernel
def scaled(value):
    return 10 * value
"""
OUTER = """
from roughmaw.compute.kernels import kernel
from roughmaw.words.inner import STEP, scaled

@kernel
def outer(value):
    return scaled(value) + STEP
"""
CALL = "from roughmaw.words.outer import outer; print(outer({}), len(outer.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "*.bin")
    copy = shutil.copytree(PACKAGE, tmp_path / "site/roughmaw", ignore=ignored)
    (copy / "words/inner.py").write_text(INNER)
    (copy / "words/outer.py").write_text(OUTER)
    return copy


@pytest.fixture
def run(package, tmp_path):
    """The kernel's result for each value, all at once, and whether its code came from the cache."""
    usual = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    usual |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(*values, **settings):
        options = {"cwd": package.parent, "env": usual | settings, "stdout": subprocess.PIPE}
        commands = ([sys.executable, "-c", CALL.format(value)] for value in values)
        jobs = [subprocess.Popen(command, **options) for command in commands]
        outputs = [job.communicate()[0].split() for job in jobs]
        return [(float(result), hits == b"1") for result, hits in outputs]

    return run


def test_code_is_renewed_when_a_constant_or_a_kernel_of_another_file_changes(package, run):
    inner = package / "words/inner.py"
    assert run(2) + run(2) == [(21, False), (21, True)]
    inner.write_text(INNER.replace("STEP = 1", "STEP = 5"))
    assert run(2) == [(25, False)]
    inner.write_text(INNER.replace("10 *", "20 *"))
    assert run(2) == [(41, False)]


def test_signatures_that_are_compiled_at_once_share_no_file(package, run):
    assert run(2, 0.25) + run(2, 0.25) == [(21, False), (3.5, False), (21, True), (3.5, True)]
    assert len(list(package.rglob("outer.outer-*.nbi"))) == 2


def test_code_with_and_without_bounds_checks_is_kept_apart(run):
    assert run(2) + run(2, NUMBA_BOUNDSCHECK="1") + run(2) == [(21, False), (21, False), (21, True)]


def test_a_package_that_cannot_be_written_to_uses_the_users_cache_or_none(package, run, tmp_path):
    (package / "words/__pycache__").touch()  # a file in a folder's place stops root, too
    assert run(2) + run(2) == [(21, False), (21, True)]
    shutil.rmtree(tmp_path / "cache/numba")
    (tmp_path / "cache/numba").touch()
    assert run(2) == [(21, False)]


def test_damaged_code_is_compiled_and_kept_again(package, run):
    run(2)
    for pattern in ("*.nbc", "*.nbi"):
        for path in package.rglob(pattern):
            path.write_bytes(path.read_bytes()[:50])
        assert run(2) + run(2) == [(21, False), (21, True)]
