"""Failures that users can mend, and how they reach a terminal."""

import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger("roughmaw")

_SIGNALLED = 128  # a shell's exit status for a signal is this plus its number


class InputError(ValueError):
    """A file or setting cannot be used. The message names it and the cause, in one line.

    Examples
    --------
    >>> from roughmaw import InputError, read_reference
    >>> try:
    ...     read_reference("gold", taxonomy="lineages.tsv")
    ... except InputError as error:
    ...     print(error)
    gold has its own lineages; leave out the table lineages.tsv
    """


class DamagedFileError(ValueError):
    """The bytes are not those that were saved."""


@contextmanager
def reporting_to(*handlers: logging.Handler) -> Iterator[None]:
    """Send the library's notes to `handlers`, and exit on a mendable failure with one line."""
    logger.setLevel(logging.INFO)
    for handler in handlers:
        logger.addHandler(handler)
    try:
        with _exiting_on(signal.SIGTERM), _exiting_on(signal.SIGHUP):
            yield
    except (InputError, OSError) as error:
        logger.error("Error: %s", _describe(error))
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        logger.warning("Interrupted")
        raise SystemExit(_SIGNALLED + signal.SIGINT) from None
    finally:
        for handler in handlers:
            logger.removeHandler(handler)
            handler.close()


@contextmanager
def _exiting_on(number: signal.Signals) -> Iterator[None]:
    """Turn a signal that would end the process at once into an exit that clears up its drafts."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(number) != signal.SIG_DFL:  # as under nohup
        yield
        return
    signal.signal(number, lambda *_: sys.exit(_SIGNALLED + number))
    try:
        yield
    finally:
        signal.signal(number, signal.SIG_DFL)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
