"""The terms in which `layouts.py` declares an agent."""

from typing import NamedTuple

from memdesk.core.formats.base import Outside
from memdesk.core.formats.import_syntax import Syntax
from memdesk.core.formats.loading import Limit, Rule, always


class Layout(NamedTuple):
    """Files that an agent looks for. `glob` starts at any folder of the project, or at `home`.

    A row with a `role` makes its files memory; one without reads those of another agent's row. Saved
    versions keep their role, so a released one is never renamed.
    """

    role: str
    glob: str
    when: Rule = always
    kind: str = ""
    """A skill, a subagent or a command."""
    home: Outside | None = None
    """The user's own folder, for files that belong to every project."""
    limit: Limit | None = None
    unless: "tuple[str | Layout, ...]" = ()
    """Files that take its place. Paths start where its glob does, with `/` at the project's top, and with
    `../` at any folder above the project."""
    unless_empty: bool = False
    """Those take its place only if they have something to say."""
    but: tuple[str, ...] = ()
    """Folders that its glob leaves out."""
    setting: str = ""
    """The agent's setting whose values fill the `{}` in its glob."""
    first_only: bool = False
    """Of those values, only the first that names a file counts."""
    top_only: bool = False
    """Its glob starts at the project's top alone."""
    above: bool = False
    """It loads from the folders above the project too. There it is counted, but is not memory."""
    scopes_imports: bool = False
    """What it imports loads by a header of its own, and not with the importing file."""
    read_only: str = ""
    agent: str = ""


class Agent(NamedTuple):
    """`rules` are in load order, and `on_request` with the one first that wins a name."""

    id: str
    name: str
    rules: tuple[Layout, ...] = ()
    on_request: tuple[Layout, ...] = ()
    notes: tuple[Layout, ...] = ()
    imports: Syntax | None = None
    signs: tuple[str, ...] = ()
    """Paths that show that a project uses it, besides its own files."""
    settings: tuple[str | tuple[Outside, str], ...] = ()
    """Its settings files, the strongest first."""
    allows_comments: bool = False
    """In those files."""
    excludes: str = ""
    """The setting whose globs keep files from loading."""
    strips: bool = False
    """It leaves out a file's header and block comments."""
    listing_room: int | None = None
    """The characters that it has for skills and commands; past that it sends their names alone."""
    in_workspace: bool = False
    """Its globs start at the folder of its memory, and not at the project's."""

    @property
    def layouts(self) -> tuple[Layout, ...]:
        return *self.rules, *self.on_request, *self.notes
