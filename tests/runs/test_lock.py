import select
import subprocess
import sys

from roughmaw.runs.lock import FolderLock

SHARING = """
import pathlib, sys
from roughmaw.runs.lock import FolderLock
lock = FolderLock(pathlib.Path(sys.argv[1]))
lock.share()
print(flush=True)
sys.stdin.read()
"""


def sharing(folder):
    command = [sys.executable, "-c", SHARING, folder]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_a_run_is_alone_as_soon_as_the_other_is_killed(tmp_path):
    lock = FolderLock(tmp_path)
    lock.share()
    with sharing(tmp_path) as other:
        assert other.stdout.readline()
        assert not lock.take_alone()
        other.kill()
    assert lock.take_alone()


def test_a_run_that_starts_while_another_tidies_is_counted(tmp_path):
    lock = FolderLock(tmp_path)
    assert lock.take_alone()
    with sharing(tmp_path) as other:
        assert not select.select([other.stdout], [], [], 1)[0]
        lock.share()
        assert other.stdout.readline()
        assert not lock.take_alone()
