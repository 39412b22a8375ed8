from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level, quoted
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.staging import MIN_SESSIONS
from memdesk.store.review.parts import ReviewParts
from memdesk.store.review.rules.said_again import LOAD, REWORD, about_rule, repeated_rules, sessions_and_days


def out_of_reach(store: ReviewParts) -> Iterator[Hit]:
    for rule in repeated_rules(store):
        if rule.unloaded and not rule.later and len(rule.sightings) >= MIN_SESSIONS:
            message = f"you said this in {sessions_and_days(rule.sightings)}, and {rule.unloaded}"
            yield about_rule(rule, message, f"Often said, not loaded: {quoted(rule.content, 70)}")


RULE = Rule(
    code="said-often",
    level=Level.HINT,
    harm=Harm.UNLOADED,
    summary="You told your agent something in several sessions, and its rule does not load at the start.",
    explanation="Nothing shows that you said it after the rule was written. But you needed it often, and the "
    "agent does not start with it.",
    title=("rule that you often need does not load", "rules that you often need do not load"),
    fixes=(LOAD, REWORD),
    in_project=out_of_reach,
    in_inbox=True,
    person_only=True,
)
