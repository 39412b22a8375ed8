"""What each agent starts with: its heaviest sections as bars, and the moves that take them off."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal

from textual.widget import Widget

from memdesk.core.agents.context import Context
from memdesk.core.overview import Start
from memdesk.core.slimming.model import Offer, Way
from memdesk.store.agents.slimming import Weight
from memdesk.tui import dialogs
from memdesk.tui.context_files import context_sections
from memdesk.tui.dialogs.base import Dialog
from memdesk.tui.dialogs.prompts import Option
from memdesk.tui.host import Host
from memdesk.tui.lines import Hanging, Line, Row, Section, brief, join, plain
from memdesk.tui.listing import Listing
from memdesk.tui.pictures import size_bar, starting_sizes
from memdesk.tui.widgets.reader import Reader
from memdesk.tui.widgets.rows import RowList

Wish = Literal["move", "other", "slim", "agent", "files"]
_BAR = 12
_DETAIL = 6
_WORTH_NAMING = 200


async def show_context(app: Host) -> None:
    """Opens on the heaviest agent, and comes back after each action."""
    agent, cursor = "", 0
    while contexts := await app.work("Measuring", app.ws.contexts.all):
        agents = [context.agent for context in sorted(contexts, key=lambda own: -own.chars - own.cut)]
        agent = agent if agent in agents else agents[0]
        weights = await app.work("Measuring", partial(app.ws.slimming.weights, agent))
        view = ContextView(contexts, agent, weights, app.ws.project.settings.context_budget, cursor)
        wish, cursor = await app.ask(view), view.listing.cursor
        if wish is None:
            return
        if wish == "agent":
            agent, cursor = agents[(agents.index(agent) + 1) % len(agents)], 0
        elif wish == "files":
            await app.ask(dialogs.Page(context_sections(contexts)))
        elif wish == "slim":
            await app.write(partial(app.ws.slimming.plan, agent))
        else:
            offers = weights[cursor].offers
            options = [
                Option(offer, f"{offer.way}: {_where(offer)}", f"-{offer.saves:,}") for offer in offers
            ]
            menu = dialogs.Choice("Move", options)
            if offer := offers[0] if wish == "move" else await app.ask(menu):
                await app.write(partial(app.ws.slimming.plan_offer, agent, offer))
    app.say("No agent loads these files by itself.")


class ContextView(Dialog[Wish]):
    scopes = ("dialog", "weights", "move")

    def __init__(
        self, contexts: Sequence[Context], agent: str, weights: Sequence[Weight], budget: int, cursor: int
    ) -> None:
        super().__init__()
        context = next(own for own in contexts if own.agent == agent)
        self._weights, self._several = weights, len(contexts) > 1
        self._movable = any(weight.offers for weight in weights)
        self._heavy = context.chars + context.cut > budget or bool(context.cut)
        self.listing: Listing[None] = Listing(lambda keys: {}, self._row)
        self.listing.replace([str(number) for number in range(len(weights))])
        self.listing.go(cursor)
        self._rows = RowList(self.listing, self._moved, self.do_accept)
        self._rows.heading = (
            f"{context.name} starts with {context.chars:,} characters; the budget is {budget:,}"
        )
        self._rows.banner = [
            starting_sizes([Start(own.name, own.chars, own.cut) for own in contexts]),
            _elsewhere(context, weights),
        ]
        if not weights:
            self._rows.banner.append(plain("None of it is an instruction file that can be slimmed.", "muted"))
        self._reader = Reader()

    def body(self) -> Iterable[Widget]:
        self._reader.styles.height = _DETAIL
        return [self._rows, self._reader]

    def on_mount(self) -> None:
        self._moved()

    def hints(self) -> Sequence[tuple[str, str]]:
        return [
            *[("dialog.accept", "move it")] * bool(self._offers),
            *[("weights.other", "other move")] * (len(self._offers) > 1),
            *[("weights.slim", "slim")] * (self._heavy and self._movable),
            *[("weights.agent", "next agent")] * self._several,
            ("weights.files", "files"),
            ("dialog.cancel", "close"),
        ]

    @property
    def _offers(self) -> Sequence[Offer]:
        return self._weights[self.listing.cursor].offers if self._weights else ()

    def _row(self, position: int) -> Row:
        piece, offers = self._weights[position]
        bar = size_bar(piece.chars, 0, self._weights[0].piece.chars, _BAR)
        bar.pad_right(_BAR - len(bar))
        text = join(bar, f"{piece.chars:>7,}  ", brief(piece.title))
        aside = f"{offers[0].way} {-offers[0].saves:>7,}" if offers else "stays"
        return Row(text, plain(aside, "good" if offers else "muted"))

    def _moved(self) -> None:
        if self._weights:
            piece = self._weights[self.listing.cursor].piece
            self._reader.show([Section(f"{piece.path}:{piece.start + 1}", list(self._detail()))])
        self.fit()

    def _detail(self) -> Iterator[Line]:
        for offer in self._offers:
            yield Hanging(plain(f"{-offer.saves:>7,}  ", "good"), plain(f"{offer.way}: {_where(offer)}"))
        if not self._offers:
            yield plain("It stays: it is too short, generated, or made of rules that must load.", "muted")

    def move(self, move: str) -> bool:
        self._rows.move(move)
        return True

    def do_accept(self) -> None:
        if self._offers:
            self.finish("move")

    def do_other(self) -> None:
        if self._offers:
            self.finish("other")

    def do_slim(self) -> None:
        if self._movable:
            self.finish("slim")

    def do_agent(self) -> None:
        self.finish("agent")

    def do_files(self) -> None:
        self.finish("files")


def _elsewhere(context: Context, weights: Sequence[Weight]) -> Line:
    """What counts towards the start and has no row."""
    rest = context.chars + context.cut - context.listed - sum(weight.piece.chars for weight in weights)
    parts = [f"{context.listed:,} that describe skills and commands"] if context.listed else []
    parts += [f"{rest:,} in other files"] if rest >= _WORTH_NAMING else []
    return plain(f"Not listed here: {' and '.join(parts)}." if parts else "", "muted")


def _where(offer: Offer) -> str:
    if offer.way is Way.DROP:
        return f"{offer.target} says it too"
    folders = " or ".join(f"{folder}/" for folder in offer.folders)
    return f"{offer.target}, which loads with {folders}" if folders else offer.target
