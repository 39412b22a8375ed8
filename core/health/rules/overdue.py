from collections.abc import Iterator

from memdesk.core.decay.moves import INVARIANTS
from memdesk.core.formats.continuity.facts import decays
from memdesk.core.health.common_fixes import ARCHIVE, PIN
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey


def idle_too_long(survey: Survey) -> Iterator[Hit]:
    window = survey.usage.policy.archive_window
    for fact in filter(decays, survey.facts):
        if (idle := survey.usage.idle(fact.bare_key) or 0) > window:
            fixes = (PIN,) if fact.under(INVARIANTS) else (ARCHIVE, PIN)
            yield about(fact, f"no recent log names it: idle {idle} > {window}", *fixes)


RULE = Rule(
    code="overdue",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="No log has named a fact for longer than `archive_window`, and it is not core, superseded "
    "or an open thread.",
    explanation="It loads in every session, yet no recent one used it. Archive it, or pin it if it must "
    "always hold.",
    title=("fact is overdue", "facts are overdue"),
    fixes=(ARCHIVE, PIN),
    in_folder=idle_too_long,
)
