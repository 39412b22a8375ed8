"""Index lines beside their notes. Only lines that load are compared, since no other misleads the agent."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from memdesk.core.conflicts.placing import holder
from memdesk.core.conflicts.series import Found
from memdesk.core.formats import roles
from memdesk.core.health.rewritten import rewritten_since
from memdesk.core.health.rule import Hit
from memdesk.core.markdown.passages import Passage
from memdesk.core.memory import NOTE, IndexLine, Memory, MemoryFile
from memdesk.store.files.project import Project
from memdesk.store.git.times import Evidence
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.memories.claims import ClaimIndex

_STATE = "SELECT role, digest, status FROM files JOIN memories USING (path) WHERE path = ?"


@dataclass
class IndexLines:
    _project: Project
    _index: Index
    _pages: Pages
    _claims: ClaimIndex
    _evidence: Evidence

    def __post_init__(self) -> None:
        self._loading = lru_cache(64)(self._links_that_load)
        self._agreeing: set[object] = set()

    def clashes(self) -> Iterator[Found]:
        """A line and a note that agreed are compared again only when either file has changed."""
        agreed, self._agreeing = self._agreeing, set()
        for file, content, link in self._links():
            state = file, content, link.start, link.target, *self._index.rows(_STATE, link.target)
            if state not in agreed and (found := self._clash(file, link)):
                yield found
            else:
                self._agreeing.add(state)

    def _clash(self, file: MemoryFile, link: IndexLine) -> Found | None:
        if (note := self._note(link)) and (line := self._passage(file, link)):
            verdict = self._claims.hook_clash(line.text, note)
            return (holder(file, (), line), note, verdict) if verdict else None
        return None

    def behind(self) -> Iterator[Hit]:
        for file, _, link in self._links():
            if (
                not (note := self._note(link))
                or note.known.after is None
                or not (line := self._passage(file, link))
            ):
                continue  # nothing shows that the note is newer than anything
            times, written = self._evidence.of_file(note.path), self._evidence.at(file.path, line.line)
            if passage := rewritten_since(line, written, times):
                message = (
                    f"{note.path} was rewritten {times.of([passage])}, after this line was written "
                    f"({written}); see that the line still says what the note does"
                )
                yield Hit(file.path, line.line, message, note, target=note.path)

    def _links(self) -> Iterator[tuple[MemoryFile, str, IndexLine]]:
        """Each with its index, and the digest of that."""
        excludes = self._project.settings.excludes
        for role in roles.INDEXES:
            sql = "SELECT path, home, digest FROM files WHERE role = ? ORDER BY path"
            for path, home, content in self._index.rows(sql, role):
                for link in () if excludes(path) else self._loading(path, content):
                    if link.leads and not excludes(link.target):
                        yield MemoryFile(path, role, home), content, link

    def _note(self, link: IndexLine) -> Memory | None:
        note = self._index.at(link.target, "")
        return note if note and note.format == NOTE and note.live else None

    def _links_that_load(self, path: str, _content: str) -> list[IndexLine]:
        outline = self._index.outline(path)
        load = outline.load
        return list(takewhile(lambda link: not (load and load.cuts(link.start + 1)), outline.links))

    def _passage(self, file: MemoryFile, link: IndexLine) -> Passage | None:
        return next(iter(self._pages.of(file.path).within(link.start, link.end)), None)
