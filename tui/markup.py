"""Markdown for reading: every character of the source, with paragraphs refilled to the view's width."""

from collections.abc import Iterator

from memdesk.core.patterns import compile_late
from memdesk.tui.lines import PIECE, Line, hung, pieces, plain

_INLINE = compile_late(
    r"(?P<strong>^#{1,6} .*)|(?P<bold>\*\*[^*]++\*\*)"
    r"|(?P<accent>`[^`]++`|\[\[[^\[\]]++\]\])|(?P<muted><!--[^<>]*+>)"
)
_FENCE = compile_late(r"\s*+(```|~~~)")
_OWN_LINE = compile_late(r"\s*+(?:$|[|>]|#{1,6} |<!--|```|~~~|---|===)")
_ITEM = compile_late(r"\s*+(?:[-*+] |\d++[.)] |\*\*[^*]{1,40}(?::\*\*|\*\*:))")
_FULL = 60
"""A line that the next word would have taken past this was broken for room, and not for meaning."""


def _continues(above: str, line: str) -> bool:
    if _OWN_LINE.match(above) or above.endswith(("  ", "\\")) or _OWN_LINE.match(line) or _ITEM.match(line):
        return False
    return len(above) + len(line.lstrip().partition(" ")[0]) >= _FULL


def _paragraphs(text: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is code."""
    held, above, fence = "", "", ""
    for start, end, _ in pieces(text):
        line = text[start:end].removesuffix("\r")
        if held and len(held) < PIECE and _continues(above, line):
            held, above = f"{held.rstrip()} {line.lstrip()}", line
            continue
        if held:
            yield held, False
        held, above, marker = "", line, _FENCE.match(line)
        if marker and fence in ("", marker[1]) and marker[1] not in line[marker.end() :].lstrip("`~"):
            fence = "" if fence else marker[1]
            yield line, True
        elif fence or not line or (line.startswith(("    ", "\t")) and not _ITEM.match(line)):
            yield line, bool(fence)
        else:
            held = line
    if held:
        yield held, False


def refilled(text: str) -> str:
    """With each hard-wrapped paragraph on one line."""
    return "".join(f"{paragraph}\n" for paragraph, _ in _paragraphs(text))


def markdown(text: str) -> Iterator[Line]:
    for paragraph, code in _paragraphs(text):
        line = plain(paragraph, "accent" if code else "")
        for found in () if code else _INLINE.finditer(line.plain):
            start, end = found.span()
            if found.lastgroup == "bold":
                line.stylize("border", start, start + 2)
                line.stylize("strong", start + 2, end - 2)
                line.stylize("border", end - 2, end)
            else:
                line.stylize(found.lastgroup or "", start, end)
        yield hung(line)
