from collections.abc import Iterator

from memdesk.core.health.findings import Cause, Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.memory import is_outside
from memdesk.store.review.parts import ReviewParts


def _slim(repair: Repair[ReviewParts]) -> str:
    agents = dict.fromkeys(finding.suggestion for finding in repair.findings)
    cut = {finding.path for finding in repair.findings}
    return repair.store.slimming.slim(repair.draft, list(agents), cut=cut)


SLIM = Fix("slim", "move sections to where they load when needed", "slim {}", "start", _slim, Stage.LAST)
"""For a hit whose `suggestion` is the agent."""
_STAYS = (
    "The more an agent is told in every session, the more of it goes unheeded. Nothing here can be moved, as "
    "with a memory bank, which is read whole: shorten them, or dismiss this if you do not use that agent."
)


def over_budget(store: ReviewParts) -> Iterator[Hit]:
    budget = store.project.settings.context_budget
    for context in (context for context in store.contexts.summary() if context.chars > budget):
        heaviest = max(context.at_start, key=lambda part: (not is_outside(part.path), part.chars))
        title = f"{context.name} starts with {context.chars:,} characters"
        message = (
            f"{title}, over the budget of {budget:,}; {heaviest.chars - heaviest.cut:,} are in this file"
        )
        movable = any(weight.offers for weight in store.slimming.weights(context.agent))
        yield Hit(
            heaviest.path,
            1,
            message,
            fixes=(SLIM,) if movable else (),
            suggestion=context.agent,
            detail=context.agent,
            cause=Cause(f"heavy:{context.agent}", title, "" if movable else _STAYS),
        )


RULE = Rule(
    code="heavy-context",
    level=Level.HINT,
    harm=Harm.UNLOADED,
    summary="An agent starts with more characters than `context_budget`.",
    explanation="The more an agent is told in every session, the more of it goes unheeded. Slimming moves "
    "sections, word for word, to where they load when they are needed.",
    pane="context",
    title=("agent starts with too much", "agents start with too much"),
    fixes=(SLIM,),
    in_project=over_budget,
    signature=lambda store: (store.index.generation, store.project.settings.context_budget),
    in_inbox=True,
    person_only=True,
)
