from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey


def long_closed_threads(survey: Survey) -> Iterator[Hit]:
    limit = survey.usage.policy.closed_narrative_max_lines
    closed = [memory for memory in survey.facts if memory.get("thread") == "closed"]
    lines = sum(fact.end - fact.start - sum(not line for line in fact.text.split("\n")) for fact in closed)
    if lines > limit:
        longest = max(closed, key=lambda fact: fact.end - fact.start)
        message = f"closed threads fill {lines:,} lines, over {limit:,}; condense {longest.id} first"
        yield Hit(longest.path, longest.line, message)


RULE = Rule(
    code="closed-thread-bloat",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="Closed threads fill more lines than the policy allows.",
    explanation="Finished work still loads in every session. Condense the longest thread first.",
    title=("layer is heavy with closed threads", "layers are heavy with closed threads"),
    in_folder=long_closed_threads,
)
