"""Opening compressed input, and writing outputs that appear whole and together, or not at all."""

import errno
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Self
from zipfile import BadZipFile

import xopen

from roughmaw.errors import InputError

PathLike = str | os.PathLike[str]

DRAFT_PREFIX = ".partial-"
_DRAFT_FOLDER = re.compile(rf"{re.escape(DRAFT_PREFIX)}\w+/")
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_DAMAGE = (
    *(EOFError, OSError, BadZipFile, lzma.LZMAError, xopen.zstd.ZstdError),
    *(module.error for module in (zlib, xopen.isal_zlib, xopen.zlib_ng) if module),
)


@contextmanager
def open_input(path: PathLike) -> Iterator[BinaryIO]:
    """Open a plain, gz, bz2, xz or zst file. Damage met while reading it is an `InputError`."""
    if _is_stream(Path(path)):
        raise InputError(f"{path} is a pipe or a device; save it as a file, which can be reread")
    # Given no name, xopen goes by the content. A browser may unpack a .gz and keep its name.
    with Path(path).open("rb") as named, open(named.fileno(), "rb", closefd=False) as raw:
        try:
            with xopen.xopen(raw, "rb", threads=0) as stream:
                yield stream
        except _DAMAGE as error:
            raise InputError(f"{path}: the file is cut short or damaged ({error})") from error


class Drafts:
    """Outputs under construction, which take their places when the `with` block ends well.

    After an error or an interruption, every place is as it was.
    """

    def __init__(self) -> None:
        self._draft_of: dict[Path, Path] = {}
        self._scratch_in: dict[Path, Path] = {}
        self._new_folders: list[Path] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        try:
            with self._cleanup:
                if error:
                    raise error
                self._publish()
        except BaseException as failure:
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    folder.rmdir()
            raise self._in_users_terms(failure) from failure.__cause__

    def of(self, path: PathLike) -> Path:
        """Where to write the file or folder that is to be `path`. With none there, `path` goes."""
        if _is_stream(Path(path)):
            raise InputError(f"{path} is a device or a pipe; name a file for the output")
        target = Path(path).resolve()
        if target.parent not in self._scratch_in:
            self._new_folders += [up for up in reversed(target.parents) if not up.exists()]
            target.parent.mkdir(parents=True, exist_ok=True)
            scratch = TemporaryDirectory(dir=target.parent, prefix=DRAFT_PREFIX)
            self._scratch_in[target.parent] = Path(self._cleanup.enter_context(scratch))
        return self._draft_of.setdefault(target, self._scratch_in[target.parent] / target.name)

    def _publish(self) -> None:
        for target, draft in self._draft_of.items():
            if target.is_dir() and not draft.is_dir():
                raise InputError(f"{target} is a folder; name a file for the output")
        with ExitStack() as undo:
            # All the old go before any new comes, so not even a kill leaves two runs mixed.
            earlier = filter(Path.exists, self._draft_of) if len(self._draft_of) > 1 else ()
            for number, target in enumerate(earlier):
                set_aside = target.rename(self._scratch_in[target.parent] / f".earlier-{number}")
                undo.callback(set_aside.replace, target)
            for target, draft in self._draft_of.items():
                if draft.exists():
                    undo.callback(draft.replace(target).replace, draft)
            undo.pop_all()

    def _in_users_terms(self, error: BaseException) -> BaseException:
        """The same error, naming the output and not its draft."""
        if isinstance(error, InputError):
            return InputError(_DRAFT_FOLDER.sub("", str(error)))
        if isinstance(error, OSError):
            error.filename = error.filename and _DRAFT_FOLDER.sub("", str(error.filename))
            if error.errno in _NO_SPACE:
                place = error.filename or next(iter(self._draft_of), "the output")
                return InputError(f"{place}: {error.strerror}. Free some space and run again")
        return error


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield the path of a draft, file or folder, that takes the place of `path` on success."""
    with Drafts() as drafts:
        yield drafts.of(path)


def write_text(text: str, path: PathLike) -> None:
    with atomic_path(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _is_stream(path: Path) -> bool:
    return path.exists() and not (path.is_file() or path.is_dir())
