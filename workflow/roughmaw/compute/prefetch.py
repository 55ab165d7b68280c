"""Asking the processor for memory that a kernel will need soon."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray


def prefetch(array: NDArray, place: int) -> None:
    """Start loading element `place` of a contiguous array. Uncompiled, this does nothing."""


@intrinsic
def _prefetch(_context: Any, array: Any, place: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [args[1]]), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read, to keep, as data
        return context.get_dummy_value()

    return types.none(array, types.int64), generate


@overload(prefetch, strict=False)
def _compiled_prefetch(array: Any, place: Any) -> Callable[..., Any]:
    return lambda array, place: _prefetch(array, place)  # type: ignore[call-arg]
