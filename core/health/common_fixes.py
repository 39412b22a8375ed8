"""The fixes that several rules offer, and the three that every finding has."""

from memdesk.core.decay import moves
from memdesk.core.decay.refresh import chosen, pending, refresh
from memdesk.core.decay.usage import read_usage
from memdesk.core.dismissal import CONFIRMED, SNOOZE_DAYS, SNOOZED, Dismissal, day_after
from memdesk.core.errors import Refused, Stale
from memdesk.core.formats import roles
from memdesk.core.formats.registry import editor
from memdesk.core.health.findings import Cause
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.memory import FACT, Memory
from memdesk.core.secrets import redacted
from memdesk.core.text import clip, squeeze

_LONGEST_REASON = 500


def _archive(repair: Repair[object]) -> None:
    moves.archive(repair.draft, repair.memories())


def _pin(repair: Repair[object]) -> None:
    moves.pin(repair.draft, repair.memories())


def _refresh(repair: Repair[object]) -> None:
    draft, homes = repair.draft, sorted({fact.file.home for fact in repair.memories()})
    changes = [change for home in homes for change in pending(draft, home, read_usage(draft, home))]
    refresh(draft, chosen(changes, [f"{fact.path}#{fact.key}" for fact in repair.memories()]))


def _drop_copies(repair: Repair[object]) -> None:
    draft = repair.draft
    for copy in reversed(repair.memories()):
        layer = (file for file in repair.lookups.files() if file.home == copy.file.home)
        live = (file for file in layer if file.role in (roles.CONTINUITY, roles.THREAD))
        others = (fact for file in live for fact in draft.reading(file).memories)
        wording = draft.current(copy).wording
        twins = [m for m in others if (m.format, m.bare_key, m.wording) == (FACT, copy.bare_key, wording)]
        if all((twin.path, twin.key) == (copy.path, copy.key) for twin in twins):
            raise Stale(copy, " no longer has an identical copy")
        editor(copy).remove(draft, copy)


def if_identical(copy: Memory, other: Memory) -> tuple[Fix, ...]:
    return (DROP_COPY,) if copy.wording == other.wording else ()


def _confirm(repair: Repair[object]) -> None:
    until = day_after(repair.draft.now, repair.lookups.stale_days)
    repair.dismiss(lambda _: Dismissal(CONFIRMED, until=until))


def _snooze(repair: Repair[object]) -> None:
    days = repair.argument or str(SNOOZE_DAYS)
    if not (days.isdecimal() and len(days) < 9 and int(days)):
        raise Refused(f'"{days}" is not a number of days to snooze')
    repair.dismiss(lambda _: Dismissal(SNOOZED, until=day_after(repair.draft.now, int(days))))


def _dismiss(repair: Repair[object]) -> None:
    reason = clip(squeeze(redacted(repair.argument)), _LONGEST_REASON)  # it may be committed
    repair.dismiss(lambda _: Dismissal(reason=reason))


def _unhide(repair: Repair[object]) -> None:
    repair.dismiss(lambda _: None)


ARCHIVE = Fix("archive", "archive", "archive {}", "memory", _archive, Stage.MOVES)
PIN = Fix("pin", "pin as core", "pin {}", "fact", _pin)
REFRESH = Fix("refresh", "refresh the footer", "refresh {}", "footer", _refresh)
DROP_COPY = Fix("drop-copy", "remove the identical copy", "remove {}", "duplicate", _drop_copies, Stage.MOVES)
CONFIRM = Fix("confirm", "confirm that it still holds", "confirm {}", "memory", _confirm)
FOOTERS = Cause("footers", "{count footer} out of date")

SNOOZE = Fix("snooze", "not now", "snooze {}", "finding", _snooze, Stage.LAST)
DISMISS = Fix("dismiss", "not a problem", "dismiss {}", "finding", _dismiss, Stage.LAST)
UNHIDE = Fix("unhide", "list again", "list {} again", "finding", _unhide, Stage.LAST)
ALWAYS = {fix.name: fix for fix in (SNOOZE, DISMISS, UNHIDE)}
