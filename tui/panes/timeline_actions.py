"""What can be done on the timeline."""

from dataclasses import replace
from functools import partial

from memdesk.core.adoption import Question, first_commit_days
from memdesk.core.errors import MemdeskError, Refused
from memdesk.core.moment import second_at
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.core.timeline import views
from memdesk.core.timeline.forks import FORK_KEY
from memdesk.core.timeline.form import Form, blank_form, form_of
from memdesk.core.timeline.model import Conflict, EntryStatus, Version
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.diffs import text_diff
from memdesk.tui.lines import Section, plain, prose
from memdesk.tui.panes.base import Pane
from memdesk.tui.panes.timeline_form import HINTS, fields_of, typed_form
from memdesk.tui.writing import NOT_WRITTEN


class TimelineActions(Pane[views.Row]):
    @property
    def _head(self) -> Version:
        if (head := self.current.head) is None:
            raise Refused(f"This decision has no entry yet; {self.key('draft')} drafts one.")
        return head

    async def _fill(self, title: str, form: Form, base: Version | None = None, problem: str = "") -> None:
        """Until the entry is written or given up. After a Conflict the new head stands beside the draft."""
        app, beside = self.app, list[Section]()
        while (values := await app.ask(dialogs.Form(title, fields_of(form), problem, beside))) is not None:
            form = typed_form(values)
            try:
                plan = await app.write(partial(self.ws.timeline.plan_save, form, base))
            except Conflict as conflict:
                problem = str(conflict)
                if conflict.head and base and not conflict.head.forked:
                    beside, base = _new_head(base, conflict.head), conflict.head
                    problem = f"Someone wrote version {base.number} meanwhile. Your draft would follow it."
            except MemdeskError as error:
                problem = app.explain(error)
            else:
                if plan and plan.timeline:
                    return await app.reveal(self.name, views.ENTRY_KEY + plan.timeline.writes[0].entry.id)
                problem = NOT_WRITTEN

    async def do_add(self) -> None:
        await self._fill("New entry", blank_form(self.ws.now()))

    async def do_edit(self) -> None:
        if (head := self.current.head) is None:
            return await self.do_draft()
        if head.forked:
            return await self.app.reveal("conflicts", FORK_KEY + head.entry.id)
        await self._fill(f"Edit {head.entry.id}, version {head.number}", form_of(head.entry), head)

    async def do_draft(self) -> None:
        if (decision := self.current.decision) is None:
            raise Refused(f"This is an entry already; {self.key('edit')} edits it.")
        proposal = await self.app.work("Drafting", lambda: self.ws.adoption.draft(decision.id))
        form = proposal.answered({question.key: question.offer for question in proposal.questions})
        await self._fill("Draft an entry", form, problem=" ".join(q.prompt for q in proposal.questions))

    async def do_adopt(self) -> None:
        await self._adopt(self.chosen)

    async def do_adopt_all(self) -> None:
        await self._adopt(list(self.listing.keys))

    async def _adopt(self, keys: list[str]) -> None:
        adoption, answers = self.ws.adoption, dict[tuple[str, str], str]()
        sources = [key.removeprefix(views.SOURCE_KEY) for key in keys if key.startswith(views.SOURCE_KEY)]
        if not sources:
            raise Refused("Only what is not an entry yet (○) can be adopted, and there is none here.")
        questions = await self.app.work("Reading decisions", lambda: adoption.questions(sources))
        answers |= (from_git := first_commit_days(questions))
        questions = [question for question in questions if question.key not in answers]
        for number, question in enumerate(questions, 1):
            if not (answer := await self._answer(question, f"Question {number} of {len(questions)}")):
                return
            answers[question.key] = answer

        def planned() -> Plan:
            plan = adoption.plan(sources, answers)
            dated = (
                f"{counted(len(from_git), 'decision')} with no date will take the day of the first commit."
            )
            return replace(plan, notes=(*[dated] * bool(from_git), *plan.notes))

        await self.app.write(planned)

    async def _answer(self, question: Question, title: str) -> str:
        field = Field(question.field, question.offer, HINTS["occurred"], list(map(str, question.choices)))
        values = await self.app.ask(dialogs.Form(title, [field], intro=question.prompt))
        return values[question.field] if values else ""

    async def do_supersede(self) -> None:
        old, timeline = self._head.entry, self.ws.timeline
        heads = await self.app.work("Reading", self.ws.ledger.heads)
        others = [
            Option(h.entry.id, h.entry.title, str(h.entry.occurred)) for h in heads if h.entry.id != old.id
        ]
        options = [Option("", "A new entry…"), *reversed(others)]
        new = (
            await self.app.ask(dialogs.Choice[str](f"What supersedes {old.title}?", options))
            if others
            else ""
        )
        if new:
            await self.app.write(lambda: timeline.plan_supersede(old.id, new))
        elif new is not None:
            form = replace(blank_form(self.ws.now()), supersedes=old.id, tags=" ".join(old.tags))
            await self._fill(f"Supersede {old.id}", form)

    async def _restate(self, status: EntryStatus) -> None:
        seen = (
            [row.head for row in self.rows(self.chosen).values() if row.head] if self.listing.selected else []
        )
        seen = seen or [self._head]
        await self.app.write(lambda: self.ws.timeline.plan_status(seen, status))

    async def do_revert(self) -> None:
        await self._restate(EntryStatus.REVERTED)

    async def do_retract(self) -> None:
        await self._restate(EntryStatus.RETRACTED)

    async def do_versions(self) -> None:
        versions = self.ws.timeline.versions(self._head.entry.id)
        if len(versions) < 2:
            raise Refused("This entry has one version, so there is nothing to compare.")
        options = [Option(v, f"v{v.number} {v.entry.status} {v.entry.title}", _recorded(v)) for v in versions]

        def whole(version: Version) -> list[Section]:
            return [Section(f"v{version.number}", prose(version.entry.describe()))]

        if first := await self.app.ask(dialogs.Choice("Compare from", options, whole)):
            others = [option for option in reversed(options) if option.value is not first]
            choice = dialogs.Choice(
                f"Compare v{first.number} with", others, partial(_compared, first), verb="read"
            )
            if second := await self.app.ask(choice):
                await self.app.ask(dialogs.Page(_compared(first, second)))

    async def do_share(self) -> None:
        await self.app.write(self.ws.sharing.plan)

    async def do_purge(self) -> None:
        app, purges, row = self.app, self.ws.purges, self.current
        sources = list(row.head.entry.sources) if row.head else [row.key.removeprefix(views.SOURCE_KEY)]
        if len(sources) > 1:
            options = [Option([name], name) for name in sources]
            if not (
                sources := await app.ask(dialogs.Choice("Purge", [*options, Option(sources, "All of these")]))
                or []
            ):
                return
        purge = await app.work("Planning", lambda: purges.preview(sources))
        lines = [plain(f"This deletes {purge.summary} for good.", "strong"), *map(plain, purge.describe())]
        if await app.ask(dialogs.TypedConfirmation([Section("Purge", lines)], "purge", widest=100)):
            await app.work("Purging", lambda: purges.purge(sources, purge))
            await app.changed()
            app.say(f"✓ Purged {purge.summary}", "good")


def _recorded(version: Version) -> str:
    return str(second_at(version.recorded_at_ms))


def _compared(a: Version, b: Version) -> list[Section]:
    return [
        Section(f"v{a.number} → v{b.number}", text_diff(a.entry.describe(), b.entry.describe(), context=99))
    ]


def _new_head(base: Version, head: Version) -> list[Section]:
    changes = text_diff(base.entry.describe(), head.entry.describe(), context=1)
    return [Section(f"Conflict: it is now at version {head.number}", list(changes))]
