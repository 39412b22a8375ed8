"""Follows the standing rules of instruction files through git, to the commits that decided something."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memdesk.core.evidence.steps import Step
from memdesk.core.formats.registry import traits
from memdesk.core.grouping import grouped
from memdesk.core.history.snapshots import Snapshot
from memdesk.core.history.standing_rules import is_order, restates, reverses, statements, words_of
from memdesk.core.text import clip, counted
from memdesk.core.timeline.file_decisions import DecisionVersion, RuleCommit
from memdesk.core.timeline.model import EntryStatus

ADDED, REVERSED, REMOVED, REWORDED = "Added", "Changed", "Removed", "Reworded"
_KINDS = (REVERSED, ADDED, REMOVED)
_ALIKE, _TITLE, _FEW = 65, 110, 3
_Sides = Sequence[tuple[Snapshot, Snapshot]]


class _Wording(NamedTuple):
    """`text` is empty once the rule has gone. `number` counts the steps."""

    number: int
    step: Step
    how: str
    text: str


class _Said(NamedTuple):
    path: str
    text: str
    is_rule: bool


class _Side:
    """The changed files before or after a step. `said` has their statements, by their words.

    A skill is a procedure and has no rules, but one that moves there has not been removed.
    """

    def __init__(self, files: Sequence[Snapshot]) -> None:
        self._files = files
        self.said = {
            words: _Said(file.file.path, text, is_rule and not traits(file.file).kind)
            for file in files
            for words, (text, is_rule) in statements(file.text or "").items()
        }

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(words_of(file.text or '') for file in self._files)} "

    def holds(self, words: str) -> bool:
        return f" {words} " in self._words


@dataclass(eq=False)
class _Rule:
    path: str
    wordings: list[_Wording] = field(default_factory=list)


def rule_commits(
    history: Iterable[tuple[Step, _Sides]],
    today: Iterable[str],
    subjects: Callable[[list[str]], Mapping[str, str]],
) -> Iterator[RuleCommit]:
    """`history` is oldest first, and `today` has the files' texts. A commit is one decision at most."""
    standing: dict[str, _Rule] = {}
    decided: list[tuple[int, Step, list[_Rule], bool]] = []
    for number, (step, sides) in enumerate(history):
        if rules := [r for r in _follow(standing, number, step, sides) if r.wordings[-1].how != REWORDED]:
            imported = all(old.text is None for old, new in sides if new.file.path in {r.path for r in rules})
            decided.append((number, step, rules, imported))
    now = " ".join(map(words_of, today))
    for words, rule in standing.items():
        if words not in now:  # lost in a merge, or changed since the last commit
            last = rule.wordings[-1]
            rule.wordings.append(_Wording(2**31, Step("", (), (), at_ms=last.step.at_ms), REMOVED, ""))
    named = subjects([step.id for _, step, rules, _ in decided if len(rules) > _FEW])
    return (_rule_commit(*each, named.get(each[1].id, "")) for each in decided)


def _follow(standing: dict[str, _Rule], number: int, step: Step, sides: _Sides) -> Iterator[_Rule]:
    """Notes what one step did to each rule. Words that only moved, or were set out anew, did not change."""
    old, new = (_Side([pair[side] for pair in sides]) for side in (0, 1))
    gone, come = old.said.keys() - new.said.keys(), new.said.keys() - old.said.keys() - standing.keys()
    pairs = _most_alike([w for w in old.said if w in gone], [w for w in new.said if w in come])
    for was, now in pairs.items():
        if old.said[was].is_rule or new.said[now].is_rule:
            rule = standing[now] = _take(standing, was, old.said[was], number, step)
            how = REVERSED if reverses(old.said[was].text, new.said[now].text) else REWORDED
            rule.path = new.said[now].path
            rule.wordings.append(_Wording(number, step, how, new.said[now].text))
            yield rule
    for words, said in old.said.items():
        if words in gone and words not in pairs and said.is_rule and not new.holds(words):
            rule = _take(standing, words, said, number, step)
            # Several rules may have been condensed into one sentence.
            now = next((w for w in new.said if w in come and restates(said.text, new.said[w].text)), "")
            rule.wordings.append(
                _Wording(number, step, REWORDED if now else REMOVED, now and new.said[now].text)
            )
            if now:
                pairs[words] = now
                standing.setdefault(now, rule)
            yield rule
    for words, said in new.said.items():
        if words in come and said.is_rule and words not in pairs.values() and not old.holds(words):
            standing[words] = _Rule(said.path, [_Wording(number, step, ADDED, said.text)])
            yield standing[words]


