"""What a run leaves out or assumes, kept for its report to repeat."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from roughmaw.errors import logger


@contextmanager
def noting() -> Iterator[list[str]]:
    """When the block ends, the list holds what the library said in it."""
    handler, level = BufferingHandler(capacity=1000), logger.level
    notes: list[str] = []
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield notes
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
    notes += [record.getMessage() for record in handler.buffer]
