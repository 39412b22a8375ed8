"""The choice of a project, for `memdesk --all`."""

from pathlib import Path

from memdesk.core.text import counted
from memdesk.store.files.claude import project_slug
from memdesk.store.files.disk import Disk
from memdesk.store.files.places import Places
from memdesk.store.files.preferences import Preferences
from memdesk.tui.dialogs.choice import Choice
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.hangup import leaving_on_hangup
from memdesk.tui.keymap import Keymap
from memdesk.tui.lines import folder_label
from memdesk.tui.shell import Shell
from memdesk.tui.wrapping import elided

_LABEL_WIDTH = 62


def _option(folder: Path) -> Option[Path]:
    """Slugs all begin with the home folder's, which would push the project's name out of sight."""
    label = folder_label(folder).removeprefix(project_slug(Path.home()) + "-")
    if folder.name != "memory":
        label = f"{folder.parent.name}/{folder.name}"
    return Option(folder, elided(label, _LABEL_WIDTH), counted(len(Disk(folder).names("")), "file"))


class ProjectPicker(Shell[Path]):
    def __init__(self, paths: list[Path]) -> None:
        super().__init__(Keymap({}), Preferences(Places.of(), []).get("theme"))
        self._options = list(map(_option, paths))

    def on_mount(self) -> None:
        self.start(self._choose)

    async def _choose(self) -> None:
        self.exit(await self.ask(Choice[Path]("Open the memory of", self._options, verb="open")))


def pick_project(paths: list[Path]) -> Path | None:
    with leaving_on_hangup(picker := ProjectPicker(paths)):
        return picker.run()
