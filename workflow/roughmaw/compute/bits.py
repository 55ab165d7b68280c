"""Counting set bits inside kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic, overload


def popcount(word: np.uint64) -> int:
    """The number of set bits. In a kernel this is LLVM's `ctpop`, which vectorises."""
    return int(word).bit_count()


@intrinsic
def _ctpop(_context: Any, word: Any) -> tuple[Any, Callable[..., Any]]:
    return int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@overload(popcount, strict=False)
def _compiled_popcount(word: Any) -> Callable[..., Any]:
    return lambda word: _ctpop(word)  # type: ignore[call-arg]
