"""numba's cache of machine code, made safe for jobs that share it and quick to open."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from roughmaw.fingerprint import fingerprint


class _WithoutHelpers(CompileResultCacheImpl):
    """Saves no environments of numba's own helpers, such as `sum`, unless they hold objects.

    Machine code never reads an empty one, but loading it imports its module, and SciPy with that.
    """

    def reduce(self, cres: Any) -> tuple[Any, ...]:
        *code, environments = super().reduce(cres)
        return *code, tuple(
            each
            for each in environments
            if each.consts or not each.globals["__name__"].startswith("numba.")
        )


class KernelCache(FunctionCache):
    """It differs from numba's own in four ways.

    - Code is renewed when a module that the kernel's file imports changes, too.
    - Each signature and processor has files of its own. In one shared index, two jobs that
      compile at once can each file their code under the other's name.
    - A damaged entry is compiled again, and a full disk only means that nothing is kept.
    - Loading does not set up the compiler, which takes longer than most commands' work.
    """

    _impl_class = _WithoutHelpers

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = fingerprint([Path(function.__code__.co_filename)])

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        self._open(sig, target_context.codegen())
        with suppress(OSError):
            try:
                return self._load_overload(sig, target_context)
            except (EOFError, UnpicklingError):
                self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        self._open(sig, data.codegen)
        with suppress(OSError):
            self._save_overload(sig, data)

    def _open(self, sig: Any, codegen: Any) -> None:
        variant = sha256(repr((sig, codegen.magic_tuple(), self._sources)).encode()).hexdigest()
        name = f"{self._impl.filename_base}-{variant[:16]}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, self._sources)
