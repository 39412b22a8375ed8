"""The page that lists the files that each agent starts with."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from memdesk.core.agents.context import Context, Part
from memdesk.core.formats.loading import Loads
from memdesk.core.overview import Start
from memdesk.tui.lines import Hanging, Line, Section, join, plain
from memdesk.tui.pictures import size_bar, starting_sizes

_BAR = 12


def context_sections(contexts: Sequence[Context]) -> list[Section]:
    """Every file's bar is on one scale, and every total's on another."""
    largest = max(part.chars for context in contexts for part in context.parts)
    return [
        Section(
            "What each agent starts with, in characters",
            [starting_sizes([Start(c.name, c.chars, c.cut) for c in contexts])],
        ),
        *(Section(context.name, list(_files(context, largest))) for context in contexts if context.parts),
    ]


def _files(context: Context, largest: int) -> Iterator[Line]:
    yield plain(context.total, "muted")
    for part in context.parts:
        yield Hanging(
            _size(part, largest),
            join("  " * part.hop, part.path, "  ", (part.account, "bad" if part.cut else "muted")),
        )
    yield from (Hanging(plain("! ", "warn"), plain(remark)) for remark in context.remarks)


def _size(part: Part, largest: int) -> Text:
    loaded = part.loads is Loads.ALWAYS
    bar = size_bar(part.chars - part.cut, part.cut, largest, _BAR, loaded)
    bar.pad_right(_BAR - len(bar))
    return join((f"{part.loads:<7}", "strong" if loaded else "muted"), bar, f"{part.chars:>8,}  ")
