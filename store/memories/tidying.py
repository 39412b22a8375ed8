"""Plans that split, merge, rename and fit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from memdesk.core.errors import Message, Refused
from memdesk.core.formats.base import within
from memdesk.core.formats.mentions import names_of
from memdesk.core.memory import Memory, MemoryFile, stem
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.core.tidying.fitting import fit, named_notes
from memdesk.core.tidying.merged_text import merged_text
from memdesk.core.tidying.merging import merge
from memdesk.core.tidying.moving import INDEXES
from memdesk.core.tidying.renaming import rename
from memdesk.core.tidying.splitting import split
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.lookup import Memories
from memdesk.store.memories.mentioning import mentioning


@dataclass
class Tidying:
    _project: Project
    _index: Index
    _memories: Memories

    def plan_split(self, ids: Sequence[str], title: str = "") -> Plan:
        draft, parts = self._project.draft(), [self._memories.named(id) for id in dict.fromkeys(ids)]
        source = parts[0].file
        names = {stem(source.path)}.union(*map(names_of, filter(None, [self._index.at(source.path, "")])))
        note = split(draft, parts, title, self._notes(source.home), self._mentioning(names))
        what = parts[0] if len(parts) == 1 else counted(len(parts), "part") + f" of {source.path}"
        return draft.plan(Message("moved ", what, f" into {note.path}"), [note])

    def merged_text(self, keep: str, others: Sequence[str]) -> str:
        losers = [self._memories.get(id) for id in dict.fromkeys(others)]
        return merged_text(self._project.draft(), self._memories.get(keep), losers)

    def plan_merge(
        self, keep: str, others: Sequence[str], text: str | None = None, based_on: Sequence[Memory] = ()
    ) -> Plan:
        """`based_on` are the memories as the person saw them, so that a rival's edit is not overwritten."""
        draft, losers = self._project.draft(), [self._memories.get(id) for id in dict.fromkeys(others)]
        for seen in based_on:
            if draft.current(seen).wording != seen.wording:
                raise Refused(seen, " was changed by someone else while you merged; look at it again")
        linking = self._mentioning(name for loser in losers if not loser.key for name in names_of(loser))
        kept = merge(draft, self._memories.get(keep), losers, text, linking)
        what = losers[0] if len(losers) == 1 else counted(len(losers), "memory", "memories")
        return draft.plan(Message("merged ", what, " into ", kept), [kept])

    def plan_rename(self, id: str, name: str) -> Plan:
        draft, note = self._project.draft(), self._memories.get(id)
        new = rename(draft, note, name, self._notes(note.file.home), self._mentioning(names_of(note)))
        return draft.plan(f"renamed {note.path} to {new.path}", [new])

    def plan_fit(self, path: str | None = None, opened: Callable[[], Mapping[str, int]] = dict) -> Plan:
        """`path` is an index or a folder above it. Without it, every index that is past its limit.

        `opened` gives how many sessions opened each note.
        """
        indexes = [file for role in INDEXES for file in self._index.files(role)]
        if path is not None:
            shown = self._project.disk.shown(path)
            indexes = [index for index in indexes if within(index.path, "" if shown == "." else shown)]
            if not indexes:
                raise Refused(f"{path} is no index that notes can relieve; name a MEMORY.md or its folder")
        draft, counts = self._project.draft(), opened()
        made = {index.path: notes for index in indexes if (notes := fit(draft, index, opened=counts))}
        if not made:
            return draft.plan("nothing to fit: every line loads")
        notes = [note for own in made.values() for note in own]
        return draft.plan(f"fitted {', '.join(made)} by moving lines into {named_notes(notes)}", notes)

    def _notes(self, home: str) -> Iterable[Memory]:
        return self._index.memories("key = '' AND path IN (SELECT path FROM files WHERE home = ?)", home)

    def _mentioning(self, names: Iterable[str]) -> list[MemoryFile]:
        return mentioning(self._project, self._index, names)
