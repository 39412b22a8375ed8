"""The files whose links may have to follow a note or a section that moves."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from memdesk.core.memory import MemoryFile
from memdesk.core.tidying.links import DOCUMENT
from memdesk.store.files.git import GitError, git
from memdesk.store.files.project import Project
from memdesk.store.files.root import repository_top
from memdesk.store.index.tables import Index


def mentioning(project: Project, index: Index, names: Iterable[str]) -> list[MemoryFile]:
    """The files that may link to any of these. A link can spell spaces and signs in other ways."""
    words = {max(re.split(r"[\W_]", name.casefold()), key=len) for name in names}
    files = index.files() if words else []
    texts = ((file, (project.disk.readable_text(file.path) or "").casefold()) for file in files)
    memory = [file for file, text in texts if any(word in text for word in words)]
    return [*memory, *_documents(project, words, {project.disk.real(file.path) for file in memory})]


def _documents(project: Project, words: Collection[str], known: Collection[str]) -> Iterator[MemoryFile]:
    """Other Markdown that git has, such as a README that links to a note."""
    disk, folder = project.disk, project.root.folder
    if not (any(words) and repository_top(folder)):
        return
    patterns = (argument for word in words if word for argument in ("-e", word))
    with suppress(GitError):
        found = git(folder, "grep", "-lziIF", *patterns, "--", "*.md", ok=(0, 1), globs=True)
        for path in filter(None, os.fsdecode(found).split("\0")):
            if disk.real(path) not in known and "]" in (disk.readable_text(path) or ""):
                yield MemoryFile(path, DOCUMENT, "")
