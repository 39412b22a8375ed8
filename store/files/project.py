"""What nearly every object of the store needs: the root, its settings, the clock and a way to warn."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.core.sharing import FOLDER
from memdesk.store.files.disk import Disk
from memdesk.store.files.places import Places
from memdesk.store.files.root import Root
from memdesk.store.files.settings import Settings

if TYPE_CHECKING:
    from memdesk.core.draft import Draft


@dataclass
class Project:
    root: Root
    places: Places
    settings: Settings
    disk: Disk
    now: Callable[[], datetime]
    warnings: list[str]

    @property
    def shared_path(self) -> Path:
        """Where a team's folder is, or would be."""
        return (self.root.top or self.root.folder) / FOLDER

    @property
    def private_queue(self) -> Path:
        """Linked work trees share one."""
        return self.places.queue(self.root.main_tree / self.root.prefix)

    @property
    def zone(self) -> tzinfo | None:
        return self.settings.zone

    def draft(self, exact: bool = False) -> "Draft":
        """An `exact` one, for undo and forget, has no guard for generated or private text."""
        # With every format: too slow for a start, whose first rows come from the index alone.
        from memdesk.core.draft import Draft
        from memdesk.core.formats.registry import read_file
        from memdesk.core.generated import sparing_generated
        from memdesk.store.files.privacy import Privacy

        draft = Draft(self.disk, read_file, self.now(), self.zone, None if exact else Privacy(self.disk))
        if not exact:
            draft.guard = partial(sparing_generated, self.disk)
        return draft
