import io
from zipfile import ZipFile

import numpy as np
import pytest

from roughmaw.io import builtin_tables
from roughmaw.io.table import Table


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Load a built-in table from small files of its format."""

    def load(name, files):
        for file, content in files.items():
            (tmp_path / file).write_bytes(content)
        monkeypatch.setattr(builtin_tables, "obtain", lambda *_: {f: tmp_path / f for f in files})
        builtin_tables.load_table(name).save(tmp_path / "table.npz")
        return Table.load(tmp_path / "table.npz")

    return load


def test_gisettes_format(load):
    files = {
        "gisette_train.data": b"550 0 999 \n0 12 0 \n",
        "gisette_train.labels": b"1\n-1\n",
        "gisette_valid.data": b"7 8 9 \n",
        "gisette_valid.labels": b"-1\n",
    }
    table = load("gisette", files)
    assert table.values.tolist() == [[550, 0, 999], [0, 12, 0], [7, 8, 9]]
    assert table.labels.tolist() == ["1", "-1", "-1"]


def test_the_microarrays_format(load):
    table = load("srbct", {"train.csv": b"A,B\r\n1,2\r\n3,4\r\n", "test.csv": b"B,B\n5,6\n7,8\n"})
    assert (table.values.tolist(), table.labels.tolist()) == ([[1, 3], [2, 4]], ["A", "B"])
    assert (table.test_values.tolist(), table.test_labels.tolist()) == (
        [[5, 7], [6, 8]],
        ["B", "B"],
    )


def test_the_eeg_spectrum_peaks_at_the_signals_frequency(load):
    archive = io.BytesIO()
    with ZipFile(archive, "w") as segments:
        for name, band in [("B_O/O001.TXT", 40), ("A_Z/Z001.txt", 10)]:
            wave = 100 * np.sin(2 * np.pi * band * np.arange(1024) / 256)
            segments.writestr(name, "\r\n".join(map(str, wave)))
    table = load("eeg_spectrum", {"eeg.zip": archive.getvalue()})
    assert table.values.shape == (2, 129)
    assert (table.values.argmax(axis=1).tolist(), table.labels.tolist()) == ([10, 40], ["Z", "O"])
