"""What waits for the person's yes: changes that agents propose, and candidates for new memories."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from memdesk.core.errors import Refused
from memdesk.core.plan import Plan
from memdesk.core.proposals import Open
from memdesk.core.staging import MAX_PROMOTED_LENGTH, MIN_SESSIONS, TYPES, Candidate, State, Tally
from memdesk.core.text import counted
from memdesk.store.index.jobs import Job
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option
from memdesk.tui.lines import Line, Row, Section, brief, facts, join, labelled, plain, prose
from memdesk.tui.panes import proposal_view
from memdesk.tui.panes.base import Pane
from memdesk.tui.writing import write_form, write_guarded

if TYPE_CHECKING:
    from memdesk.tui.panes.auditing import Auditing

_SYMBOLS = {
    State.ELIGIBLE: ("●", "good"),
    State.WAITING: ("◐", "warn"),
    State.EXPIRED: ("○", "muted"),
    State.MALFORMED: ("✗", "bad"),
}
_REAP = "To reap is to remove every expired candidate; {} does it."
_QUESTIONS = ("Will this still matter in a month?", "Does the code already say it?")


class StagingPane(Pane[Candidate | Open]):
    name = "staging"
    empty = "No candidates and no proposals."

    @property
    def purpose(self) -> str:  # type: ignore[override]
        return (
            f"What you keep telling your agent. {self.key('read_chats')} has it read your chats for such "
            "lessons, and each waits here until a second session brings it up. Agents can also stage remarks "
            "through `memdesk mcp`.\n\n"
            "Corrections that an agent proposes wait here too: ask it to run the prompt review-memory."
        )

    @cached_property
    def _reading(self) -> "Auditing":
        from memdesk.tui.panes.auditing import Auditing

        return Auditing(self.app, kind="chats", key="staging.read_chats")

    def jobs(self) -> list[Job]:
        return [self.ws.chats.job]

    def banner(self, query: str) -> list[Line]:
        if "_reading" in vars(self) and (running := self._reading.progress()):
            return running
        if not (unread := self.ws.chats.waiting_sessions()):
            return []
        return [
            plain(f"{counted(unread, 'chat')} not read for lessons · {self.key('read_chats')} reads", "muted")
        ]

    def keys(self, query: str) -> Sequence[str]:
        # Finding a proposal's text reads its file, which must not wait until its row is drawn.
        self._proposals = {item.proposal.id: item for item in self.ws.proposals.all(query)}
        return [*self._proposals, *self.ws.staging.keys(query)]

    def rows(self, keys: Sequence[str]) -> Mapping[str, Candidate | Open]:
        candidates = self.ws.staging.rows([key for key in keys if key not in self._proposals])
        return {**self._proposals, **{candidate.id: candidate for candidate in candidates}}

    def row(self, item: Candidate | Open, position: int) -> Row:
        if isinstance(item, Open):
            return proposal_view.row(item)
        symbol, style = _SYMBOLS[item.state]
        state = f"{counted(item.days_left or 0, 'day')} left" if item.state is State.WAITING else item.state
        count = f"{item.count or '?'}× "
        return Row(join((f"{symbol} {state:13}", style), (count, "muted"), brief(item.content)))

    def offers(self, verb: str, item: Candidate | Open | None) -> bool:
        if verb == "read_chats":
            return bool(self.shown_banner)
        if item is None or verb == "add":
            return verb == "add"
        if isinstance(item, Open):
            return verb == "reject" or (verb == "apply" and bool(item.line))
        if verb == "join":
            return len(self.listing.chosen) > 1
        return verb != "apply" and not (verb in ("promote", "edit") and item.obstacle)

    def detail(self, item: Candidate | Open) -> Iterator[Section]:
        if isinstance(item, Open):
            yield from proposal_view.sections(item)
            return
        yield Section(self.ws.staging.shown_place(item), prose(item.content))
        seen = "" if item.state is State.MALFORMED else f"{item.first_seen} → {item.last_seen}"
        state = plain(item.obstacle or item.reason, _SYMBOLS[item.state][1])
        sightings = self.ws.sightings.of(item.memory)
        sessions = "" if sightings else ", ".join(self.ws.staging.sessions(item))
        if sightings:
            yield Section("You said", [labelled(str(each.time)[:10], f"“{each.said}”") for each in sightings])
        reaping = [plain(_REAP.format(self.key("reap")), "muted")] * (item.state is State.EXPIRED)
        table = facts(("Type", item.type), ("Seen", seen), ("Sessions", sessions))
        yield Section(item.state.capitalize(), [state, *reaping, *table])
        if not item.obstacle:
            yield Section("Before you promote it", [plain(question) for question in _QUESTIONS])

    def late(self, item: Candidate | Open) -> list[Section]:
        if isinstance(item, Open):
            return list(proposal_view.late_sections(self.ws, item))
        pairs = self.ws.conflicts.open_for(item.id)
        found: dict[str, list[Line]] = {
            "May conflict with": [
                line
                for pair in pairs
                for other in [pair.other(item.memory)]
                for line in (plain(pair.quote(other).text), plain(f"{other.place}: {pair.reason}", "muted"))
            ],
            "Possible merge, or a contradiction": [
                labelled(f"{other.count}×", other.content, 4) for other in self.ws.staging.similar(item)
            ],
        }
        return [Section(title, lines) for title, lines in found.items() if lines]

    def _only(self, proposals: bool) -> list[str]:
        if any((key in self._proposals) != proposals for key in self.chosen):
            keys = f"{self.key('apply')} applies proposals and {self.key('promote')} promotes candidates"
            raise Refused(f"{keys}; choose one kind at a time.")
        return self.chosen

    @property
    def _candidate(self) -> Candidate:
        if isinstance(item := self.current, Open):
            raise Refused(
                f"This is a proposal: {self.key('apply')} applies it, {self.key('reject')} rejects it."
            )
        return item

    async def do_apply(self) -> None:
        await write_guarded(self.app, partial(self.ws.proposals.plan_apply, self._only(proposals=True)))

    async def do_promote(self) -> None:
        ids = self._only(proposals=False)
        self._count(await self.app.write(lambda: self.ws.staging.plan_promote(ids)))

    async def do_edit(self) -> None:
        item = self._candidate
        if item.obstacle:
            raise Refused(f"It cannot be promoted: {item.obstacle}")
        plan = await write_form(
            self.app,
            f"Promote with this text, of at most {MAX_PROMOTED_LENGTH} characters",
            [Field("text", item.content, long=True)],
            lambda values: self.ws.staging.plan_promote([item.id], values["text"]),
        )
        self._count(plan)

    async def do_reject(self) -> None:
        proposals = self.chosen[0] in self._proposals
        reject = (self.ws.proposals if proposals else self.ws.staging).plan_reject
        self._count(await self.app.write(partial(reject, self._only(proposals))))

    async def do_reap(self) -> None:
        self._count(await self.app.write(self.ws.staging.plan_reap, "No candidate has expired."))

    async def do_read_chats(self) -> None:
        await self._reading.start_or_stop()

    async def do_join(self) -> None:
        """The selected candidates, or this one and another that the person picks."""
        ids, staging = self._only(proposals=False), self.ws.staging
        every = await self.app.work("Looking", staging.candidates)
        if len(ids) > 1:
            options = [Option(each.id, each.content, f"{each.count}×") for each in every if each.id in ids]
            picked = await self.app.ask(dialogs.Choice("Join them, and keep these words", options))
            ids = [picked, *ids] if picked else []
        elif others := [each for each in (*staging.similar(self._candidate), *every) if each.id not in ids]:
            options = list(
                {each.id: Option(each.id, each.content, f"{each.count}×") for each in others}.values()
            )
            picked = await self.app.ask(dialogs.Choice("Which candidate says the same?", options))
            ids = [*ids, picked] if picked else []
        if ids:
            await self.app.write(partial(staging.plan_join, ids))

    async def do_retype(self) -> None:
        item = self._candidate
        options = [Option(name, name, "now" if name == item.type else "") for name in TYPES]
        if type := await self.app.ask(dialogs.Choice("Type", options, start=item.type)):
            await self.app.write(
                lambda: self.ws.staging.plan_retype(item.id, type), f"Its type is {type} already."
            )

    async def do_add(self) -> None:
        places = await self.app.work("Looking", self.ws.staging.places)
        fields = [
            Field("text", long=True),
            Field("type", "project", choices=TYPES),
            Field("session", hint=f"where it came up; it takes {MIN_SESSIONS} different ones"),
            *([Field("into", choices=places)] if len(places) > 1 else []),
        ]
        plan = await write_form(
            self.app,
            "Stage a candidate",
            fields,
            lambda v: self.ws.staging.plan_add(v["text"], v["type"], v["session"], v.get("into")),
        )
        if plan and plan.results:
            await self.app.reveal(self.name, plan.results[0].id)

    def _count(self, plan: Plan | None) -> None:
        """Says what this pass has done so far, leaving out what was undone."""
        if plan and plan.counts:
            steps = [Tally(**write.counts) for write in self.app.standing_writes if write.counts]
            total = steps[-1].after(steps)
            self.app.say(f"✓ {total} · {self.app.keymap.key('undo')} undoes the last", "good")
