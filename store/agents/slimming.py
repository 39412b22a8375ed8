"""Plans that make an agent's start smaller."""

import os
import posixpath
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.agents.context import Context
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, Stale
from memdesk.core.formats.layouts import IMPORTS, NAMES
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.registry import traits
from memdesk.core.generated import generated_parts
from memdesk.core.memory import MemoryFile, is_outside
from memdesk.core.plan import Plan
from memdesk.core.slimming.applying import apply
from memdesk.core.slimming.choosing import choose, goal, saved
from memdesk.core.slimming.model import Offer, Start
from memdesk.core.slimming.offers import Offers
from memdesk.core.slimming.pieces import Piece
from memdesk.store.agents.contexts import Contexts
from memdesk.store.files.git import GitError
from memdesk.store.files.privacy import Privacy
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index

MOST_MOVES = 100


class Weight(NamedTuple):
    piece: Piece
    offers: Sequence[Offer]


@dataclass
class Slimming:
    _project: Project
    _index: Index
    _contexts: Contexts

    def weights(self, agent: str) -> list[Weight]:
        """The pieces of the project's instruction files that the agent starts with, heaviest first."""
        draft = self._project.draft()
        offers = Offers(draft, self._start(draft, agent))
        return sorted((Weight(*pair) for pair in offers.by_piece.items()), key=lambda own: -own.piece.chars)

    def plan(self, agent: str | None = None, to: int | None = None) -> Plan:
        draft = self._project.draft()
        return draft.plan(self.slim(draft, [agent] if agent else (), to))

    def plan_offer(self, agent: str, offer: Offer) -> Plan:
        draft = self._project.draft()
        start = self._start(draft, agent)
        if offer not in Offers(draft, start).by_piece.get(offer.piece, ()):
            raise Stale(f"{offer.piece.path} has changed; look at it again")
        apply(draft, start, [offer])
        return draft.plan(_summary(start, start.chars - offer.saves))

    def slim(self, draft: Draft, agents: Sequence[str] = (), to: int | None = None) -> str:
        """Those agents, or else each that starts with too much. Returns the summary."""
        contexts, budget = self._contexts.summary(), self._project.settings.context_budget
        names = agents or [context.agent for context in sorted(contexts, key=lambda own: -own.chars)]
        done: dict[str, Start] = {}
        for name in names:
            start = self._start(draft, name, contexts)
            chars, wanted = self._chars(draft, start), goal(start, budget) if to is None else to
            if chars > wanted or any(part.cut and part.limit for part in start.context.at_start):
                offers = choose(
                    start, Offers(draft, start).usual(), chars, wanted, to is not None, self._real
                )
                apply(draft, start, offers[:MOST_MOVES])
                if len(offers) > MOST_MOVES:
                    draft.notes.append(f"one plan takes {MOST_MOVES} moves for an agent; slim again for more")
                elif chars - saved(offers) > (limit := budget if to is None else to):
                    draft.notes.append(_short_of(start, limit))
                done |= {name: start} if offers else {}
        if not (done or draft.notes):
            limit = budget if to is None else to
            who = f"{NAMES[names[0]]} starts with no" if len(agents) == 1 else "no agent starts with"
            return f"nothing to slim: {who} more than {limit:,} characters"
        return (
            "; ".join(_summary(own, self._chars(draft, own)) for own in done.values()) or "nothing can move"
        )

    def _chars(self, draft: Draft, start: Start) -> int:
        """With what the draft has done so far, perhaps for another agent."""
        disk = self._project.disk
        return start.chars - sum(
            len(disk.readable_text(file.path) or "") - len(draft.text(file.path) or "")
            for file in start.files
        )

    def _start(self, draft: Draft, agent: str, contexts: Sequence[Context] = ()) -> Start:
        contexts = contexts or self._contexts.summary()
        own = next((c for c in contexts if c.agent == agent), None) or self._contexts.all(agent)[0]
        readers: dict[str, dict[str, None]] = {}
        for context in (own, *contexts):
            for part in (part for part in context.parts if part.loads is not Loads.NEVER):
                readers.setdefault(self._real(part.path), {})[context.agent] = None
        files = list(dict.fromkeys(filter(None, (self._movable(draft, part.path) for part in own.at_start))))
        fixed = {file.path: self._fixed(draft, file.path, readers[file.path]) for file in files}
        named = {path: list(names) for path, names in readers.items()}
        return Start(own, files, named, fixed, self._folder_of, self._ignored)

    def _movable(self, draft: Draft, path: str) -> MemoryFile | None:
        """The person's own files load in other projects too, so they stay as they are."""
        file, real = self._index.file(path) or self._index.file(self._real(path)), self._real(path)
        if not file or is_outside(real) or not traits(file).instructions or traits(file).read_only:
            return None
        try:
            draft.check_merged(real)
        except Refused as reason:
            draft.notes.append(str(reason))
            return None
        return file._replace(path=real)

    def _fixed(self, draft: Draft, path: str, readers: Collection[str]) -> set[int]:
        text = draft.text(path) or ""
        generated = (n for part in generated_parts(self._project.disk, path, text) for n in part.lines)
        syntaxes = (IMPORTS[agent] for agent in readers if agent in IMPORTS)
        imports = (found for syntax in syntaxes for found in syntax.find(text))
        return {*generated, *(line - 1 for line, name in imports if "." in name or name.isupper())}

    def _real(self, path: str) -> str:
        return self._project.disk.shown(self._project.disk.real(path))

    def _folder_of(self, path: str) -> str | None:
        full = self._project.disk.full(path)
        return path if os.path.isdir(full) else posixpath.dirname(path) if os.path.exists(full) else None

    def _ignored(self, paths: Collection[str]) -> set[str]:
        try:
            return Privacy(self._project.disk).ignored(paths)
        except GitError:
            return set()


def _summary(start: Start, chars: int) -> str:
    return f"slimmed {start.context.name} from {start.chars:,} to about {round(chars, -2):,} characters"


def _short_of(start: Start, goal: int) -> str:
    listed = start.context.listed
    return (
        f"{start.context.name} stays above {goal:,} characters: what is left is short, generated, "
        "mandatory, or in no instruction file of this project"
        + (f"; {listed:,} describe skills, subagents and commands" if listed else "")
    )
