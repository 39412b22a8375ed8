from collections.abc import Iterator
from dataclasses import replace

from memdesk.core.dismissal import CONFIRMED, Dismissal
from memdesk.core.formats.continuity.editor import close_threads
from memdesk.core.health.common_fixes import CONFIRM
from memdesk.core.health.findings import Finding, Harm, Level
from memdesk.core.health.fix import Fix, Repair
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey


def _close(repair: Repair[object]) -> None:
    close_threads(repair.draft, repair.memories())


def _confirm(repair: Repair[object]) -> None:
    def for_another_window(finding: Finding) -> Dismissal:
        usage = repair.lookups.usage(finding.home)
        return Dismissal(CONFIRMED, logs=len(usage.logs) + max(usage.policy.thread_stale_window + 1, 1))

    repair.dismiss(for_another_window)


CLOSE = Fix("close", "close the thread", "close {}", "thread", _close)
STILL_OPEN = replace(CONFIRM, label="confirm that it is still open", apply=_confirm)


def forgotten_thread(survey: Survey) -> Iterator[Hit]:
    window = survey.usage.policy.thread_stale_window
    for fact in survey.facts:
        idle = survey.usage.idle(fact.bare_key) or 0
        if fact.live and fact.get("thread") == "open" and idle > window:
            message = f"an open thread that no recent log names: idle {idle} > {window}"
            yield about(fact, message, CLOSE, STILL_OPEN)


RULE = Rule(
    code="thread-stale",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="No log has named an open thread for longer than `thread_stale_window`.",
    explanation="The work may be finished or dropped. Close the thread, or confirm that it is still open.",
    title=("open thread has gone quiet", "open threads have gone quiet"),
    fixes=(CLOSE, STILL_OPEN),
    in_folder=forgotten_thread,
)
