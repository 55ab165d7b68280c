"""16S classification by minimal absent words, and gene panels by fuzzy-rough selection."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that commands start without numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
