import errno
import gzip
import lzma
import os
import resource
import subprocess
import sys
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest

from roughmaw import InputError
from roughmaw.io.files import atomic_path, open_input
from roughmaw.io.grid import read_rows
from roughmaw.io.matrix import read_strips, stack_shards, write_strips
from roughmaw.io.tsv import read_tsv, stack_tsv, write_rows, write_tsv

ROUGHMAW = [sys.executable, "-m", "roughmaw"]


def test_a_full_disk_leaves_the_old_file(tmp_path):
    def write():
        with atomic_path(tmp_path / "table.tsv") as draft:
            draft.write_text("half")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "table.tsv").write_text("old")
    with pytest.raises(InputError, match=r"table.tsv: No space left.*run again"):
        write()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_matrix_too_large_for_the_disk_is_refused_before_it_is_computed(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(10**9))
    with pytest.raises(InputError, match=r"needs 7\.20 GB"):
        write_strips(map(pytest.fail, ["computed"]), (30_000, 30_000), tmp_path / "d.npy")


def test_shards_stack_into_the_matrix(tmp_path):
    matrix = np.random.default_rng(0).random((5, 5))
    shards = [tmp_path / f"{i}.npy" for i in range(3)]
    for path, rows in zip(shards, np.split(matrix, [2, 2]), strict=True):
        write_strips([rows], rows.shape, path)
    stack_shards(shards, tmp_path / "all.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "all.npy"), matrix)
    np.testing.assert_array_equal(np.vstack([*read_strips(tmp_path / "all.npy")]), matrix)


def test_tables_keep_text_as_text(tmp_path):
    names = ["=CMD()", "@x", "+a", "-1.5", "-", "NA", 'tab\tand "quote"']
    write_tsv(pd.DataFrame({"=name": names, "value": -1.0}), tmp_path / "a.tsv")
    stack_tsv([tmp_path / "a.tsv"] * 2, tmp_path / "b.tsv")
    table = read_tsv(tmp_path / "b.tsv")
    assert table["'=name"].tolist() == ["'=CMD()", "'@x", "'+a", *names[3:]] * 2
    assert set(table["value"]) == {-1.0}


def write_frame(rows, path):
    write_tsv(pd.DataFrame(rows[1:], columns=rows[0]), path)


@pytest.mark.parametrize("write_table", [write_rows, write_frame])
def test_a_cell_with_a_quote_is_quoted(write_table, tmp_path):
    """R takes a bare quote anywhere in a cell to open a string."""
    rows = [["id", 'size in "'], ["a", '5" pot'], ["b", '"tall"'], ["c", "it's"]]
    write_table(rows, path := tmp_path / "samples.tsv")
    assert path.read_text() == 'id\t"size in """\na\t"5"" pot"\nb\t"""tall"""\nc\tit\'s\n'
    assert read_tsv(path).to_numpy().tolist() == rows[1:]
    assert [row.cells for row in read_rows(path)] == rows


@pytest.mark.parametrize("name", ["a.gz", "a.bz2", "a.xz", "a.zst", "a.txt"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_compression_is_told_by_content_and_not_by_name(name, pack, tmp_path):
    (tmp_path / name).write_bytes(pack(b">a\nACGT\n"))
    with open_input(tmp_path / name) as stream:
        assert stream.read() == b">a\nACGT\n"


@pytest.mark.slow
def test_a_write_that_fails_half_way_gives_one_line(expected, tmp_path):
    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    command = [*ROUGHMAW, "maws", expected / "gold24.fasta", "-o", tmp_path / "words.tsv"]
    subprocess.run([*command[:-1], tmp_path / "whole.tsv"], check=True)
    failed = subprocess.run(command, preexec_fn=small_files_only, capture_output=True, text=True)
    assert failed.returncode == 1
    assert failed.stderr.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["whole.tsv"]


@pytest.mark.slow
def test_two_jobs_may_compile_the_same_kernels_at_once(expected, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}

    def start(name):
        command = [*ROUGHMAW, "maws", expected / "gold24.fasta", "-o", tmp_path / name]
        return subprocess.Popen(command, env=environment)

    assert [job.wait() for job in [start("a.tsv"), start("b.tsv")]] == [0, 0]
    assert start("from the cache.tsv").wait() == 0
    assert len({path.read_bytes() for path in tmp_path.glob("*.tsv")}) == 1

    cached = list((tmp_path / "kernels").rglob("*.nb?"))
    assert cached
    for path in cached:
        path.write_bytes(path.read_bytes()[:50])
    assert start("after damage.tsv").wait() == 0
    assert len({path.read_bytes() for path in tmp_path.glob("*.tsv")}) == 1
