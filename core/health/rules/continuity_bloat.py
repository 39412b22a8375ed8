from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.formats.continuity.facts import in_open_thread
from memdesk.core.formats.continuity.footers import tier_of
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey


def too_much(survey: Survey) -> Iterator[Hit]:
    policy = survey.usage.policy
    facts = sum(tier_of(fact.fields) != "core" and not in_open_thread(fact) for fact in survey.facts)
    for file, outline in survey.files(roles.CONTINUITY):
        for count, limit, what in (
            (facts, policy.continuity_max_facts, "facts that decay"),
            (outline.line_count, policy.continuity_max_lines, "lines"),
        ):
            if count > limit:
                message = f"{count:,} {what}, over the policy's {limit:,}; archive or condense some"
                yield Hit(file.path, 1, message, detail=what)


RULE = Rule(
    code="continuity-bloat",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="`continuity.md` has more facts or lines than the policy allows.",
    explanation="It loads in every session. Archive or condense some of it.",
    title=("limit of the policy is passed", "limits of the policy are passed"),
    in_folder=too_much,
)
