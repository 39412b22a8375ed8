"""What other code may ask about a file, so that it need not know the file's layout."""

from collections.abc import Callable
from typing import NamedTuple

from memdesk.core.formats.loading import Limit
from memdesk.core.memory import MemoryFile


class Traits(NamedTuple):
    agent: str = ""
    instructions: bool = False
    """Standing orders, as opposed to what an agent wrote for itself."""
    kind: str = ""
    """Which instructions that load on request it holds: a skill, a subagent or a command."""
    installed: bool = False
    """It was written for no project in particular, so its citations are not of this one."""
    users_own: bool = False
    """An instruction file in the user's own folder, which belongs to every project."""
    at_start: bool = False
    """Such a file can be in the agent's context before the first prompt."""
    limit: Limit | None = None
    past: bool = False
    """A record of its own time, which later events do not make wrong."""
    stamped: bool = True
    """Whether memdesk may put a stamp into it unasked, or miss one."""
    read_only: str = ""
    """Why it may not be written."""
    saved: bool = True
    """Whether its versions go into the history."""
    claims: bool = False
    """Its text decides which other files are memory."""
    bulk: int = 0
    """Files are read in this order, so that a first screenful comes from the small, quick ones."""
    itemwise: bool = False
    """A list item with an id reads the same on its own as in the file, but for its headings."""
    adds: str = ""
    """The format of the memory that can be added here, by that format's editor."""
    place: Callable[[MemoryFile], MemoryFile] | None = None
    """From any one such file, where its layout takes new memories."""
    last_resort: bool = False
    """That place is chosen only where there is no other."""


def same_file(file: MemoryFile) -> MemoryFile:
    return file


def its_folder(file: MemoryFile) -> MemoryFile:
    """A place for notes has their folder as its path."""
    return file._replace(path=file.home or ".")
