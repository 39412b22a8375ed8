"""What can be done to a memory."""

from functools import partial

from memdesk.core.errors import Refused
from memdesk.core.memory import Memory, stem
from memdesk.core.plan import Plan
from memdesk.store.memories.tree import FILE
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Field, Option, Values
from memdesk.tui.diffs import wording_diff
from memdesk.tui.lines import Section, plain
from memdesk.tui.markup import markdown
from memdesk.tui.panes.memory_editing import edit_here, edit_in_editor
from memdesk.tui.panes.memory_merging import merge
from memdesk.tui.panes.memory_tree import MemoryTree
from memdesk.tui.panes.memory_view import short_place, text_section
from memdesk.tui.panes.why import ask_why
from memdesk.tui.writing import forget, write_form, write_guarded


class MemoryActions(MemoryTree):
    async def do_add(self) -> None:
        places = await self.app.work("Looking", self.ws.editing.places)
        fields = [
            Field("text", long=True),
            Field("sources", hint="required: task:ID, git:SHA, web:URL or guess"),
            Field("type", hint="for a note: project, user, feedback or reference"),
            *([Field("into", choices=places)] if len(places) > 1 else []),
        ]

        def plan(values: Values) -> Plan:
            sources = values["sources"].replace(",", " ").split()
            return self.ws.editing.plan_add(values["text"], sources, values.get("into"), values["type"])

        await self._follow(await write_form(self.app, "New memory", fields, plan))

    async def _follow(self, plan: Plan | None) -> None:
        """An entry's id changes with its text, and the cursor goes with it."""
        if plan and plan.results:
            await self.app.reveal(self.name, plan.results[0].id)

    async def do_edit(self) -> None:
        await self._follow(await edit_here(self.app, self.memory))

    async def do_editor(self) -> None:
        await self._follow(await edit_in_editor(self.app, self.memory, self.line_of(self.memory)))

    async def _other(self, title: str, memory: Memory, verb: str) -> Memory | None:
        """Offers the related memories, and searches all the others as the person types."""

        def options(found: list[Memory]) -> list[Option[Memory]]:
            return [
                Option(other, other.title, short_place(other))
                for other in found
                if other.id != memory.id and other.live
            ]

        related = await self.app.work("Looking", lambda: self.ws.conflicts.related(memory))
        return await self.app.ask(
            dialogs.Choice(
                title,
                options(related),
                lambda other: [text_section(other)],
                lambda query: options(self.ws.memories.search(query)),
                verb,
            )
        )

    async def do_supersede(self) -> None:
        old = self.memory
        if new := await self._other(f"Successor of: {old.title}", old, "supersede"):
            await self.app.write(lambda: self.ws.editing.plan_supersede(old.id, new.id))

    async def do_mark(self) -> None:
        memory = self.memory
        if other := await self._other(f"In conflict with: {memory.title}", memory, "mark"):
            await self.app.write(lambda: self.ws.conflicts.plan_mark(memory.id, other.id))

    async def do_related(self) -> None:
        memory = self.memory
        if other := await self._other(f"Related to: {memory.title}", memory, "open"):
            await self.app.reveal(self.name, other.id)

    async def do_archive(self) -> None:
        ids = self.chosen
        await write_guarded(self.app, lambda force: self.ws.decay.plan_archive(ids, force=force))

    async def do_reactivate(self) -> None:
        await self.app.write(partial(self.ws.decay.plan_reactivate, self.chosen))

    async def do_pin(self) -> None:
        await self.app.write(partial(self.ws.decay.plan_pin, self.chosen))

    async def do_stamp(self) -> None:
        await self.app.write(partial(self.ws.editing.plan_stamp, self.memory.id))

    async def do_stamp_index(self) -> None:
        await self.app.write(self.ws.editing.plan_stamp_index)

    async def do_move_to_note(self) -> None:
        ids = self.chosen
        field = Field("title", hint="left empty, the heading above")
        await write_form(
            self.app,
            "Split into a note of their own",
            [field],
            lambda values: self.ws.tidying.plan_split(ids, values["title"]),
        )

    async def do_why(self) -> None:
        await ask_why(self.app, self.memory)

    async def do_merge(self) -> None:
        if len(ids := self.chosen) < 2:
            memory = self.ws.memories.get(ids[0])
            if not (other := await self._other(f"Merge with: {memory.title}", memory, "merge")):
                return
            ids.append(other.id)
        await self._follow(await merge(self.app, ids))

    async def do_rename(self) -> None:
        note = self.memory
        await self._follow(
            await write_form(
                self.app,
                f"Rename {note.path}",
                [Field("name", stem(note.path))],
                lambda values: self.ws.tidying.plan_rename(note.id, values["name"]),
            )
        )

    async def do_fit(self) -> None:
        await self.app.write(lambda: self.ws.tidying.plan_fit(opened=self.ws.note_use.opened))

    async def do_history(self) -> None:
        memory = self.current if self.current.format == FILE else self.memory
        revisions = await self.app.work("Reading history", lambda: self.ws.history.revisions(memory.id))
        if not revisions:
            raise Refused("No version of this memory has been saved yet.")

        def preview(number: int) -> list[Section]:
            before, this = revisions[number - 1] if number else None, revisions[number]
            changed = [Section("What it changed", wording_diff(before.text, this.text))] if before else []
            return [
                *changed,
                Section(
                    "Its text", [*([plain(this.note, "muted")] if this.note else []), *markdown(this.text)]
                ),
            ]

        options = [Option(n, f"v{n + 1}  {r.when}", r.origin) for n, r in enumerate(revisions)]
        number = await self.app.ask(
            dialogs.Choice(f"History of: {memory.title}", options[::-1], preview, verb="restore")
        )
        if number is not None:
            await self._follow(
                await self.app.write(partial(self.ws.history.plan_restore, memory.id, revisions[number].id))
            )

    async def do_forget(self) -> None:
        await forget(self.app, self.memory.id)
