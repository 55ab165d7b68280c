"""numba's cache of machine code, made safe for kernels in many files and for jobs that share it.

numba's public `cache=True` is not safe here, for three reasons:

- It watches only a kernel's own file, though the machine code takes in the kernels and constants
  of other files.
- All signatures and processors share one index, so two jobs that compile at once can each file
  their code under the other's name.
- A damaged entry or a full disk stops the program.

There is no public way to change that, so this much of numba's private code remains in use:
`Dispatcher._cache`, the interface of `NullCache`, `FunctionCache` to which all reading and writing
is left, its naming of files after the function, and the processor's `magic_tuple`.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache

from roughmaw.fingerprint import fingerprint

_CANNOT_KEEP = (OSError, RuntimeError)  # the latter is numba's for having no folder to write in


class KernelCache(NullCache):
    """A cache of numba's for each variant of a kernel, so that no file ever changes its meaning."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._sources = fingerprint([Path(function.__code__.co_filename)])

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(*_CANNOT_KEEP):
            cache = self._of_variant(signature, context.codegen())
            try:
                return cache.load_overload(signature, context)
            except (EOFError, UnpicklingError):
                cache.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(*_CANNOT_KEEP):
            self._of_variant(signature, compiled.codegen).save_overload(signature, compiled)

    def _of_variant(self, signature: Any, codegen: Any) -> FunctionCache:
        checks = numba.config.BOUNDSCHECK  # type: ignore[attr-defined]  # made on import
        compiler = numba.__version__, checks, codegen.magic_tuple()
        variant = sha256(repr((self._sources, signature, compiler)).encode()).hexdigest()[:16]
        renamed = FunctionType(self._function.__code__, self._function.__globals__)
        renamed.__qualname__ = f"{self._function.__qualname__}-{variant}"
        return FunctionCache(renamed)
