"""Asks how a subject is to be settled, and whether the decision goes on the timeline."""

from collections.abc import Sequence

from memdesk.core.conflicts.subjects import Subject
from memdesk.core.errors import Refused
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.host import Host
from memdesk.tui.panes.subject_view import label

_RECORD = Option(False, "Just correct the files"), Option(True, "Also record the decision on the timeline")


async def settle(app: Host, subjects: Sequence[Subject], recording: bool) -> None:
    """Several are settled only by their verdicts."""
    first, *others = subjects
    if others and not all(subject.verdict for subject in subjects):
        raise Refused("Some of these have no verdict. Those are settled one at a time.")
    ways = dialogs.Choice(f"Settle {first.title}", _ways(first))
    keep = () if others else await app.ask(ways)
    if keep is None:
        return
    record = recording or await app.ask(dialogs.Choice("Record it, citing the passages and proof?", _RECORD))
    if record is not None:
        await app.write(lambda: app.ws.subjects.plan_settle([s.id for s in subjects], keep, record))


def _ways(subject: Subject) -> list[Option[tuple[str, ...]]]:
    ways: list[Option[tuple[str, ...]]] = [Option((), subject.advice)] if subject.verdict else []
    for number, member in enumerate(subject.members):
        ways.append(Option((member.side.place,), f"Keep {label(number)}: {member.side.quote.text}"))
    return ways
