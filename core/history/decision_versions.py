"""The versions of the decisions in one file, from its texts at each commit."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo

from memdesk.core.adoption import decision_status
from memdesk.core.evidence.steps import Step
from memdesk.core.history.matching import SIMILAR, likeness
from memdesk.core.history.snapshots import Snapshot, try_reading
from memdesk.core.history.standing_rules import words_of
from memdesk.core.memory import Memory
from memdesk.core.timeline.file_decisions import DecisionVersion


def decision_versions(
    decisions: Sequence[Memory], commits: Iterable[tuple[Step, Snapshot]], zone: tzinfo | None
) -> list[list[DecisionVersion]]:
    """For each decision, oldest first; `commits` come newest first. Markup and wrapping make no version."""
    found = [[_version(decision)] for decision in decisions]
    latest = list(decisions)
    for step, copy in commits:
        reading = try_reading(copy.file, copy.text, zone)
        # A note may have been marked as a decision only later.
        then = [*reading.decisions, *(m for m in reading.memories if not m.key)] if reading else []
        by_key = {old.key: old for old in reversed(then)}
        unclaimed = [by_key[key] for key in by_key.keys() - {decision.key for decision in latest} - {""}]
        for nth, decision in enumerate(latest):
            if old := by_key.get(decision.key) or _most_alike(decision, unclaimed):
                latest[nth], version = old, _version(old)._replace(at_ms=step.at_ms, commit=step.id)
                if _gist(version) == _gist(later := found[nth][-1]):
                    found[nth][-1] = later._replace(at_ms=step.at_ms, commit=step.id)
                else:
                    found[nth].append(version)
    return [versions[::-1] for versions in found]


def _version(decision: Memory) -> DecisionVersion:
    return DecisionVersion(decision.title, decision.text, decision_status(decision))


def _gist(version: DecisionVersion) -> object:
    return words_of(version.text), version.status


def _most_alike(decision: Memory, others: Sequence[Memory]) -> Memory | None:
    """An entry's key follows its words, and a section's its heading."""
    best = max(others, key=lambda other: likeness(other.text, decision.text), default=None)
    return best if best and decision.key and likeness(best.text, decision.text) >= SIMILAR else None
