from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey


def repeated_state(survey: Survey) -> Iterator[Hit]:
    for file, outline in survey.files(roles.CONTINUITY):
        first: dict[str, int] = {}
        for key, _, line in outline.settings:
            if first.setdefault(key, line) != line:
                yield Hit(file.path, line, f"{key} stands at line {first[key]} too; keep one", detail=key)


RULE = Rule(
    code="duplicate-state-key",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="A key stands twice under `## Project State`.",
    explanation="The agent cannot tell which value holds. Keep one.",
    title=("key stands twice", "keys stand twice"),
    in_folder=repeated_state,
)
