"""Plans that make an agent's start smaller."""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil
from typing import NamedTuple

from memdesk.core.agents.context import HEADROOM, Context, Part
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, Stale
from memdesk.core.formats import roles
from memdesk.core.formats.layouts import IMPORTS, NAMES
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.registry import traits
from memdesk.core.generated import generated_parts
from memdesk.core.memory import MemoryFile, is_outside, stem
from memdesk.core.plan import Plan
from memdesk.core.slimming.applying import apply
from memdesk.core.slimming.choosing import choose, goal, saved
from memdesk.core.slimming.model import Offer, Rank, Start
from memdesk.core.slimming.offers import Offers
from memdesk.core.slimming.pieces import Piece
from memdesk.core.text import counted
from memdesk.store.agents.contexts import Contexts
from memdesk.store.files.git import GitError
from memdesk.store.files.privacy import Privacy
from memdesk.store.files.project import Project
from memdesk.store.index.tables import Index
from memdesk.store.memories.mentioning import mentioning

MOST_MOVES = 100
_WHAT_IS_LEFT = "what is left is short, generated, mandatory, or in no instruction file of this project"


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

    def would_help(self, context: Context) -> set[str]:
        """The files that are cut, and that slimming would make room for."""
        draft = self._project.draft()

        @cache
        def spare(part: Part) -> int:
            return self._spare(draft, context, part, [context])

        def helps(part: Part) -> bool:
            if part.loads is Loads.ALWAYS:
                return spare(part) > 0
            most = {each: max(context.room_for(part), each.cut) for each in context.at_start}
            sharing = context.sharing_with(part)
            spared = [min(spare(each), most.get(each, each.chars)) for each in sharing]
            return self._is_worth_it(draft, context, part, spared)

        return {part.path for part in context.parts if part.cut and part.limit and helps(part)}

    def slim(
        self,
        draft: Draft,
        agents: Sequence[str] = (),
        to: int | None = None,
        cut: Collection[str] | None = None,
    ) -> str:
        """Those agents, or else each that starts with too much. Returns the summary.

        Room is made for the files that load later and are cut: those in `cut`, or else all.
        """
        contexts, budget = self._contexts.summary(), self._project.settings.context_budget
        names = agents or [context.agent for context in sorted(contexts, key=lambda own: -own.chars)]
        done: dict[str, Start] = {}
        fitted: list[str] = []
        asked = None if cut is None else set(map(self._real, cut))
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
            parts = [
                p for p in start.context.parts if p.cut and (asked is None or self._real(p.path) in asked)
            ]
            later = (part for part in parts if part.loads is not Loads.ALWAYS)
            for part in sorted(later, key=lambda own: own.path.count("/")):
                fitted += self._make_room(draft, start.context, part, contexts)
            draft.notes += self._still_cut(draft, start.context, parts)
        if not (done or fitted or draft.notes):
            limit = budget if to is None else to
            who = f"{NAMES[names[0]]} starts with no" if len(agents) == 1 else "no agent starts with"
            return f"nothing to slim: {who} more than {limit:,} characters"
        summaries = [_summary(own, self._chars(draft, own)) for own in done.values()]
        paths = list(dict.fromkeys(fitted))
        summaries += (
            [f"slimmed {paths[0] if len(paths) == 1 else counted(len(paths), 'file')}"] if paths else []
        )
        return "; ".join(summaries) or "nothing can move"

    def _make_room(
        self, draft: Draft, context: Context, part: Part, contexts: Sequence[Context]
    ) -> list[str]:
        """Out of the file itself, and then out of those between it and the top. Returns those it changed."""
        if self._over(draft, context, part) <= 0:
            return []
        later = [each for each in context.sharing_with(part) if each.loads is not Loads.ALWAYS]
        spared = [self._spare(draft, context, each, contexts) for each in later]
        changed = []
        for each in later if self._is_worth_it(draft, context, part, spared) else ():
            if (over := self._over(draft, context, part)) > 0:
                start = self._alone(draft, context, each, over, contexts)
                offers = choose(
                    start, Offers(draft, start).usual(), start.chars, start.chars, False, self._real
                )
                apply(draft, start, offers[:MOST_MOVES])
                changed += [each.path] if offers else []
        return changed

    def _spare(self, draft: Draft, context: Context, part: Part, contexts: Sequence[Context]) -> int:
        """The characters that can move out of one file."""
        offers = Offers(draft, self._alone(draft, context, part, 0, contexts)).usual()
        return saved(offer for offer in offers if offer.rank is not Rank.MANDATORY)

    def _is_worth_it(self, draft: Draft, context: Context, part: Part, spared: Sequence[int]) -> bool:
        """Whether most of it would then load. Moved text is reached only by a line that does.

        `spared` is what each file that shares its limit can give up, starting with itself.
        """
        left = len(draft.text(self._real(part.path)) or "") - spared[0]
        return any(spared) and 2 * (self._over(draft, context, part) - sum(spared)) < left

    def _over(self, draft: Draft, context: Context, part: Part) -> int:
        """About how many characters of it are past its limit, with what the draft has done so far."""
        text = "".join(draft.text(self._real(each.path)) or "" for each in context.sharing_with(part))
        if not (part.limit and (size := part.limit.measure(text))):
            return 0
        return ceil((size - part.limit.size) * len(text) / size)

    def _still_cut(self, draft: Draft, context: Context, parts: Sequence[Part]) -> Iterator[str]:
        for part in (part for part in parts if not is_outside(part.path)):
            file = self._index.file(part.path)
            is_fitted = file and file.role == roles.OPENCLAW_INDEX  # that is for `fit`
            if not is_fitted and self._over(draft, context, part) > 0:
                yield f"{context.name} still cuts {part.path}: {_WHAT_IS_LEFT}; shorten it yourself"

    def _alone(
        self, draft: Draft, context: Context, part: Part, over: int, contexts: Sequence[Context]
    ) -> Start:
        """One file as if it were the whole start, and `over` characters too long."""
        chars = len(draft.text(self._real(part.path)) or "")
        # The headroom is of the whole limit, however small this file's share is.
        over += int(part.limit.size * HEADROOM) if part.limit and part.limit.shared else 0
        only = part._replace(loads=Loads.ALWAYS, chars=max(chars, over), cut=over)
        alone = Context(context.agent, context.disk, [only])
        start = self._start(draft, context.agent, [alone, *contexts])
        return replace(start, later=part.loads is not Loads.ALWAYS)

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
        return Start(own, files, named, fixed, self._folder_of, self._ignored, self._linking)

    def _linking(self, paths: Collection[str]) -> list[MemoryFile]:
        return mentioning(self._project, self._index, map(stem, paths))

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
        return self._project.disk.unlinked(path)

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
    return f"{start.context.name} stays above {goal:,} characters: {_WHAT_IS_LEFT}" + (
        f"; {listed:,} describe skills, subagents and commands" if listed else ""
    )
