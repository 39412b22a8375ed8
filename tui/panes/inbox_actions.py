"""Answering the items of the inbox."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from memdesk.core.errors import MemdeskError, Refused
from memdesk.core.inbox_item import USUAL, Item
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.lines import Section, plain
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.review_end import CORRECTED, MENDED, PUT_OFF

if TYPE_CHECKING:
    from memdesk.core.health.findings import Finding
    from memdesk.core.health.fix import Fix
    from memdesk.core.plan import Plan
    from memdesk.tui.host import Host
    from memdesk.tui.panes.auditing import Auditing

SNOOZE, DISMISS = "snooze", "dismiss"
MOST_PREVIEWED = 1000
"""Findings. Planning the fix of more would slow every key, merely because the cursor passed."""
_AUDITS = [
    Option("code", "check the memory against the code"),
    Option("contradictions", "read the memory for contradictions"),
    Option("chats", "read your chats for what you keep telling it"),
]


class Answer(NamedTuple):
    """`write` is the number of its write, which may be undone later."""

    write: int | None
    ids: list[str]
    counts: Counter[str]


class InboxActions(Pane[Item]):
    def __init__(self, app: "Host") -> None:
        super().__init__(app)
        self.listed: dict[str, Item] = {}
        self.opened: Item | None = None
        """The item whose list is in view."""
        self.answers: list[Answer] = []
        self.audit_asked = False
        self.settled: set[str] = set()
        self.rewritten: set[str] = set()
        """Until the checks have run again: the items that were answered, and the files that changed."""
        self._settling: Sequence[Item] = ()
        self._previewed: tuple[Item, Plan] | None = None

    def answered_ids(self) -> set[str]:
        return {id for answer in self.answers if answer.write in self.app.written for id in answer.ids}

    def tally(self) -> Counter[str]:
        return sum((answer.counts for answer in self.answers if answer.write in self.app.written), Counter())

    def previewed(self, item: Item) -> "Plan":
        """It is kept, so that what `enter` writes is what stood in the detail."""
        from memdesk.tui.wording import worded_plan

        plan = self.ws.inbox.plan([item])
        self._previewed = item, plan
        return worded_plan(plan, self.app.keymap)

    def follows(self, plan: "Plan") -> bool:
        """An answered item leaves at once. The last one waits, so that the end is a true one."""
        self.settled.update(item.id for item in self._settling)
        self.rewritten.update(change.path for change in plan.changes)
        return bool(self._settling and self.listed.keys() - self.settled)

    async def _up_to_date(self, ids: Sequence[str]) -> list[Item]:
        """The findings in a file that has just changed are brought up to date first."""
        if any(not self.rewritten.isdisjoint(self.listed[id].paths) for id in ids):
            await self.app.changed()
        if not self.listed.keys() >= set(ids):
            raise Refused("The last change has settled that item too.")
        return [self.listed[id] for id in ids]

    async def _items_chosen(self) -> list[Item]:
        return await self._up_to_date([key for key in self.chosen if key in self.listed])

    async def _answer(
        self, items: Sequence[Item], action: str | None, argument: str = "", ask: bool = True
    ) -> bool:
        findings = await self.app.work("Planning", partial(self.ws.inbox.findings, *items))
        item, plan = self._previewed or (None, None)
        self._previewed, writes = None, set(self.app.written)
        planner = partial(self.ws.inbox.plan, items, action, argument)
        put_off = PUT_OFF.get(action or "")
        seen = plan if [item] == list(items) and action is None else None
        whole = put_off or all(f.usual if action in (None, USUAL) else action in f.fixes for f in findings)
        self._settling = items if whole and not self.opened else ()
        try:
            if not await (self.app.write(planner) if ask else self.app.write_at_once(planner, seen)):
                return False
        finally:
            self._settling = ()
        fixed = (f for f in findings if (f.usual if action in (None, USUAL) else action in f.fixes))
        self._note(items, Counter({put_off: len(findings)}) if put_off else _corrections(fixed), writes)
        return True

    def _note(self, items: Sequence[Item], counts: Counter[str], earlier_writes: set[int | None]) -> None:
        ids = [item.id for item in ([self.opened] if self.opened else items)]
        self.answers += (Answer(write, ids, counts) for write in self.app.written.keys() - earlier_writes)
        self.app.redraw()

    async def do_apply(self) -> None:
        """One item's diff stands beside it already. A selection's, or a vast item's, is shown first."""
        items = await self._items_chosen()
        item, plan = self._previewed or (None, None)
        does_nothing = [item] == items and plan and plan.empty
        if any(item.usual for item in items) and not does_nothing:
            await self._answer(items, None, ask=len(items) > 1 or len(items[0].keys) > MOST_PREVIEWED)
        else:
            await self.do_more()

    async def do_sure(self) -> None:
        if not (items := await self._up_to_date([item.id for item in self.listed.values() if item.sure])):
            raise Refused("No item has a fix that needs no judgement.")
        await self._answer(items, None)

    async def do_snooze(self) -> None:
        await self._answer(await self._items_chosen(), SNOOZE, ask=False)

    async def do_dismiss(self) -> None:
        await self._answer(await self._items_chosen(), DISMISS, ask=False)

    async def do_more(self) -> None:
        items = await self._items_chosen()
        findings = await self.app.work("Looking", partial(self.ws.inbox.findings, *items))
        shared = [
            a for a in items[0].actions if all(a.name in (b.name for b in each.actions) for each in items)
        ]
        fixes = {action.name: _fix(action.name, findings) for action in shared}
        if len({finding.place for finding in findings}) > 1:
            shared = [action for action in shared if not ((fix := fixes[action.name]) and fix.one_place)]

        def preview(name: str) -> Iterator[Section]:
            from memdesk.tui.diffs import plan_sections
            from memdesk.tui.wording import worded_plan

            fix = fixes[name]
            try:
                if name == DISMISS or (fix and fix.asks):
                    yield Section(
                        "Preview", [plain(f"Asks next: {(fix and fix.asks) or 'a reason, if you like'}")]
                    )
                else:
                    yield from plan_sections(worded_plan(self.ws.inbox.plan(items, name), self.app.keymap))
            except MemdeskError as error:
                yield Section("This cannot be done", [plain(self.app.explain(error), "warn")])

        options = [Option(action.name, action.label, "sure" * action.sure) for action in shared]
        name = await self.app.ask(dialogs.Choice(items[0].title, options, preview, verb="apply"))
        if name == DISMISS:
            await self._in_form(
                items, name, "Not a problem", Field("reason", hint="optional; a shared dismissal carries it")
            )
        elif name and (fix := fixes[name]) and fix.asks:
            await self._in_form(
                items,
                name,
                fix.asks,
                Field("text", self.ws.fixes.proposed(findings[0], name), long=fix.one_place),
            )
        elif name:
            await self._answer(items, name, ask=False)

    async def _in_form(self, items: Sequence[Item], action: str, title: str, field: Field) -> None:
        """A refusal or a declined preview returns to the form with what was typed."""
        problem = ""
        while (values := await self.app.ask(dialogs.Form(title, [field], problem))) is not None:
            field = field._replace(value=values[field.name])
            try:
                if await self._answer(items, action, field.value, ask=action != DISMISS):
                    return
                problem = "Nothing was written."
            except MemdeskError as error:
                problem = self.app.explain(error)

    async def do_list(self) -> None:
        if len(self.current.keys) == 1:
            raise Refused("This item is a single finding.")
        (self.opened,) = await self._up_to_date([self.current.id])
        await self.app.reload()
        self.listing.go(0)
        self.app.redraw()

    async def leave_view(self) -> None:
        if opened := self.opened:
            self.opened = None
            await self.app.reload()
            self.listing.go_to(opened.id)

    async def _first_finding(self) -> "Finding":
        (item,) = await self._up_to_date([self.current.id])
        for finding in await self.app.work("Looking", partial(self.ws.inbox.findings, item)):
            return finding
        raise Refused("That item is no longer in the inbox.")

    async def do_open(self) -> None:
        if (item := self.current).pane == "context":
            await self.app.carry_out(item.pane)
        else:
            await self.app.reveal(item.pane, item.row)

    async def do_editor(self) -> None:
        finding = await self._first_finding()
        if not (file := self.ws.index.file(finding.path)):
            raise Refused(f"{finding.path} is no memory file.")
        from memdesk.tui.panes.file_editing import edit_file

        item, findings = (
            self.current,
            await self.app.work("Looking", partial(self.ws.inbox.findings, self.current)),
        )
        writes = set(self.app.written)
        if await edit_file(self.app, file.path, finding.line):
            left = {
                each.key for each in await self.app.work("Looking", partial(self.ws.inbox.findings, item))
            }
            self._note([item], _corrections(each for each in findings if each.key not in left), writes)

    def auditing(self, kind: str = "code") -> "Auditing":
        from memdesk.tui.panes.auditing import Auditing

        self.audit_asked = True
        return Auditing(self.app, kind, key="overview.audit")

    async def do_ask(self) -> None:
        findings = await self.app.work(
            "Looking", partial(self.ws.inbox.findings, *await self._items_chosen())
        )
        await self.auditing().ask(findings)

    async def do_audit(self) -> None:
        if self.auditing().progress():
            return await self.auditing().start_or_stop()
        if kind := await self.app.ask(dialogs.Choice("Have your own agent", _AUDITS)):
            await self.auditing(kind).start_or_stop()


def _fix(name: str, findings: "Sequence[Finding]") -> "Fix | None":
    from memdesk.store.review.registry import fix_named

    having = [finding for finding in findings if name in finding.fixes] or findings
    return None if name == USUAL else fix_named(name, having[0])


def _corrections(findings: "Iterable[Finding]") -> Counter[str]:
    from memdesk.core.health.findings import Harm

    return Counter(CORRECTED if finding.harm is Harm.WRONG else MENDED for finding in findings)
