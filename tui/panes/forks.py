"""Forked timeline entries in the Conflicts pane: their rows, their detail, and settling them."""

from collections.abc import Iterator
from functools import partial
from string import ascii_uppercase

from memdesk.core.errors import MemdeskError
from memdesk.core.timeline.forks import Fork
from memdesk.core.timeline.form import form_of
from memdesk.core.timeline.model import Version
from memdesk.tui import dialogs
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.diffs import text_diff
from memdesk.tui.host import Host
from memdesk.tui.lines import Row, Section, join, labelled, plain, prose
from memdesk.tui.panes.pair_view import order_row
from memdesk.tui.panes.timeline_form import fields_of, typed_form
from memdesk.tui.pictures import time_axis
from memdesk.tui.writing import NOT_WRITTEN


def row(fork: Fork) -> Row:
    return order_row(fork.comparison.order, "fork: ", fork.last.entry.title)


def detail(fork: Fork) -> Iterator[Section]:
    heads = [labelled(name, join(_by(head), (f"  {head.short_id}", "muted"))) for name, head in _named(fork)]
    yield Section(f"Timeline entry {fork.entry} was edited apart", heads)
    if fork.merged:
        offer = plain("The sides changed different fields. Editing offers this merge of both.", "good")
        yield Section("Merged", [offer, *prose(fork.merged.describe())])
    yield from _differences(fork)
    axis = time_axis(fork.heads[0].recorded, fork.heads[1].recorded)
    caveat = plain("Each time is from its author's clock; neither saw the other's edit.", "muted")
    yield Section(f"Order: {fork.comparison.order}", [axis, plain(fork.comparison.reason), caveat])


async def keep(app: Host, fork: Fork, side: int) -> None:
    """Two keys cannot name a third head, so then the person is asked."""
    head = fork.heads[side] if len(fork.heads) == 2 else await _chosen(app, fork, "Keep which version?", side)
    if head:
        await app.write(lambda: app.ws.forks.plan_settle(fork, head, form_of(head.entry)))


async def merge(app: Host, fork: Fork) -> None:
    """Sides that changed different fields go straight to the preview; declining it opens the form."""
    head = (
        app.ws.forks.merged(fork)
        if fork.merged
        else await _chosen(app, fork, "Start the merge from which version?")
    )
    if not head or (
        fork.merged and await app.write(partial(app.ws.forks.plan_settle, fork, head, form_of(head.entry)))
    ):
        return
    form, problem, beside = form_of(head.entry), "", list(_differences(fork))
    while values := await app.ask(dialogs.Form(f"Merge {fork.entry}", fields_of(form), problem, beside)):
        form = typed_form(values)
        try:
            if await app.write(partial(app.ws.forks.plan_settle, fork, head, form)):
                return
            problem = NOT_WRITTEN
        except MemdeskError as error:
            problem = app.explain(error)


async def _chosen(app: Host, fork: Fork, title: str, start: int = 0) -> Version | None:
    options = [Option(head, f"{name}: {head.entry.title}", _by(head)) for name, head in _named(fork)]
    return await app.ask(dialogs.Choice(title, options, start=fork.heads[start]))


def _named(fork: Fork) -> list[tuple[str, Version]]:
    return [(ascii_uppercase[at] if at < 26 else str(at + 1), head) for at, head in enumerate(fork.heads)]


def _by(head: Version) -> str:
    return head.author or "author unknown"


def _differences(fork: Fork) -> Iterator[Section]:
    (_, first), *others = _named(fork)
    for name, head in others:
        changes = text_diff(first.entry.describe(), head.entry.describe(), context=0)
        yield Section(f"A → {name}", list(changes))
