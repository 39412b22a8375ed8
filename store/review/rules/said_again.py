from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memdesk.core.health.findings import Cause, Harm, Level, quoted
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.text import counted, digest
from memdesk.store.review.parts import ReviewParts

if TYPE_CHECKING:
    from memdesk.core.chats.lessons import Sighting
    from memdesk.store.chats.repeated import Repeated

_MOST_DAYS = 4


def repeated_rules(store: ReviewParts) -> "Iterator[Repeated]":
    lessons = [lesson for lesson in store.sightings.lessons() if lesson.quote]
    return store.repeated_rules.of(lessons) if lessons else iter(())


def said_since(store: ReviewParts) -> Iterator[Hit]:
    for rule in repeated_rules(store):
        if rule.later:
            cause = rule.unloaded or _contradicted(store, rule) or rule.crowded
            cause = cause or "it does load, so its words may be too weak or too narrow"
            said = f"you said this again in {sessions_and_days(rule.later)}"
            said += f", after it was written ({rule.written})"
            title = f"Said again: {quoted(rule.content, 70)}"
            yield about_rule(rule, f"{said}; likely cause: {cause}", title)


def about_rule(rule: "Repeated", message: str, title: str) -> Hit:
    """It holds none of the person's words, since a report may be shared. A new sighting ends a dismissal."""
    identity = digest(rule.key + rule.sightings[-1].message, 10)
    return Hit(
        rule.path,
        rule.line,
        message,
        rule.memory,
        (LOAD, REWORD) if rule.unloaded and not rule.is_cut else (REWORD,),
        target=rule.key,
        suggestion=rule.content,
        identity=identity,
        quote=rule.quote,
        cause=Cause(f"said:{identity}", title),
    )


def sessions_and_days(sightings: "Sequence[Sighting]") -> str:
    days = list(dict.fromkeys(str(each.time)[:10] for each in sightings))
    listed = ", ".join(days) if len(days) <= _MOST_DAYS else f"{days[0]} to {days[-1]}"
    return f"{counted(len(sightings), 'session')} ({listed})"


def _contradicted(store: ReviewParts, rule: "Repeated") -> str:
    for conflict in store.health.all("conflict"):
        places = [(conflict.path, conflict.line), *((other.path, other.line) for other in conflict.others)]
        if (rule.path, rule.line) in places:
            return "".join(
                [
                    f"{path}:{line} contradicts it"
                    for path, line in places
                    if (path, line) != (rule.path, rule.line)
                ][:1]
            )
    return ""


def _load(repair: Repair[ReviewParts]) -> None:
    lessons = {lesson.key: lesson for lesson in repair.store.sightings.lessons()}
    for finding in repair.findings:
        agents = [each.agent for each in reversed(lessons[finding.target].sightings) if each.agent]
        repair.store.staging.add_rule(repair.draft, finding.suggestion, finding.path, agents)


def _reword(repair: Repair[ReviewParts]) -> None:
    from memdesk.core.proposals import edit

    for finding in repair.findings:
        edit(repair.draft, repair.file(finding.path), finding.quote, repair.argument or finding.suggestion)


LOAD = Fix("load", "add it where the agents load it", "add {}", "rule", _load, Stage.LINES)
REWORD = Fix(
    "reword",
    "reword the rule",
    "reword {}",
    "rule",
    _reword,
    asks="the rule's new words",
    proposed=lambda _, finding: finding.quote,
    one_place=True,
    on_request=True,
)
RULE = Rule(
    code="said-again",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="You told your agent something after it had been written down as a rule.",
    explanation="The rule is not working. Your chats show it, and the message gives the likely cause: the "
    "rule does not load, is cut off, is contradicted, or is lost among too many others.",
    title=("rule had to be said again", "rules had to be said again"),
    fixes=(LOAD, REWORD),
    in_project=said_since,
    person_only=True,
)
