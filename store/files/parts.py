"""How the parts of `files/` are built."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.store.files.disk import Disk
from memdesk.store.files.places import Places
from memdesk.store.files.project import Project
from memdesk.store.files.root import Root
from memdesk.store.files.settings import load_settings
from memdesk.store.lazy import part

if TYPE_CHECKING:
    from memdesk.store.files.discovery import Discovery
    from memdesk.store.files.preferences import Preferences


def system_clock() -> datetime:
    return datetime.now(UTC)


class FileParts:
    def __init__(
        self,
        path: Path | None = None,
        *,
        project: str | None = None,
        everywhere: bool = False,
        home: Path | None = None,
        clock: Callable[[], datetime] = system_clock,
    ) -> None:
        """`home` holds the whole store; `everywhere` adds every project's Claude Code folder."""
        self.now = clock
        self.root = Root.at(path, project, everywhere)
        self.places = Places.of(home)
        self.settings = load_settings(self.root.folder)
        self.disk = Disk(self.root.folder)
        self.warnings = self.root.warnings
        """For the person to read; whoever shows them takes them with `take_warnings`."""
        self.warnings += self.settings.warnings
        self.project = Project(self.root, self.places, self.settings, self.disk, clock, self.warnings)
        self.draft = self.project.draft

    def take_warnings(self) -> list[str]:
        taken = self.warnings[:]
        del self.warnings[: len(taken)]
        return list(dict.fromkeys(taken))

    @part
    def preferences(self) -> Preferences:
        from memdesk.store.files.preferences import Preferences

        return Preferences(self.places, self.warnings)

    @part
    def discovery(self) -> Discovery:
        from memdesk.store.files.discovery import Discovery

        return Discovery(self.project, self.preferences)
