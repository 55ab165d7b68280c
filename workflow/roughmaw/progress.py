"""Progress bars for long work."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Any] | None = None, **options: Any) -> Any:
    """A tqdm bar that shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    return tqdm(items, disable=None, delay=1, leave=False, **options)


def progress_by(
    batches: Iterable[Item], size: Callable[[Item], int], **options: Any
) -> Iterator[Item]:
    """The batches, with a bar that counts what is in them."""
    if not sys.stderr.isatty():  # which spares the import
        yield from batches
        return
    with progress(**options) as bar:
        for batch in batches:
            yield batch
            bar.update(size(batch))
