from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import AgentSurvey


def past_write_limit(agents: AgentSurvey) -> Iterator[Hit]:
    for context in agents.contexts:
        for part in context.parts:
            limit = part.limit
            if limit and not limit.cuts and part.chars > limit.size + 1:  # a last line end is free
                message = f"it has {part.chars:,} characters, and {context.name} adds nothing past {limit}"
                yield Hit(part.path, 1, message)


RULE = Rule(
    code="over-limit",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="A Hermes file is past its limit.",
    explanation="Hermes adds nothing to the file until it is shorter.",
    title=("file is past its limit", "files are past their limits"),
    for_agents=past_write_limit,
)
