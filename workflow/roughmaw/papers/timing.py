"""The times that both papers report."""

from collections.abc import Callable
from time import process_time
from typing import Any


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The function's result, and the CPU seconds that it took."""
    start = process_time()
    return function(*arguments), process_time() - start
