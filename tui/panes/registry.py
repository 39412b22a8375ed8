"""The panes, in the order of their tabs. Each is imported when first needed, for a quick start."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from memdesk.store.index.jobs import Job
from memdesk.tui.host import Host
from memdesk.tui.panes.base import Pane

if TYPE_CHECKING:
    from memdesk.tui.panes.overview import OverviewPane

NAMES = ("overview", "timeline", "staging", "conflicts", "refresh", "memories", "health", "changes")


class Panes:
    def __init__(self, app: Host) -> None:
        self._app = app
        self._made: dict[str, Pane[Any]] = {}

    def __getitem__(self, name: str) -> Pane[Any]:
        if name not in self._made:
            module = import_module(f"memdesk.tui.panes.{name}")
            self._made[name] = getattr(module, f"{name.capitalize()}Pane")(self._app)
        return self._made[name]

    def __iter__(self) -> Iterator[Pane[Any]]:
        return (self[name] for name in NAMES)

    def showing(self, job: Job) -> list[str]:
        return [pane.name for pane in self if pane.shows(job)]

    def waiting(self, name: str) -> int:
        """How many of the inbox's items belong to that pane."""
        return cast("OverviewPane", self[NAMES[0]]).badges[name]
