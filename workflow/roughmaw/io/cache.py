"""Results that take long to make, each kept under a digest of all that it depends on.

That is its inputs, with users' files by their `stamp` or their content, and the `fingerprint` of
the code that makes it, which covers the package's data too. The workflow's rules rerun by the same
two. So an entry is never stale: a change gives it another name.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

from roughmaw.errors import DamagedFileError
from roughmaw.fingerprint import fingerprint
from roughmaw.io.files import PathLike

_DIGITS = 24
ANY_DIGEST = "[0-9a-f]" * _DIGITS  # for `glob`


class Saveable(Protocol):
    def save(self, path: PathLike) -> None:
        """Write the file whole or not at all."""

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Raise `DamagedFileError` unless the file is as it was saved."""


Result = TypeVar("Result", bound=Saveable)


class Cache(Generic[Result]):
    """The entries of one kind in a folder. `code` has the module that makes them."""

    def __init__(self, kind: type[Result], folder: Path, ending: str, *code: PathLike) -> None:
        self._kind, self._folder, self._ending = kind, folder, ending
        self._code = fingerprint(map(Path, code))

    def entry(self, *inputs: object) -> Path:
        """The place of what is made from `inputs`, which are anything that JSON can hold."""
        return self._folder / f"{digest([self._code, *inputs])}{self._ending}"

    def fetch(self, entry: Path, make: Callable[[], Result]) -> Result:
        """What the entry holds. If it is absent or damaged, it is made and saved now."""
        with suppress(OSError, DamagedFileError):
            return self._kind.load(entry)
        result = make()
        result.save(entry)
        return result

    def fetch_only(self, entry: Path, make: Callable[[], Result]) -> Result:
        """As `fetch`, for a kind of which the folder needs just one."""
        result = self.fetch(entry, make)
        self.keep_only(lambda: [entry])
        return result

    def keep_only(self, wanted: Callable[[], Iterable[Path]]) -> None:
        """`wanted` is asked after the entries are listed, so one that is just saved is safe."""
        entries = set(self._folder.glob(f"*{ANY_DIGEST}{self._ending}"))
        for entry in entries.difference(wanted()):
            entry.unlink(missing_ok=True)


def digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:_DIGITS]
