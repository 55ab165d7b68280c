"""What is kept in the cache, and when it is built again."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from roughmaw.errors import logger
from roughmaw.reads import reference_cache as cache
from roughmaw.reads.classify import classify_sequences
from roughmaw.reads.index import Index, open_index


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ROUGHMAW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_COARSEST_CLOCK", -1)
    return tmp_path / "cache" / "built"


def fetch(source, kind="bytes-1", code=__file__):
    """The source's bytes by way of the cache, and whether they had to be built."""
    builds = []

    def build():
        builds.append(source)
        logger.warning("%s is odd", source)
        return {}, {"bytes": np.fromfile(source, np.uint8)}

    header, arrays = cache.cached_arrays(kind, [source], code, build)
    assert header == {}
    return arrays["bytes"].tobytes(), bool(builds)


def test_content_format_and_code_are_the_key(write):
    source = write("a", "one")
    assert [fetch(source), fetch(source)] == [(b"one", True), (b"one", False)]
    assert fetch(write("copy", "one")) == (b"one", False)
    assert fetch(source, kind="bytes-2") == (b"one", True)
    assert fetch(source, code=write("code.py", "x = 1")) == (b"one", True)


def test_an_unchanged_source_is_not_read_again(write, monkeypatch):
    fetch(source := write("a", "one"))
    monkeypatch.delattr(cache, "_hash")
    assert fetch(source) == (b"one", False)


def test_a_change_that_keeps_size_and_date_is_seen_and_leaves_no_stale_entry(write, folder):
    fetch(gone := write("gone", "zero"))
    fetch(source := write("a", "one"))
    gone.unlink()
    before = source.stat()
    while source.stat().st_ctime_ns == before.st_ctime_ns:
        os.utime(write("a", "two"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fetch(source) == (b"two", True)
    assert sorted(path.suffix for path in folder.iterdir()) == [".bin", ".json"]


@pytest.mark.parametrize("damaged", ["*.bin", "*"])
def test_damage_is_mended(write, folder, damaged):
    fetch(source := write("a", "one"))
    for path in folder.glob(damaged):
        path.write_bytes(path.read_bytes()[:-9])
    assert [fetch(source), fetch(source)] == [(b"one", True), (b"one", False)]


def test_an_unwritable_cache_keeps_nothing(write):
    write("cache", "a file in the folder's place")
    assert [fetch(write("a", "one")) for _ in range(2)] == [(b"one", True)] * 2


def test_callers_at_once_each_get_their_own(write):
    sources = [write(str(number), str(number)) for number in range(4)] * 6
    with ThreadPoolExecutor(8) as pool:
        assert [got for got, _ in pool.map(fetch, sources)] == [s.read_bytes() for s in sources]
    assert not any(fetch(source)[1] for source in sources)


def test_warnings_are_given_again_for_the_file_at_hand(write, caplog):
    fetch(write("a", "one"))
    assert fetch(copy := write("copy", "one")) == (b"one", False)
    assert caplog.messages[-1] == f"{copy} is odd"


def test_a_reference_is_indexed_once_for_each_table(write, amplicons, monkeypatch):
    reads = list(amplicons.values())
    genes = write("genes.fa", "".join(f">{name}\n{read}\n" for name, read in amplicons.items()))
    for family in "FE":
        table = write("t.tsv", "".join(f"{name}\tB;P;C;O;{family};{name}\n" for name in amplicons))
        calls = list(classify_sequences(open_index(genes, table), reads))
        assert calls[0].lineage[4] == family
    monkeypatch.delattr(Index, "build")
    assert list(classify_sequences(open_index(genes, table), reads)) == calls
