"""Turns any number of findings into a few decisions, the most harmful first."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from memdesk.core.formats.loading import Loads
from memdesk.core.grouping import grouped
from memdesk.core.health.common_fixes import DISMISS, SNOOZE
from memdesk.core.health.findings import Finding, Harm, Level
from memdesk.core.health.rule import Rule
from memdesk.core.inbox_item import USUAL, Action, Item
from memdesk.core.patterns import compile_late
from memdesk.core.secrets import redacted
from memdesk.core.text import clip, counted, digest, squeeze

MOST_ITEMS = 20
"""A person has about 25 decisions in them, and a few more come up on the way."""
_MOST_FROM_ONE_FILE = 3
_FIELD = compile_late(r"\{(count|targets)(?: ([a-z ]+))?\}")
_LOADS = list(Loads)


class _Decision(NamedTuple):
    """The smallest thing to answer. Those of one `kind` take the same answer, and may be joined."""

    key: str
    kind: str
    order: tuple[int, ...]
    findings: list[Finding]


@dataclass
class Grouping:
    """`opened` says in how many sessions an agent has opened a file."""

    rules: Mapping[str, Rule]
    loads: Callable[[str], Loads]
    opened: Callable[[str], int]

    def items(self, findings: Iterable[Finding], joined_before: Set[str] = frozenset()) -> list[Item]:
        """What was one item before stays one, so that the list never grows as it is worked through."""
        due = [f for f in findings if f.level is not Level.HINT or self.rules[f.code].in_inbox]
        groups = {decision.key: [decision] for decision in self._decisions(due)}
        self._join(groups, self._by_file, joined_before, lambda own: len(own) > _MOST_FROM_ONE_FILE)
        self._join(groups, self._by_kind, joined_before, lambda own: self._is_leftover(own[0]))
        self._join(groups, self._by_harm, joined_before, lambda _: False)
        ordered = sorted(groups.items(), key=lambda group: min(decision.order for decision in group[1]))
        return [self._item(key, own) for key, own in ordered]

    def parts(self, findings: Sequence[Finding]) -> list[Item]:
        """The list that an item opens into: its decisions, or else its findings."""
        decisions = self._decisions(findings)
        if len(decisions) == 1:
            alone = (finding._replace(cause=None) for finding in findings)
            decisions = [_Decision(f.key, "", (), [f]) for f in alone]
        return [self._item(decision.key, [decision]) for decision in decisions]

    def _join(
        self,
        groups: dict[str, list[_Decision]],
        key_of: Callable[[_Decision], str],
        joined_before: Set[str],
        always: Callable[[list[_Decision]], bool],
    ) -> None:
        """Joins the groups that share a key, the least harmful first, while there are too many."""
        sharing = grouped(list(groups), lambda name: key_of(groups[name][0]))
        sharing.pop("", None)
        for key, names in sorted(sharing.items(), key=lambda each: groups[each[1][0]][0].order, reverse=True):
            own = [decision for name in names for decision in groups[name]]
            if _id(key) in joined_before or always(own) or (names[1:] and len(groups) > MOST_ITEMS):
                for name in names:
                    del groups[name]
                groups[key] = own

    def _decisions(self, findings: Iterable[Finding]) -> list[_Decision]:
        found = []
        for key, own in grouped(findings, _decision_key).items():
            first, paths = own[0], {path for finding in own for path in finding.paths}
            band = min(_band(finding.harm, self._most(finding.paths)) for finding in own)
            what = first.cause.key.partition(":")[0] if first.cause else first.code
            kind = f"{band} {self._most(paths)} {what} {first.usual} {first.sure}"
            order = (
                band,
                list(Level).index(first.level),
                -max(map(self.opened, paths)),
                not first.sure,
                -len(own),
            )
            found.append(_Decision(key, kind, order, own))
        return sorted(found, key=lambda decision: decision.order)

    def _most(self, paths: Iterable[str]) -> Loads:
        return min(map(self.loads, paths), key=_LOADS.index)

    def _is_loaded(self, decision: _Decision) -> bool:
        return self._most(decision.findings[0].paths) in (Loads.ALWAYS, Loads.GLOB)

    def _is_leftover(self, decision: _Decision) -> bool:
        return not (self._is_loaded(decision) or decision.findings[0].cause)

    def _by_file(self, decision: _Decision) -> str:
        first = decision.findings[0]
        return f"{decision.kind} in {first.path}" if self._is_loaded(decision) and not first.cause else ""

    def _by_kind(self, decision: _Decision) -> str:
        return decision.kind

    def _by_harm(self, decision: _Decision) -> str:
        return "" if decision.findings[0].sure else f"all of {decision.order[0]}"

    def _item(self, key: str, decisions: Sequence[_Decision]) -> Item:
        findings = [finding for decision in decisions for finding in decision.findings]
        first, paths = findings[0], tuple(dict.fromkeys(path for f in findings for path in f.paths))
        causes = (finding.cause.why for finding in findings[:1] if finding.cause and finding.cause.why)
        explanations = dict.fromkeys(self.rules[finding.code].explanation for finding in findings)
        fixes = self._fixes(findings)
        return Item(
            _id(key),
            clip(squeeze(redacted(self._title(decisions, findings))), 200),
            redacted(next(causes, " ".join(list(explanations)[:2]))),
            self._most(paths),
            min((finding.level for finding in findings), key=list(Level).index),
            *self._where(first),
            fixes[0].name if any(finding.usual for finding in findings) else "",
            tuple(finding.key for finding in findings),
            paths,
            (*fixes, Action(SNOOZE.name, SNOOZE.label), Action(DISMISS.name, DISMISS.label)),
        )

    def _where(self, finding: Finding) -> tuple[str, str]:
        if finding.cause and finding.cause.pane:
            return finding.cause.pane, finding.cause.key.partition(":")[2]
        pane = self.rules[finding.code].pane
        return pane, finding.key if pane == Rule.pane else finding.target or finding.id

    def _title(self, decisions: Sequence[_Decision], findings: Sequence[Finding]) -> str:
        first, paths = findings[0], {finding.path for finding in findings}
        where = short_name(first.path) if len(paths) == 1 else counted(len(paths), "file")
        if len({decision.kind for decision in decisions}) > 1:
            return f"{len(findings):,} other findings, in {where}"
        if first.cause and (findings[1:] or not _FIELD.search(first.cause.title)):
            title = _filled(first.cause.title, decisions[0].findings)
            return title + f", and {len(decisions) - 1:,} more like it" * (len(decisions) > 1)
        if len(findings) == 1:
            return f"{where}: {first.fact or first.message}"
        what = counted(len(findings), *self.rules[first.code].title)
        return f"{where}: {what}" if len(paths) == 1 else f"{what}, in {where}"

    def _fixes(self, findings: Sequence[Finding]) -> list[Action]:
        """The usual one first. A fix that only some of them have is for those, and says how many."""
        rules = (self.rules[code] for code in dict.fromkeys(finding.code for finding in reversed(findings)))
        labels = {fix.name: fix.label for rule in rules for fix in rule.fixes}
        offered = Counter(name for finding in findings for name in finding.fixes)
        usual = sorted({finding.usual for finding in findings} - {""})

        def action(name: str, label: str, count: int, sure: bool = False) -> Action:
            return Action(name, label + f" ({count:,} of {len(findings):,})" * (count < len(findings)), sure)

        others = [action(name, labels[name], count) for name, count in offered.items() if [name] != usual]
        if not usual:
            return others
        name, label = usual[0] if len(usual) == 1 else USUAL, ", or ".join(labels[name] for name in usual)
        ready, sure = sum(bool(f.usual) for f in findings), all(finding.sure for finding in findings)
        return [action(name, label, ready, sure), *others]


def short_name(path: str) -> str:
    """With its folder where the name alone says little."""
    *folders, name = path.split("/")
    return f"{folders[-1]}/{name}" if folders and name.isascii() and name[:2].isupper() else name


def _filled(title: str, findings: Sequence[Finding]) -> str:
    counts = {"count": len(findings), "targets": len({finding.target for finding in findings})}
    return _FIELD.sub(lambda it: counted(counts[it[1]], it[2]) if it[2] else f"{counts[it[1]]:,}", title)


def _id(key: str) -> str:
    return digest(key, 8)


def _decision_key(finding: Finding) -> str:
    if finding.cause:
        return finding.cause.key
    if finding.sure:
        return f"sure {finding.code} {finding.usual}"
    return f"{finding.code} {finding.path} {finding.target}" if finding.removed else finding.key


def _band(harm: Harm, loads: Loads) -> int:
    """What is wrong in text that always loads comes before what fails to load, and the rest after that."""
    if harm is Harm.WRONG and loads is not Loads.ALWAYS:
        return 10 * Harm.UNLOADED + _LOADS.index(loads)
    return 10 * harm
