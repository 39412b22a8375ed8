from collections.abc import Iterator

from memdesk.core.decay.moves import INVARIANTS
from memdesk.core.formats.continuity.facts import decays
from memdesk.core.formats.continuity.footers import tier_of
from memdesk.core.health.common_fixes import ARCHIVE, PIN
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey


def named_by_no_log(survey: Survey) -> Iterator[Hit]:
    for fact in survey.facts:
        if fact.live and tier_of(fact.fields) != "core" and not survey.usage.uses(fact.bare_key):
            fixes = (ARCHIVE, PIN) if decays(fact) and not fact.under(INVARIANTS) else ()
            yield about(fact, "no session log names it, so it never decays", *fixes)


RULE = Rule(
    code="never-used",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="No session log names a fact.",
    explanation="Idleness is counted from the last log that names a fact, so this one never decays.",
    title=("fact is named by no log", "facts are named by no log"),
    fixes=(ARCHIVE, PIN),
    in_folder=named_by_no_log,
)
