"""The commit that first had a memory, for its stamp."""

from dataclasses import dataclass
from functools import lru_cache

from memdesk.core.errors import Refused
from memdesk.core.evidence.steps import Step
from memdesk.core.memory import Memory, MemoryFile, Stamp
from memdesk.core.moment import day_of, instant
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories, Repository
from memdesk.store.git.stream import commit_stream


@dataclass
class FirstCommits:
    _project: Project
    _git: Repositories

    def __post_init__(self) -> None:
        self._versions = lru_cache(2)(_versions)  # a file's entries are stamped one after another

    def stamp(self, memory: Memory) -> Stamp:
        """The day and hash of the commit that added a note's file or an entry's text. Raises Refused."""
        real = self._project.disk.path(memory.path).resolve()
        if not (repository := self._git.of(real.parent)):
            raise Refused(f"{memory.path} is not in a git repository, so nothing says when it was written")
        if (log := repository.log()).shallow:
            raise Refused(
                "this clone is shallow, so its first commit is not the true one; run `git fetch --unshallow`"
            )
        # The longest line, since the others may be shared and line ends may differ in the repository.
        words = (max(memory.text.split("\n"), key=len).strip() or memory.bare_key) if memory.key else ""
        path = repository.path_of(str(real))
        for step, text in self._versions(repository, log.head, path, memory.file, bool(words)):
            if text is None and repository.partial:
                raise Refused(
                    f"this clone lacks old versions of {memory.path}, so its first commit is not known"
                )
            if words in (text or ""):
                return Stamp(day_of(instant(step.authored_ms // 1000).date()), sources=(f"git:{step.id}",))
        raise Refused("no commit has ", memory, " yet, so nothing says when it was written")


def _versions(
    repository: Repository, _head: str, path: str, file: MemoryFile, read: bool
) -> list[tuple[Step, str | None]]:
    """Oldest first. Unless `read`, each text is left empty."""
    found = list(commit_stream(repository, {path: file}).versions_on_any_branch(path))[::-1]
    found.sort(key=lambda version: version[0].at_ms)
    texts = repository.texts([change.blob or "" for _, change in found]) if read else [""] * len(found)
    return [(step, text) for (step, _), text in zip(found, texts, strict=True)]
