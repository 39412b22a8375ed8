from collections.abc import Iterator

from memdesk.core.health.findings import Cause, Harm, Level, quoted
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.memory import CANDIDATE
from memdesk.core.staging import CODE, MAX_PROMOTED_LENGTH
from memdesk.store.review.parts import ReviewParts


def eligible(store: ReviewParts) -> Iterator[Hit]:
    if not store.index.value("SELECT 1 FROM memories WHERE format = ? LIMIT 1", CANDIDATE):
        return
    for staged in store.staging.candidates(rejected_too=True):
        if not staged.obstacle:
            fixes = (PROMOTE, EDIT, REJECT) if len(staged.content) <= MAX_PROMOTED_LENGTH else (EDIT, REJECT)
            hit = about(staged.memory, f"{quoted(staged.content, 200)} was {staged.reason}", *fixes)
            title = f"Remember? {quoted(staged.content, 70)}"
            cause = Cause(f"{CODE}:{staged.id}", title)
            yield hit._replace(
                target=staged.id, identity=staged.memory.key, quote=staged.content, cause=cause
            )


def _promote(repair: Repair[ReviewParts]) -> None:
    repair.store.staging.promote_all(repair.draft, repair.memories())


def _promote_edited(repair: Repair[ReviewParts]) -> None:
    repair.store.staging.promote_all(repair.draft, repair.memories(), repair.argument)


def _reject(repair: Repair[ReviewParts]) -> None:
    for memory in reversed(repair.memories()):
        repair.store.staging.reject(repair.draft, memory)


PROMOTE = Fix("promote", "promote it", "promote {}", "candidate", _promote, Stage.MOVES)
EDIT = Fix(
    "promote-as",
    "promote it in other words",
    "promote {}",
    "candidate",
    _promote_edited,
    Stage.MOVES,
    asks=f"its words, in at most {MAX_PROMOTED_LENGTH} characters",
    proposed=lambda _, finding: finding.quote,
    one_place=True,
    on_request=True,
)
REJECT = Fix("reject", "reject it", "reject {}", "candidate", _reject, Stage.MOVES, on_request=True)
RULE = Rule(
    code=CODE,
    level=Level.HINT,
    harm=Harm.UNLOADED,
    summary="A remark in the staging queue has come up in two sessions.",
    explanation="No agent loads it yet. Promote it if it will still matter in a month, and the code does not "
    "already say it.",
    title=("remark can become a memory", "remarks can become memories"),
    fixes=(PROMOTE, EDIT, REJECT),
    in_project=eligible,
    in_inbox=True,
    person_only=True,
    pane="staging",
)
