"""The one-line bars: tabs, status and key hints."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.strip import Strip

from memdesk.tui.lines import join, plain
from memdesk.tui.widgets.painted import Painted
from memdesk.tui.wrapping import elided

_METER = 16
_RAISED = str.maketrans("01234567", "⁰¹²³⁴⁵⁶⁷")


class Hint(NamedTuple):
    action: str
    key: str
    label: str


class Tab(NamedTuple):
    hint: Hint
    waiting: int
    current: bool


class Bar(Painted):
    """A row of items that run an action when clicked."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, run: Callable[[str], object]) -> None:
        super().__init__()
        self._run = run
        self._ends: list[tuple[int, str]] = []

    def lay(self, items: Sequence[tuple[str, Text]]) -> Text:
        line, self._ends = Text(), []
        for action, text in items:
            line.append_text(text)
            self._ends.append((line.cell_len, action))
        return line

    def on_click(self, event: events.Click) -> None:
        if action := next((action for end, action in self._ends if event.x < end), None):
            self._run(action)


class HintBar(Bar):
    """`always` is shown whatever the width; `hints` are dropped from the end until they fit."""

    hints: Sequence[Hint] = ()
    always: Sequence[Hint] = ()

    def paint(self, width: int, height: int) -> list[Strip]:
        items, last = (
            [(hint.action, join(" ", (hint.key, "key"), f" {hint.label} ")) for hint in hints]
            for hints in (self.hints, self.always)
        )
        while items and sum(text.cell_len for _, text in items + last) > width:
            items.pop()
        return [self.palette.strip(self.lay(items + last), width, "bar")]


class TabBar(Bar):
    tabs: Sequence[Tab] = ()
    place = ""

    def paint(self, width: int, height: int) -> list[Strip]:
        for spaced, names in _shortenings(self.tabs):
            line = self.lay(list(_tabs(self.tabs, names, spaced)))
            if line.cell_len <= width:
                break
        if self.tabs and self.tabs[-1].current and line.cell_len < width:
            line.append("▌", "focus")
        if name := elided(self.place, width - line.cell_len - 3):
            place = plain(f"{name} ", "muted")
            line = join(line, " " * (width - line.cell_len - place.cell_len), place)
        return [self.palette.strip(line, width, "bar")]


def _shortenings(tabs: Sequence[Tab]) -> Iterator[tuple[bool, list[str]]]:
    """As room runs out: raised keys, then short names, then none, starting with tabs where nothing waits.

    The keys always stay, or a count would be taken for the key of the next tab."""
    names = [tab.hint.label for tab in tabs]
    yield from ((True, names), (False, names))
    others = [at for at, tab in enumerate(tabs) if not tab.current]
    for length in (4, 0):
        for at in sorted(others, key=lambda at: (bool(tabs[at].waiting), at == 0)):
            names[at] = names[at][:length]
            yield False, names


def _tabs(tabs: Sequence[Tab], names: Sequence[str], spaced: bool) -> Iterator[tuple[str, Text]]:
    pad, edge = " " * spaced, " "
    for ((action, key, _), waiting, current), name in zip(tabs, names, strict=True):
        count = "" if not waiting else f" {waiting}" if waiting < 1000 else f" {waiting // 1000}k"
        key = f"{key} " if spaced else key.translate(_RAISED)
        if current:
            yield action, join(("▐", "focus"), (f"{pad}{key}{name}{count}{pad}", "tab"))
        else:
            yield action, join((edge, "focus"), pad, (key, "muted"), name, (count, "key"), pad)
        edge = "▌" if current else " "


class StatusBar(Painted):
    """The last message on the left; work in progress, or else a standing notice, on the right."""

    DEFAULT_CSS = "StatusBar { height: 1; }"
    message = Text()
    standing = Text()
    """Shown while there is no message."""
    notice = Text()
    work: tuple[str, int, int] | None = None

    def paint(self, width: int, height: int) -> list[Strip]:
        right = Text() if self.message.cell_len + self.notice.cell_len + 3 > width else self.notice
        if self.work:
            label, done, total = self.work
            full = min(_METER * done // total, _METER) if total else 0
            right = join((f" {label} ", "muted"), ("█" * full, "focus"), ("░" * (_METER - full), "border"))
        side = min(right.cell_len + 1, width)
        return [
            self.palette.strip(join(" ", self.message or self.standing), width - side)
            + self.palette.strip(right, side)
        ]
