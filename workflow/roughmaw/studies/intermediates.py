"""Costly steps' files, each named by a digest of all that it is made from, and made only once."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from roughmaw.fingerprint import fingerprint

_DIGITS = 24
ANY_DIGEST = "[0-9a-f]" * _DIGITS  # for `glob`


def place_for(folder: Path, ending: str, sources: Iterable[str], code: str) -> Path:
    """`code` is the file of the module that makes it."""
    text = "\n".join([*sources, fingerprint([Path(code)])])
    return folder / f"{sha256(text.encode()).hexdigest()[:_DIGITS]}{ending}"


def kept(path: Path, save: Callable[[Path], None]) -> Path:
    """The one file of its kind, saved now if it is not there."""
    if not path.exists():
        save(path)
    forget_others([path])
    return path


def forget_others(files: Sequence[Path]) -> None:
    """Remove the other files of their kind, such as those of samples that have changed."""
    for file in set(files[0].parent.glob(ANY_DIGEST + files[0].suffix)) - set(files):
        file.unlink()
