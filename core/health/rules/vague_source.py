import re
from collections.abc import Iterator

from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip

_ONE_EVENT = compile_late(
    r"guess|[\w-]++: ?(?!(?:unknown|none|n/a|latest|current|today|now|this|\?++)$)\S.*", re.I
)


def source_without_event(survey: Survey) -> Iterator[Hit]:
    for memory in survey.live:
        if vague := [source for source in memory.stamp.sources if not _ONE_EVENT.fullmatch(source)]:
            yield about(
                memory, f'"{clip(vague[0], 60)}" names no single event, as task:T-812 or git:4be91c0 would'
            )


RULE = Rule(
    code="vague-source",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A source names no single event, such as `claude`.",
    explanation="Nobody can go back to it to see why the memory was written.",
    title=("source is vague", "sources are vague"),
    in_folder=source_without_event,
    quotes_text=True,
)
