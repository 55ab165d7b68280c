"""What the steps of one study share: its settings, its folder, and each other's results."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from roughmaw.io.cache import Result, Saveable
from roughmaw.io.files import Drafts
from roughmaw.studies.files import INTERMEDIATE, handed_on
from roughmaw.studies.settings import StudySettings

Opened = TypeVar("Opened")


class Work:
    """With `is_split`, each step is a process of its own, and results pass through files."""

    def __init__(
        self,
        settings: StudySettings,
        folder: Path,
        drafts: Drafts,
        threads: int | None,
        is_split: bool = False,
    ) -> None:
        self.settings, self.folder, self.drafts, self.threads = settings, folder, drafts, threads
        self.intermediate = folder / INTERMEDIATE
        self._is_split = is_split
        self._held: dict[object, Any] = {}

    def draft(self, name: str) -> Path:
        """Where to write the study's file of that name."""
        return self.drafts.of(self.folder / name)

    def hand_on(self, result: Saveable) -> None:
        self._held[type(result)] = result
        if self._is_split:
            result.save(self.draft(handed_on(type(result).__name__)))

    def take(self, kind: type[Result]) -> Result:
        """The result that an earlier step handed on."""
        if kind not in self._held:
            self._held[kind] = kind.load(self.folder / handed_on(kind.__name__))
        return self._held[kind]

    def once(self, open_input: Callable[..., Opened], *arguments: object) -> Opened:
        """An input that is checked before the first step, and used by a later one."""
        if open_input not in self._held:
            self._held[open_input] = open_input(self, *arguments)
        return self._held[open_input]
