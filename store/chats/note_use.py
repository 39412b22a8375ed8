"""Which notes, skills and on-demand rules the agents open, and the footers that say so."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from memdesk.core.chats.sessions import SPECSTORY, Session
from memdesk.core.decay.notes import UsedNote, footer_edit, used_note
from memdesk.core.decay.refresh import day_written, refresh_summary
from memdesk.core.decay.usage import UseChart
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.continuity.policy import Policy
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.registry import check_writable, traits
from memdesk.core.known import MTIME
from memdesk.core.markdown.document import Document
from memdesk.core.memory import NOTE, RECORD, Memory, MemoryFile, stem
from memdesk.core.moment import Moment
from memdesk.core.moment_parser import parse_moment
from memdesk.core.plan import Plan
from memdesk.store.agents.contexts import Contexts
from memdesk.store.chats.sessions import Chats
from memdesk.store.files.git import GitError, ignored
from memdesk.store.files.project import Project
from memdesk.store.files.root import repository_top
from memdesk.store.git.times import Evidence
from memdesk.store.index.tables import Index
from memdesk.store.memories.decay import Decay
from memdesk.store.record.aliases import Aliases

_PASSAGES_DATED = 20


@dataclass
class _Touches:
    """By the positions of the sessions, oldest first."""

    opened: dict[int, str] = field(default_factory=dict)
    written: set[int] = field(default_factory=set)

    @property
    def uses(self) -> list[int]:
        """An agent opens a note in order to rewrite it, too."""
        return sorted(self.opened.keys() - self.written)


@dataclass
class NoteUse:
    _project: Project
    _index: Index
    _aliases: Aliases
    _evidence: Evidence
    _contexts: Contexts
    _decay: Decay
    _chats: Chats

    def opened(self) -> dict[str, int]:
        """By path, how many sessions have used each file. It lacks those that none has."""
        if not (touches := self._touches()):
            return {}
        place = self._place_of_files()
        found = ((path, touches.get(real)) for path, real in place.items())
        return {path: len(own.uses) for path, own in found if own and own.uses}

    def notes(self) -> list[UsedNote]:
        """With no chats, nothing is claimed."""
        if not (sessions := self._chats.sessions()):
            return []
        self._evidence.need()
        touches, place, policy = self._touches(), self._place_of_files(), self._policy()
        listed = list(self._on_demand())
        private = self._private([place[file.path] for file, *_ in listed])
        ends, found = [session.ended for session in sessions], []
        dated = [time.start for time in ends if time.known]
        for file, memory, agents in listed:
            own = touches.get(place[file.path], _Touches())
            since: Sequence[int] = _since(self._written(file, memory, ends[0]), own, dated, len(ends))
            if agents:
                since = [n for n in since if n in own.opened or _may_open(sessions[n], agents)]
            days = [day_written(ends[n]) or "" for n in (*since[:1], *since[-1:])] or ["", ""]
            uses = own.uses
            chart = UseChart(len(since), tuple(map(since.index, uses)), days[0], days[1], policy)
            last = max(filter(None, (day_written(parse_moment(own.opened[n])) for n in uses)), default=None)
            lines = Document(self._project.disk.readable_text(file.path) or "").lines
            id, title = (memory.id, memory.title) if memory else (file.path, _title(file.path))
            found.append(used_note(id, file.path, title, chart, last, lines, place[file.path] not in private))
        return found

    def plan_refresh(self, paths: Collection[str] | None = None) -> Plan:
        """The footers that notes have. Those with these `paths` gain one if they lack it."""
        draft = self._project.draft()
        return draft.plan(refresh_summary(self._refresh(draft, paths)))

    def plan_with_facts(
        self, facts: Collection[str] | None = None, paths: Collection[str] | None = None
    ) -> Plan:
        """One write for footers of facts and of notes; with none named, for all that are out of date."""
        draft = self._project.draft()
        count = len(self._decay.refresh(draft, sorted(self._decay.homes()), facts))
        return draft.plan(refresh_summary(count + self._refresh(draft, paths)))

    def memory(self, note: UsedNote) -> Memory | None:
        """The first in its file."""
        return min(self._index.memories("path = ?", note.path), key=lambda memory: memory.start, default=None)

    def _refresh(self, draft: Draft, paths: Collection[str] | None) -> int:
        if paths is not None and not paths:
            return 0
        for path in paths or ():
            draft.text(path)  # before its footer is read, so that a rival's change makes the plan stale
        notes = {note.path: note for note in self.notes()}
        for path in (path for path in paths or () if path not in notes):
            cause = (
                "it is no note, or it loads at the start" if notes else "no chats of this project were found"
            )
            raise Refused(f"{path} gets no footer: {cause}")
        chosen = (
            [notes[path] for path in paths] if paths is not None else [n for n in notes.values() if n.is_due]
        )
        for note in (due := [note for note in chosen if note.old != note.new]):
            if file := self._index.file(note.path):
                check_writable(file)
            document = draft.document(note.path)
            draft.replace(note.path, document.edited([footer_edit(document, note.new)]))
        return len(due)

    def _on_demand(self) -> Iterator[tuple[MemoryFile, Memory | None, tuple[str, ...]]]:
        """A rule comes with the agents that could load it; any agent can open a note."""
        loadings = self._contexts.loadings()
        whole = self._index.memories("key = '' AND status = 'live' AND format IN (?, ?)", NOTE, RECORD)
        notes = {memory.path: memory for memory in whole}
        for file in sorted(self._index.files()):
            loading, kind = loadings.of(file.path), traits(file)
            if loading.loads in (Loads.DEMAND, Loads.GLOB) and not (
                kind.past or self._project.settings.excludes(file.path)
            ):
                if kind.instructions:
                    # SpecStory shows a rule that the agent asks for, but not one that a glob attaches.
                    yield file, None, (*loading.agents, *[SPECSTORY] * (loading.loads is Loads.DEMAND))
                elif file.path in notes:
                    yield file, notes[file.path], ()

    def _written(self, file: MemoryFile, memory: Memory | None, first_session: Moment) -> Moment:
        """As it states, or else as old as its oldest words are known to be."""
        if memory and memory.stamp.written.known:
            return memory.stamp.written
        if (
            memory
            and memory.known
            and (memory.known.source == MTIME or memory.known.by < first_session.start)
        ):
            return memory.known.moment  # its parts could not tell more, and parsing it is slow
        times = self._evidence.of_file(file.path)
        bounds = filter(None, (times.of([passage]) for passage in times.passages[:_PASSAGES_DATED]))
        return min((known.moment for known in bounds), key=lambda moment: moment.end, default=Moment())

    def _touches(self) -> dict[str, _Touches]:
        """By real path, under the name that a note has now."""
        position = {
            file.number: n for n, session in enumerate(self._chats.sessions()) for file in session.files
        }
        rows = self._chats.notes() if position else []
        now = {path: self._aliases.last((path, ""))[0] for path in {row[1] for row in rows}}
        found: dict[str, _Touches] = {}
        for file, path, opened, written in (row for row in rows if row[0] in position):
            own, at = found.setdefault(now[path], _Touches()), position[file]
            if opened is not None:
                own.opened[at] = max(opened, own.opened.get(at, ""))
            own.written.update([at] if written else [])
        return found

    def _place_of_files(self) -> dict[str, str]:
        real, places = self._project.disk.real_paths(), self._chats.places
        return {file.path: places.in_main_tree(real(file.path)) for file in self._index.files()}

    def _policy(self) -> Policy:
        return next((self._decay.usage(home).policy for home in self._decay.homes()), Policy())

    def _private(self, reals: Sequence[str]) -> set[str]:
        """Those that git does not take. In doubt it does."""
        by_top: dict[Path | None, list[Path]] = {}
        for path in map(Path, reals):
            by_top.setdefault(repository_top(path.parent), []).append(path)
        found = set(map(str, by_top.get(None, ())))
        for top, paths in by_top.items():
            with suppress(GitError):
                names = ignored(top, (path.relative_to(top).as_posix() for path in paths)) if top else ()
                found.update(str(top / name) for name in names if top)
        return found


def _since(written: Moment, own: _Touches, dated: Sequence[int], count: int) -> range:
    """The sessions that surely came after it was written. `dated` are their times; the undated come last."""
    first = bisect_left(dated, written.end) if written.known else len(dated)
    starts = [*([first] if first < len(dated) else []), *own.uses[:1], *(n + 1 for n in own.written)]
    return range(min(starts, default=count), count)


def _title(path: str) -> str:
    """Every skill's file has the same name, and so has every subfolder's AGENTS.md."""
    return "/".join(path.split("/")[-2:]) if stem(path).isupper() else path.rpartition("/")[2]


def _may_open(session: Session, agents: Collection[str]) -> bool:
    return any(file.format in agents for file in session.files)
