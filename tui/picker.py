"""The choice of a project, for `memdesk --all`."""

from pathlib import Path

from memdesk.tui.dialogs.choice import Choice
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.keymap import Keymap
from memdesk.tui.shell import Shell


def _label(path: Path) -> str:
    """Claude Code's folders are all called `memory`; the one above names the project."""
    return path.parent.name if path.name == "memory" else str(path)


class ProjectPicker(Shell[Path]):
    def __init__(self, paths: list[Path]) -> None:
        super().__init__(Keymap({}))
        self._options = [Option(path, _label(path)) for path in paths]

    def on_mount(self) -> None:
        self.start(self._choose)

    async def _choose(self) -> None:
        self.exit(await self.ask(Choice[Path]("Open the memory of", self._options, verb="open")))


def pick_project(paths: list[Path]) -> Path | None:
    return ProjectPicker(paths).run()
