from collections.abc import Iterator

from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import Survey
from memdesk.core.known import GIT, MTIME
from memdesk.core.memory import FACT
from memdesk.store.review.parts import ReviewParts


def _stamp(repair: Repair[ReviewParts]) -> str:
    return repair.store.stamping.stamp(repair.draft, repair.memories())


STAMP = Fix("stamp", "stamp from git", "stamp {}", "memory", _stamp, Stage.LINES)


def no_time(survey: Survey) -> Iterator[Hit]:
    for memory in survey.live:
        evidence = memory.known and memory.known.source != MTIME  # any copy or checkout moves an mtime
        if memory.stamp.written.absent and not evidence and traits(memory.file).stamped:
            what = (
                "its footer has no created"
                if memory.format == FACT
                else "it does not say when it was written"
            )
            yield about(memory, what)


def dated_by_git(store: ReviewParts) -> Iterator[Hit]:
    """They are no trouble as they are, so they draw no hint."""
    for memory in store.stamping.undated():
        if memory.known.source == GIT:
            yield about(memory, "only git says when it was written", STAMP)


RULE = Rule(
    code="unstamped",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="A memory gives no time of writing, and only its file's modification time hints at one.",
    explanation="Its order against other memories is unknown. Once it is committed, `memdesk fix "
    "unstamped` writes the day from git into it, and into every other memory that git dates.",
    title=("memory has no time", "memories have no time"),
    fixes=(STAMP,),
    in_folder=no_time,
    also_fixes=dated_by_git,
)
