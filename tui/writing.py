"""The one way that the workbench writes: plan, preview, apply, look again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from memdesk.core.errors import MemdeskError, Stale
from memdesk.core.plan import Plan
from memdesk.core.text import clip, squeeze
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Values
from memdesk.tui.diffs import plan_sections
from memdesk.tui.ink import Section, prose

if TYPE_CHECKING:
    from memdesk.tui.app import Workbench

NOT_WRITTEN = "Nothing was written."
_MOVED_ON = "Nothing was written: a file changed meanwhile. This is the diff against what is there now."


async def write(desk: "Workbench", planner: Callable[[], Plan], nothing: str = "") -> Plan | None:
    """Returns the plan once it is applied, and None if the person declined or there was nothing to do."""
    ws, warnings = desk.ws, list[str]()
    while True:
        plan = await desk.work("Planning", planner)
        told = await desk.work("Planning", partial(desk.wording.plan, plan))
        if plan.empty:
            desk.say(nothing or told.summary)
            return None
        if not await desk.ask(dialogs.Page(plan_sections(told, tuple(warnings), desk.doing), "apply")):
            return None
        try:
            desk.last_operation = await desk.work("Writing", partial(ws.writer.apply, plan))
            break
        except Stale:
            warnings = [_MOVED_ON]
            await desk.work("Reading files", ws.scanner.scan)
    if plan.undoes:
        desk.undone.add(plan.undoes)
    paths = [change.path for change in plan.changes]
    if paths:
        await desk.work("Reading files", lambda: ws.scanner.scan(paths))
    desk.view.pane.listing.selected.clear()
    await desk.changed()
    undo = "" if plan.undoes else f" · {desk.keymap.key('undo')} undoes it"
    desk.view.say(f"✓ {clip(squeeze(told.summary), max(desk.size.width - 24, 20))}{undo}", "good")
    return plan


async def write_form(
    desk: "Workbench",
    title: str,
    fields: Sequence[Field],
    planner: Callable[[Values], Plan],
    problem: str = "",
) -> Plan | None:
    """A refusal or a declined preview returns to the form with what was typed."""
    while (values := await desk.ask(dialogs.Form(title, fields, problem))) is not None:
        fields = [field._replace(value=values[field.name]) for field in fields]
        try:
            if plan := await write(desk, partial(planner, values)):
                return plan
            problem = NOT_WRITTEN
        except MemdeskError as error:
            problem = desk.wording.message(str(error))
    return None


async def write_guarded(desk: "Workbench", planner: Callable[[bool], Plan]) -> None:
    """For an archive that a guard stops: gives the reason, and plans it with force if the person insists."""
    from memdesk.core.decay.moves import Guarded

    try:
        await write(desk, partial(planner, False))
    except Guarded as guard:
        question = Section("Archive it anyway?", prose(desk.wording.message(str(guard)), "warn"))
        if await desk.ask(dialogs.Page([question], "force", widest=80)):
            await write(desk, partial(planner, True))


async def forget(desk: "Workbench", memory_id: str) -> None:
    """Not journalled, so it is confirmed by typing."""
    erasure = desk.ws.erasure
    plan = await desk.work("Planning", lambda: erasure.plan_forget(memory_id))
    told = desk.wording.plan(replace(plan, summary=f"Forget {memory_id}"))
    if await desk.ask(dialogs.TypedConfirmation(plan_sections(told), "forget")):
        await desk.work("Erasing", lambda: erasure.forget(memory_id, plan))
        await desk.changed()
        desk.say("✓ Forgotten. Git history still has whatever was committed.", "good")
