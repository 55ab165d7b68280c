import gzip
import os
import random
import subprocess

import pytest

from roughmaw.io.stamp import stamp
from roughmaw.locations import ensure_cache_home
from roughmaw.runs.launcher import shell_safe
from roughmaw.runs.samples import batches, feature_files, read_files


def stamp_of(path, content, date):
    path.write_bytes(content)
    os.utime(path, (date, date))
    return stamp([str(path)])


def test_a_small_file_is_stamped_by_its_content_alone(tmp_path):
    first = stamp_of(tmp_path / "a", b"ACGT", 2e9)
    assert stamp_of(tmp_path / "b", b"ACGT", 1e9) == first
    assert stamp_of(tmp_path / "a", b"ACGA", 2e9) != first


def test_a_large_file_of_the_same_size_is_told_by_its_date_or_its_checksum(tmp_path):
    one = random.Random(0).randbytes(2_000_000)
    other = one[:1_000_000] + b"edit" + one[1_000_004:]
    path = tmp_path / "reads"
    assert stamp_of(path, one, 2e9) == stamp_of(path, one, 2e9) != stamp_of(path, other, 1e9)
    one, other = (gzip.compress(content, 0, mtime=0) for content in (one, other))
    assert stamp_of(path, one, 2e9) != stamp_of(path, other, 2e9)


def test_each_form_of_a_sample_gives_its_files(tmp_path):
    lanes = [tmp_path / f"gut_L00{lane}.fastq" for lane in (1, 2)]
    for path in [*lanes, tmp_path / "notes.txt"]:
        path.touch()
    assert read_files("a.fq") == ["a.fq"]
    assert read_files(["a.fq", str(tmp_path)]) == ["a.fq", *map(str, lanes)]
    assert feature_files("a.fq") == []
    assert feature_files({"asvs": "a.fa", "counts": "t"}) == ["t", "a.fa"]
    assert feature_files({"counts": "t"}) == ["t"]


def test_small_samples_share_a_job_and_a_large_one_has_its_own(tmp_path):
    megabytes = {"a": 40, "b": 40, "c": 40, "d": 300, "e": 1}
    for name, size in megabytes.items():
        with (tmp_path / name).open("wb") as file:
            file.truncate(size * 10**6)
    files = {name: [str(tmp_path / name)] for name in [*megabytes, "not yet made"]}
    assert batches(files) == [["a", "b"], ["c"], ["d"], ["e", "not yet made"]]


def test_a_shell_starts_a_program_whatever_its_path_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = tmp_path / "it's my (python)"
    program.write_text('#!/bin/sh\necho "$1"\n')
    program.chmod(0o755)
    line = f"{shell_safe(str(program))} 'a b'"
    assert subprocess.check_output(line, shell=True, text=True) == "a b\n"


@pytest.mark.parametrize("mode", [0o700, 0o777])
def test_with_no_writable_home_caches_go_to_a_private_folder(tmp_path, monkeypatch, mode):
    (tmp_path / "home").touch()
    (usual := tmp_path / f"roughmaw-{os.getuid()}").mkdir()
    usual.chmod(mode)
    monkeypatch.setattr("os.environ", {"HOME": str(tmp_path / "home")})
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    ensure_cache_home.__wrapped__()
    chosen = tmp_path / os.environ["XDG_CACHE_HOME"]
    assert chosen.stat().st_mode & 0o777 == 0o700
    assert (chosen == usual) == (mode == 0o700)
