"""The claims that were checked against the code: taking them, and seeing whether their proofs still stand."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from memdesk.core.audit.claim_marks import CLAIM, QUOTE, REASON, Claim, decode_claim
from memdesk.core.errors import Malformed, Refused
from memdesk.core.memory import Memory, is_outside
from memdesk.core.plan import Mark, Plan
from memdesk.core.text import counted, digest, words_of
from memdesk.store.files.project import Project
from memdesk.store.index.pages import Pages
from memdesk.store.index.tables import Index
from memdesk.store.record.marks import Marks

if TYPE_CHECKING:
    from memdesk.core.audit.citing import Cited
    from memdesk.core.audit.claims import Checked
    from memdesk.core.conflicts.placing import Page
    from memdesk.core.packets import Receipt
    from memdesk.store.audit.privacy import Privacy
    from memdesk.store.writing.writer import Writer

_TELLING_LENGTH = 5


@dataclass
class CheckedClaims:
    """Every `check` asks, and most projects have no claims, so what reads them is imported late."""

    _project: Project
    _index: Index
    _marks: Marks
    _pages: Pages
    _get_writer: Callable[[], "Writer"]
    _get_privacy: Callable[[], "Privacy"]

    def __post_init__(self) -> None:
        self._last: tuple[object, list[Checked]] = None, []

    def claims(self) -> "list[Checked]":
        """Those whose passage and proof both stand, true and false."""
        return [claim for claim in self.all() if claim.proved]

    def all(self) -> "list[Checked]":
        """Those whose passage stands."""
        if not (stored := self._stored()):
            return []
        top = self._project.root.top or self._project.root.folder
        quoted = {claim.proof.path for own in stored.values() for claim in own if claim.proof.how == QUOTE}
        watched = [_stat(top / path) for path in (".git/index", ".git/HEAD", *sorted(quoted))]
        if (state := (stored, self._index.generation, watched)) != self._last[0]:
            self._last = state, list(self._sought(stored, self._pages.of))
        return self._last[1]

    def hand_in(self, claims: Sequence[Any], paths: Collection[str] | None = None) -> "Receipt":
        """Keeps those with a proof. `paths` are the memory files that they may be about; by default any."""
        from memdesk.core.answers import MOST_ITEMS, echoed, sifted
        from memdesk.core.audit.claims import checked_claim, copies
        from memdesk.core.packets import Receipt
        from memdesk.store.audit.tracked_code import TrackedCode

        if len(claims) > MOST_ITEMS:
            raise Refused(f"these are {len(claims):,} claims, and the limit is {MOST_ITEMS}")
        code, fresh = TrackedCode(self._project, self._index), cache(self._pages.fresh)

        def page(path: str) -> "Page":
            if paths is not None and path not in paths:
                raise Refused(f"{echoed(path)} is no memory file of the packet")
            if "\0" in path or not self._index.file(path):
                raise Refused(f"{echoed(path)} is no memory file of this project")
            return fresh(path)

        accepted, dropped = sifted(claims, "claim", lambda given: checked_claim(given, page, code))
        accepted = list(self._without_private_words(accepted, paths, fresh))
        repeated = [copy for each in accepted for copy in copies(*each, paths or (), fresh)]
        known = list(self._sought(self._stored(), fresh)) if accepted else []
        marks = list(self._changes([*accepted, *repeated], known))
        if new := sum(mark.value is not None for mark in marks if mark.kind == CLAIM):
            plan = Plan(f"checked {counted(new, 'claim')} against the code", marks=tuple(marks))
            self._get_writer().apply(plan, "agent")
        return Receipt(len(accepted), min(new, len(accepted)), dropped)

    def removal(self, claim: "Checked") -> Mark:
        return Mark(claim.path, CLAIM, claim.key, None)

    def _without_private_words(
        self,
        accepted: "list[tuple[Cited, Claim]]",
        paths: Collection[str] | None,
        page: "Callable[[str], Page]",
    ) -> "Iterator[tuple[Cited, Claim]]":
        """A claim may be shared, so its subject and its fix take no word that only a private file has."""
        read = [file.path for file in self._index.files()] if paths is None else list(paths)
        private = (
            {path for group in self._get_privacy().set_apart(read) for path in group} if accepted else set()
        )

        def words(own: Iterable[str]) -> set[str]:
            return {word for path in own for word in words_of(" ".join(page(path).lines))}

        hidden = words(private) - words(set(read) - private) if private else set()
        for cited, claim in accepted:
            own = (
                set()
                if cited.path in private
                else hidden - words_of(f"{claim.proof.path} {claim.proof.words}")
            )
            telling = {word for word in own if len(word) >= _TELLING_LENGTH}
            claim = claim._replace(subject="") if telling & words_of(claim.subject) else claim
            yield cited, claim._replace(old="", new="") if telling & words_of(claim.new) else claim

    def _memory(self, cited: "Cited") -> Memory | None:
        line = cited.passage.line
        above = self._index.memories("path = ? AND line <= ? ORDER BY line DESC LIMIT 1", cited.path, line)
        return next((memory for memory in list(above) if line <= memory.end), None)

    def _changes(self, accepted: "list[tuple[Cited, Claim]]", known: "list[Checked]") -> Iterator[Mark]:
        """A claim takes the place of one on the same words, unless that one stands and says the same."""
        taken: set[str] = set()
        for cited, given in accepted:
            path, root = cited.path, self._project.root
            inside = os.path.normpath(os.path.join(root.prefix, path)).replace(os.sep, "/")
            claim = given._replace(project=root.project) if is_outside(path) else given._replace(path=inside)
            near = [old for old in known if (old.path, old.passage.span) == (path, cited.passage.span)]
            near = [old for old in near if old.quote in claim.quote or claim.quote in old.quote]
            same = (old.proved and old.holds == claim.holds and (old.fix or not cited.fix) for old in near)
            if claim.key in taken or any(same):
                continue
            taken.add(claim.key)
            for old in near:
                if old.key not in taken and (not old.proved or old.holds == claim.holds):
                    yield self.removal(old)
            yield Mark(path, CLAIM, claim.key, claim._replace(reason="").encoded())
            # With the quote, by which `forget` finds it.
            said = {"quote": claim.quote, "reason": claim.reason}
            yield Mark(path, REASON, claim.key, json.dumps(said, ensure_ascii=False))

    def _stored(self) -> dict[str, dict[Claim, str]]:
        """By file, each with its key. One's own follow their file when it moves; the team's name it."""
        root, disk = self._project.root, self._project.disk
        if not (root.top and (values := self._marks.all(CLAIM))):
            return {}
        own = {key: path for path, marks in self._marks.by_file(CLAIM).items() for key in marks}
        found: dict[str, dict[Claim, str]] = {}
        reasons = {key: json.loads(value)["reason"] for key, value in self._marks.all(REASON).items()}
        for key, value in sorted(values.items()):
            with suppress(Malformed):  # reported where the shared folder is read
                claim = decode_claim(value)._replace(reason=reasons.get(key, ""))
                if not claim.project or claim.project == root.project:
                    found.setdefault(own.get(key) or disk.shown(root.top / claim.path), {})[claim] = key
        return found

    def _sought(
        self, stored: dict[str, dict[Claim, str]], page: "Callable[[str], Page]"
    ) -> "Iterator[Checked]":
        from memdesk.core.audit.claims import Checked, opening_of, standing
        from memdesk.core.audit.proofs import Search, Shown
        from memdesk.core.past import kept_as_history
        from memdesk.store.audit.tracked_code import TrackedCode

        history = cache(lambda path: kept_as_history(page(path).lines))
        found = [
            (key, claim, cited)
            for path, own in stored.items()
            if self._index.file(path) and not self._project.settings.excludes(path)
            for claim, key in own.items()
            if (cited := standing(path, claim, own, page(path)))
            if cited.passage.span.start not in history(path)
        ]
        code = TrackedCode(self._project, self._index, checking=True)
        seek = cache(Search(code, [claim.proof for _, claim, _ in found]).seek)

        def from_root(shown: Shown) -> Shown:
            return shown._replace(path=code.shown(shown.path) or ".")

        for key, claim, cited in sorted(found, key=lambda each: (each[2].path, each[2].passage.span)):
            stands, shown, now = seek(claim.proof)
            said = claim.quote, claim.holds, claim.reason, claim.subject, cited.fix
            one_proof = digest(repr(shown[:2] if shown.line else claim.proof), 12)
            proof = from_root(shown), one_proof, stands, now and from_root(now)
            place = cited.path, cited.passage, self._memory(cited), *opening_of(cited, page(cited.path))
            yield Checked(key, *place, *said, *proof)


def _stat(path: os.PathLike[str]) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        found = os.stat(path)
        return found.st_size, found.st_ctime_ns
    return None
