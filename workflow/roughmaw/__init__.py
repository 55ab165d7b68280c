"""16S classification by minimal absent words, and gene panels by fuzzy-rough selection."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command line starts without scikit-learn or numba.
_MODULE_OF = {
    "FRNNClassifier": "roughmaw.classifiers.fuzzy_rough",
    "GSFRSelector": "roughmaw.selection.gsfr",
    "InputError": "roughmaw.errors",
    "PNNClassifier": "roughmaw.classifiers.pnn",
    "PanelClassifier": "roughmaw.panels.estimator",
    "classify_files": "roughmaw.reads.job",
    "classify_sequences": "roughmaw.reads.classify",
    "minimal_absent_words": "roughmaw.words.spelling",
    "open_index": "roughmaw.reads.index",
    "predict_samples": "roughmaw.panels.predict",
    "read_reference": "roughmaw.io.references.reader",
    "select_panel": "roughmaw.panels.select",
    "smaw_distances": "roughmaw.words.smaw",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'roughmaw' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
