"""Gives the inbox's grouping what it needs: how each file loads, how often it is opened, and subjects."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache

from memdesk.core.health.findings import Finding
from memdesk.core.health.inbox import Grouping
from memdesk.core.inbox_item import Item
from memdesk.store.agents.contexts import Contexts
from memdesk.store.chats.note_use import NoteUse
from memdesk.store.review.registry import all_rules
from memdesk.store.review.subject_causes import SubjectCauses


@dataclass
class Grouper:
    _contexts: Contexts
    _note_use: NoteUse
    _subject_causes: SubjectCauses

    def hints(self) -> list[str]:
        """The codes whose hints are in the inbox too."""
        return [code for code, rule in all_rules().items() if rule.in_inbox]

    def items(self, findings: Iterable[Finding], joined_before: Set[str]) -> list[Item]:
        return self._grouping().items(self._subject_causes.given_to(findings), joined_before)

    def parts(self, findings: Iterable[Finding]) -> list[Item]:
        return self._grouping().parts(self._subject_causes.given_to(findings))

    def _grouping(self) -> Grouping:
        loadings, opened = self._contexts.loadings(), self._note_use.opened()
        return Grouping(
            all_rules(), cache(lambda path: loadings.of(path).loads), lambda path: opened.get(path, 0)
        )
