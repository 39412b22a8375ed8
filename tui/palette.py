"""The named styles, worked out from the current theme."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from io import StringIO

from rich.console import Console
from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Span, Text
from rich.theme import Theme as RichTheme
from textual.color import Color
from textual.strip import Strip
from textual.theme import BUILTIN_THEMES, Theme

from memdesk.tui.lines import Hanging, Line
from memdesk.tui.wrapping import breaks

DARK = Theme(
    "memdesk-dark",
    primary="#7aa2f7",
    accent="#c4a0f5",
    success="#9ece6a",
    warning="#e5b567",
    error="#f7768e",
    foreground="#d5daf0",
    background="#16161e",
    surface="#20212e",
    panel="#2a2c3d",
)
LIGHT = Theme(
    "memdesk-light",
    primary="#2456b8",
    accent="#7438b8",
    success="#23702f",
    warning="#8f5a00",
    error="#b8203f",
    foreground="#22252e",
    background="#faf9f5",
    surface="#eeece4",
    panel="#e0ddd2",
    dark=False,
)
# Styles are blends of a theme's colours, which the terminal's own sixteen do not allow.
THEMES = {t.name: t for t in (DARK, LIGHT, *BUILTIN_THEMES.values()) if "ansi" not in t.name}


class Palette:
    def __init__(self, theme: Theme, no_color: bool) -> None:
        colours = theme.to_color_system().generate()
        paper, text, primary, accent, good, warn, bad = (
            Color.parse(colours[name])
            for name in ("background", "foreground", "primary", "accent", "success", "warning", "error")
        )

        def pen(colour: Color) -> Style:
            """Some themes' colours are meant as backgrounds and are too close to the paper to read."""
            faint = abs(colour.brightness - paper.brightness) < 0.4
            return Style(color=(colour.blend(text, 0.5) if faint else colour).rich_color)

        def wash(colour: Color, strength: float) -> Style:
            return Style(bgcolor=paper.blend(colour, strength).rich_color)

        bold, focus = Style(bold=True), pen(text if no_color else primary)
        self.base = Style(color=text.rich_color, bgcolor=paper.rich_color)
        marked = Style(color=text.rich_color, bold=True, underline=no_color or None)
        self.styles = {
            "muted": Style(color=paper.blend(text, 0.66).rich_color),
            "border": Style(color=paper.blend(text, 0.3).rich_color),
            "focus": focus,
            # In greys, a coloured title would be fainter than those without the focus.
            "title": Style(bold=True, reverse=True) if no_color else bold + focus,
            "strong": bold,
            "key": bold + pen(accent),
            "accent": pen(accent),
            "good": pen(good),
            "warn": pen(warn),
            "bad": pen(bad),
            "mark": marked + wash(warn, 0.3),
            "added": marked + wash(good, 0.3),
            "removed": marked + wash(bad, 0.3),
            "cursor": bold + wash(primary, 0.22),
            "bar": wash(text, 0.07),
            "tab": Style(color=paper.rich_color, bgcolor=focus.color, bold=True),
        }
        self._console = Console(file=StringIO(), theme=RichTheme(self.styles, inherit=False))
        self._strip = lru_cache(256)(self._render)  # a frame shares most of its lines with the last

    def piece(self, text: str, style: str = "") -> Segment:
        return Segment(text, self.base + self.styles.get(style))

    def strip(self, text: Text, width: int, under: str = "") -> Strip:
        """Exactly `width` cells, ending in an ellipsis if the text is longer."""
        return self._strip(text.plain, text.style, tuple(text.spans), width, under)

    def _render(self, words: str, style: StyleType, spans: tuple[Span, ...], width: int, under: str) -> Strip:
        base = self.base + self.styles.get(under)
        text = Text(words, spans=[Span(0, len(words), style), *spans] if style else list(spans), end="")
        text.truncate(max(width, 1), overflow="ellipsis")
        strip = Strip(Segment.apply_style(text.render(self._console), base))
        return strip.adjust_cell_length(max(width, 0), base)

    def wrap(self, lines: Iterable[Line], width: int) -> Iterator[Text]:
        for line in lines:
            if isinstance(line, Hanging):
                indent = line.label.cell_len
                for number, part in enumerate(self.wrap([line.body], width - indent)):
                    yield Text.assemble(" " * indent if number else line.label, part)
            elif not isinstance(line, Text):
                yield from line(width)
            elif line.cell_len <= width:
                yield line
            else:
                for part in line.divide(breaks(line.plain, max(width, 4))):
                    part.rstrip()
                    yield part


@cache
def palette_of(theme: str, no_color: bool) -> Palette:
    return Palette(THEMES.get(theme, DARK), no_color)
