"""roughmaw replaces only what it wrote, and a command's outputs appear together or not at all."""

import errno
import gzip
import os
import signal
from pathlib import Path

import pandas as pd
import pytest

from roughmaw import InputError
from roughmaw.errors import reporting_to
from roughmaw.io.files import Drafts, write_text

COMMANDS = {
    "classify reads.fa --reference reference.fa -o t.tsv": ["t.tsv", "t_counts/genus.tsv"],
    "index reference.fa -o r.index": ["r.index"],
    "reduce reference.fa --tolerance 1 -o small.fa": ["small.fa"],
    "maws reads.fa -o words.tsv": ["words.tsv"],
    "distance reads.fa -o d.tsv": ["d.tsv"],
    "distance reads.fa -o d.phy": ["d.phy"],
    "distance reads.fa -o d.npy": ["d.npy"],
    "select table.csv --labels class -o f": ["f/model.zip", "f/report.html", "f/heat_map.svg"],
}


@pytest.fixture
def folder(tmp_path, monkeypatch, gold, khan):
    monkeypatch.chdir(tmp_path)
    genes = [(i, s[400:600].decode(), ";".join(t)) for i, s, t in zip(*gold[:3], strict=True)][
        2000:2004
    ]
    write_text("".join(f">{i} {lineage}\n{s}\n" for i, s, lineage in genes), "reference.fa")
    write_text("".join(f">{i}\n{s}\n" for i, s, _ in genes), "reads.fa")
    table = pd.DataFrame(khan.values[::5, :3]).add_prefix("gene")
    table.assign(**{"class": list("ab" * 7)[:13]}).to_csv("table.csv", index=False)
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("command", COMMANDS)
def test_only_a_commands_own_results_are_replaced(command, roughmaw, folder):
    assert [roughmaw(*command.split()).exit_code for _ in range(2)] == [0, 0]
    for path in map(Path, COMMANDS[command]):
        ours = path.read_bytes()
        path.write_text("Feature ID\tmine\nE. coli\t5\n")
        before = contents(folder)
        assert f"{path} exists and is not an earlier result" in roughmaw(*command.split()).stderr
        assert contents(folder) == before
        path.write_bytes(ours)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unwritable_place_is_found_before_the_input_is_read(command, roughmaw, folder):
    for name in ("reads.fa", "reference.fa", "table.csv"):
        write_text("<html>", name)
    result = roughmaw(*command.replace("-o ", "-o reads.fa/").split())
    assert "cannot be written" in result.stderr


def test_tables_of_lost_ranks_go_unless_they_are_the_users(roughmaw, folder):
    write_text("Feature ID\ts\nd__A;p__B;c__;o__;f__;g__C;s__\t1\n", "t_counts/species.tsv")
    mine = {"strain.tsv": "Feature ID\ts\nK-12\t1\n", "notes.tsv": "Feature ID\ts\n"}
    for name, text in mine.items():
        write_text(text, f"t_counts/{name}")
    roughmaw(*next(iter(COMMANDS)).split())
    assert not Path("t_counts/species.tsv").exists()
    assert {name: Path("t_counts", name).read_text() for name in mine} == mine


def fill_the_disk(drafts):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(drafts.of("new/b")))


def lose_a_race(drafts):
    drafts.of("a folder").mkdir()


@pytest.mark.parametrize(
    "mishap",
    [
        fill_the_disk,
        lose_a_race,
        lambda _: signal.raise_signal(signal.SIGTERM),
        lambda _: signal.default_int_handler(signal.SIGINT, None),
    ],
)
def test_after_a_mishap_every_place_is_as_it_was(mishap, tmp_path, monkeypatch, caplog):
    def run():
        with reporting_to(), Drafts() as drafts:
            for name in ("a", "new/b"):
                write_text("new", drafts.of(name))
            drafts.of("stale")
            mishap(drafts)

    def replace(path, target):
        if path.name == "a folder":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real_replace(path, target)

    real_replace = Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.chdir(tmp_path)
    for name in ("a", "stale"):
        write_text("old", name)
    before = contents(tmp_path)
    with pytest.raises(SystemExit):
        run()
    assert contents(tmp_path) == before
    assert ".partial" not in caplog.text


def test_an_error_names_the_output_and_not_its_draft(tmp_path):
    with pytest.raises(InputError, match=f"^{tmp_path}/new/b: No space"), Drafts() as drafts:
        raise OSError(errno.ENOSPC, "No space", str(drafts.of(tmp_path / "new/b")))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pipe_is_refused_at_once(command, roughmaw, folder):
    source = Path(command.split()[1])
    source.unlink()
    os.mkfifo(source)
    assert "pipe" in roughmaw(*command.split()).stderr


@pytest.mark.parametrize(
    "start", [b"\x28\xb5\x2f\xfd", b"\xfd7zXZ\x00", b"BZh9", gzip.compress(b"", mtime=0)[:10]]
)
def test_a_corrupt_archive_gives_one_line(start, roughmaw, folder):
    Path("bad").write_bytes(start + b"\xff" * 99)
    assert "bad: the file is cut short or damaged" in roughmaw("maws", "bad", "-o", "w.tsv").stderr
