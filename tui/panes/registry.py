"""The panes, in the order of their tabs. Each is imported when first needed, for a quick start."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

from memdesk.tui.panes.base import Pane

if TYPE_CHECKING:
    from memdesk.tui.app import Workbench

NAMES = ("timeline", "staging", "conflicts", "refresh", "memories", "health", "changes")


class Panes:
    def __init__(self, desk: "Workbench") -> None:
        self._desk = desk
        self._made: dict[str, Pane[Any]] = {}

    def __getitem__(self, name: str) -> Pane[Any]:
        if name not in self._made:
            module = import_module(f"memdesk.tui.panes.{name}")
            self._made[name] = getattr(module, f"{name.capitalize()}Pane")(self._desk)
        return self._made[name]

    def __iter__(self) -> Iterator[Pane[Any]]:
        return (self[name] for name in NAMES)

    def waiting(self, name: str) -> int:
        return self._made[name].count if name in self._made else 0
