import logging

import numpy as np
import pandas as pd
import pytest

from roughmaw.io.expression import LabelledTable
from roughmaw.panels.evaluation import nested as panel_nested


@pytest.fixture
def frame():
    """12 samples × 4 genes. UP is high in tumours and DOWN is low; the others are noise."""
    values = np.random.default_rng(0).normal(8, 1, (12, 4)).round(2)
    values[::2, :2] += [6, -6]
    samples = pd.Index([f"s{number}" for number in range(12)], name="sample")
    table = pd.DataFrame(values.round(2), samples, ["UP", "DOWN", "N1", "N2"])
    table.insert(0, "tissue", ["tumour", "normal"] * 6)
    return table


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a frame to a file, and return its path."""

    def save(content, name="table.csv"):
        text = content.to_csv() if isinstance(content, pd.DataFrame) else content
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


@pytest.fixture
def three_folds(monkeypatch):
    monkeypatch.setattr(panel_nested, "FOLDS", 3)


@pytest.fixture
def labelled():
    """A table of samples s0, s1 … and genes g0, g1 …"""

    def labelled(values, labels, groups=None, **about):
        samples = [f"s{number}" for number in range(len(values))]
        genes = [f"g{number}" for number in range(values.shape[1])]
        return LabelledTable(
            values, np.asarray(labels).astype(str), genes, samples, groups, **about
        )

    return labelled


@pytest.fixture
def notes(caplog):
    caplog.set_level(logging.INFO, "roughmaw")
    return caplog
