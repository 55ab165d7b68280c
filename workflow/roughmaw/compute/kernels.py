"""Functions compiled to machine code."""

from collections.abc import Callable
from typing import Any

from numba import njit

from roughmaw.compute.kernel_cache import KernelCache
from roughmaw.locations import ensure_cache_home


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first use, keep the machine code, and release the GIL."""
    return _compile(function, counts_references=True)


def borrowing_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that only borrows arrays: it may neither make one nor return one.

    It keeps no reference counts, whose atomic updates at each slice and call can cost more than
    the work of an inner loop, and more still when threads share the array. Kernels that call it
    take in its code, which spares passing the arrays.
    """
    return _compile(function, counts_references=False)


def _compile(function: Callable[..., Any], counts_references: bool) -> Callable[..., Any]:
    options: dict[str, Any] = {"_nrt": counts_references, "forceinline": not counts_references}
    compiled: Any = njit(nogil=True, error_model="numpy", **options)(function)
    ensure_cache_home()
    compiled._cache = KernelCache(function)
    return compiled
