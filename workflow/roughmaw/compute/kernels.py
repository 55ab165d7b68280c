"""Functions compiled to machine code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit

from roughmaw.compute.kernel_cache import KernelCache
from roughmaw.locations import ensure_cache_home


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first use, keep the machine code, and release the GIL."""
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    ensure_cache_home()
    with suppress(RuntimeError):  # numba has nowhere to write, so each process compiles anew
        compiled._cache = KernelCache(function)
    return compiled
