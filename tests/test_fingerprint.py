from pathlib import Path

import pytest

from roughmaw.fingerprint import fingerprint, matching
from roughmaw.reads.confidence.calibration import GOLD_CALIBRATION
from roughmaw.studies import amplicons


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file of a made-up package that takes roughmaw's place."""
    monkeypatch.setattr("roughmaw.fingerprint.PACKAGE", tmp_path)

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_a_fingerprint_follows_imports_and_nothing_else(write):
    script = write("script.py", "def f():\n    from roughmaw.a import (\n        b,\n    )\n")
    write("a/b.py", "from roughmaw.c import d\n")
    imported, other = write("c.py", "d = 1\n"), write("a/e.py", "e = 1\n")
    assert fingerprint([script]) == fingerprint([script, imported])
    assert fingerprint([script]) != fingerprint([script, other])


def test_a_fingerprint_follows_a_name_that_a_package_passes_on(write):
    script = write("script.py", "from roughmaw.tables import read\n")
    package = write("tables/__init__.py", "from roughmaw.tables.reader import read\n")
    reader = write("tables/reader.py", "read = print\n")
    assert fingerprint([script]) == fingerprint([script, package, reader])


def test_a_fingerprint_follows_the_data_that_a_module_names(write):
    script = write("script.py", "from roughmaw.words import TABLE\n")
    write("words.py", 'TABLE = PACKAGE / "data" / "words.bin"\nPAGES = PACKAGE / "pages"\n')
    read = [write("data/words.bin", "1"), write("pages/page.html", "2")]
    assert fingerprint([script]) == fingerprint([script, *read])
    assert fingerprint([script]) != fingerprint([script, write("data/other.bin", "3")])


def test_prepared_reads_depend_on_the_words_of_the_gene():
    assert fingerprint([Path(amplicons.__file__)]) == fingerprint(
        [Path(amplicons.__file__), GOLD_CALIBRATION]
    )


def test_a_pattern_that_matches_no_file_is_an_error(write, tmp_path):
    page = write("templates/page.html", "")
    assert matching(tmp_path, ["templates/*"]) == [page]
    for moved in ("report/templates/*", "templates"):
        with pytest.raises(FileNotFoundError, match="no file under"):
            matching(tmp_path, ["templates/*", moved])