def _take(standing: dict[str, _Rule], words: str, said: _Said, number: int, step: Step) -> _Rule:
    """One that was not followed until now stood there by this commit."""
    if words in standing:
        return standing.pop(words)
    return _Rule(said.path, [_Wording(number - 1, step._replace(id=""), REWORDED, said.text)])


def _most_alike(gone: Sequence[str], come: Sequence[str]) -> dict[str, str]:
    from rapidfuzz import fuzz, process

    scored = [
        (-score, old, new)
        for old in gone
        for new, score, _ in process.extract(old, come, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=3)
    ]
    pairs: dict[str, str] = {}
    for _, old, new in sorted(scored):
        if old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _rule_commit(number: int, step: Step, rules: Sequence[_Rule], imported: bool, subject: str) -> RuleCommit:
    """A few changes are named by the most telling one, and many by the commit."""
    changes = sorted(
        (_change(rule, number) for rule in rules),
        key=lambda each: (_KINDS.index(each[0]), not is_order(each[2] or each[1])),
    )
    path, count = Counter(rule.path for rule in rules).most_common(1)[0][0], counted(len(rules), "rule")
    _, was, now = changes[0]
    if len(rules) <= _FEW:
        title = clip(now or f"Removed: {was}", _TITLE) + f" (and {len(rules) - 1} more)" * (len(rules) > 1)
    else:
        title = f"{path} begins, with {count}" if imported else f"{clip(subject, _TITLE) or path} ({count})"
    text = "\n".join(
        f"- {how}: {now or was}" + f" (was: {was})" * bool(was and now) for how, was, now in changes
    )
    return RuleCommit(path, step.id, step.at_ms, title, text, list(_versions(rules, number, title)))


def _change(rule: _Rule, number: int) -> tuple[str, str, str]:
    """What that step did, with the text before and after it."""
    nth = max(nth for nth, wording in enumerate(rule.wordings) if wording.number == number)
    return rule.wordings[nth].how, rule.wordings[nth - 1].text if nth else "", rule.wordings[nth].text


def _versions(rules: Sequence[_Rule], number: int, title: str) -> Iterator[DecisionVersion]:
    """It stands while any of its rules does. Once a later commit reverses one, that one has left it."""
    texts: dict[_Rule, str] = {}
    replaced: set[_Rule] = set()
    changes = grouped(((rule, w) for rule in rules for w in rule.wordings), lambda each: each[1].number)
    for later in sorted(changes):
        if not (own := [(rule, wording) for rule, wording in changes[later] if rule not in replaced]):
            continue
        texts |= {rule: wording.text for rule, wording in own}
        replaced |= {rule for rule, wording in own if wording.how == REVERSED and later > number}
        ended = EntryStatus.SUPERSEDED if replaced else EntryStatus.REVERTED
        status = EntryStatus.ADOPTED if any(texts[rule] for rule in texts.keys() - replaced) else ended
        lines, step = dict.fromkeys(texts[rule] for rule in rules if texts.get(rule)), own[0][1].step
        text = "\n".join("- " * (len(rules) > 1) + line for line in lines)
        yield DecisionVersion(title, text, status, step.at_ms, step.id)
