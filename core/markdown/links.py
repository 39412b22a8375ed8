"""Markdown links, inline or by reference, and `[[wiki links]]`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote, unquote

from memdesk.core.markdown.blocks import fenced_lines, mask_code_spans, without_fences
from memdesk.core.markdown.inline_links import find_in_line, read_definition
from memdesk.core.patterns import compile_late

WIKI_LINK = re.compile(r"\[\[(?!:\w+:\]\])(?! [^\[\]\n]* \]\])([^\[\]\n]++)\]\]")
# Instructions and a project's own documents are the subject of a memory, and not listed as notes.
LEADING_NAME = re.compile(
    r"[*_`]{0,3}+(?!(?:\./)?docs?/|(?:[\w./-]*/)?(?:README|CLAUDE|AGENTS|GEMINI|MEMORY|CHANGELOG|CONTRIBUTING|SKILL)\.)"
    r"(?P<target>(?:\./)?\w[\w./-]{0,200}\.(?i:md))[*_`]{0,3}+(?=\s*+(?:$|[:：—–→|(]|--?>? |=>|`\[))"
)
"""A note's file name that opens a list item, as in `- tabs.md: indents`, where it serves as a link."""
_SCHEME = compile_late(r"[a-zA-Z][\w+.-]+:|//")
_MAY_DEFINE = compile_late(r" {0,3}\[[^\[\]^][^\[\]]{0,998}+\]:")
_DEFINED_TARGET = compile_late(r"\]:\s*+(?:<([^>]*+)>|(\S++))")
_NEW_BLOCK = compile_late(r"\s*+(?:$|[-*+] |\d++[.)] |[#|]|```|~~~)")
_MAX_WRAPPED_LINES = 4


class Change(NamedTuple):
    """New text for columns [start, end) of a line. Columns past its end count on into the next lines."""

    line: int
    start: int
    end: int
    new: str


class Link(NamedTuple):
    """Its columns are as a `Change`'s. A reference link has a `label`, and its definition has its target."""

    line: int
    start: int
    end: int
    title: str
    target: str
    target_place: tuple[int, int]
    """The line and column at which the target is written."""
    label: str = ""

    @property
    def note(self) -> str | None:
        """The path that it gives, if that is a Markdown file's."""
        target = self.target.partition("#")[0]
        if (
            not target.lower().endswith(".md")
            or (":" in target and _SCHEME.match(target))
            or target[:2] == "//"
        ):
            return None
        if "\\" in target:  # an escape, or else a Windows path
            target = re.sub(r"\\([()_ ])", r"\1", target).replace("\\", "/")
        return unquote(target)

    def retargeted(self, target: str) -> Change:
        line, column = self.target_place
        return Change(line, column, column + len(self.target), target)

    def replaced(self, words: str) -> Change:
        return Change(self.line, self.start, self.end, words)


class Definition(NamedTuple):
    """Such as `[label]: target`. The target stands at `column` of `last_line`."""

    line: int
    last_line: int
    column: int
    target: str


def links_in(lines: Sequence[str]) -> Iterator[Link]:
    """Those outside code, images too, in order."""
    defined = link_definitions(lines)
    sign = "]" if defined else "]("
    if not any(sign in line for line in lines):
        return
    skipped = fenced_lines(lines) | {own.line for own in defined.values()}
    for number, text in _unwrapped(lines, skipped):
        for start, title_end, first, last, end, label in find_in_line(text, defined) if sign in text else ():
            line, margin = number, 0
            if "\n" in text:
                line, margin = number + text.count("\n", 0, start), text.rfind("\n", 0, start) + 1
            if label:
                target, place = defined[label].target, (defined[label].last_line, defined[label].column)
            else:
                target = text[first:last].strip()
                place = line, text.index(target, first) - margin
            yield Link(line, start - margin, end - margin, text[start + 1 : title_end], target, place, label)


def _unwrapped(lines: Sequence[str], skipped: set[int]) -> Iterator[tuple[int, str]]:
    """Each line, with those into which a link or a code span of it runs on."""
    end = 0
    for number, text in enumerate(lines):
        if number >= end and number not in skipped and ("[" in text or "`" in text):
            end = number + 1
            while text.rfind("[") > text.rfind("]") or text.count("`") % 2:
                if end in (len(lines), number + _MAX_WRAPPED_LINES) or _NEW_BLOCK.match(lines[end]):
                    break
                text, end = f"{text}\n{lines[end]}", end + 1
            yield number, text


def link_definitions(lines: Sequence[str]) -> dict[str, Definition]:
    """By label. Each is read alone, since agents leave no blank line above one."""
    starts = [number for number, line in enumerate(lines) if "]:" in line and _MAY_DEFINE.match(line)]
    fenced = fenced_lines(lines) if starts else set()
    found: dict[str, Definition] = {}
    for number in starts:
        wrapped = lines[number].rstrip().endswith("]:")
        source = "\n".join(lines[number : number + 1 + wrapped])
        if number not in fenced and (label := read_definition(source)):
            target = _DEFINED_TARGET.search(source)
            assert target and target.lastindex  # the parser has found one
            column = target.start(target.lastindex) - source.find("\n") - 1
            found.setdefault(label, Definition(number, number + wrapped, column, target[target.lastindex]))
    return found


def spliced(lines: Sequence[str], changes: Iterable[Change]) -> list[str]:
    """Of changes that overlap, the one that starts first counts, and then the one that came first."""
    if not (changes := list(changes)):
        return list(lines)
    text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]
    parts: list[str] = []
    done = 0
    for line, start, end, new in sorted(changes, key=lambda change: starts[change.line] + change.start):
        if starts[line] + start >= done:
            parts += text[done : starts[line] + start], new
            done = starts[line] + end
    return ("".join(parts) + text[done:]).split("\n")


def first_link(line: str) -> Link | None:
    return next(links_in([line]), None) if "](" in line else None


def without_links(line: str, words: Callable[[Link], str] = lambda link: link.title) -> str:
    """With each link's title in its place, or other `words`."""
    if "](" not in line:
        return line
    return "\n".join(spliced([line], (link.replaced(words(link)) for link in links_in([line]))))


def wiki_name(inner: str) -> str:
    """`x` from `x|alias` or `x#heading`; tables write the bar as `\\|`."""
    return re.split(r"\\?\||#", inner, maxsplit=1)[0].strip()


def wiki_links(text: str) -> Iterator[tuple[int, str]]:
    """Each link outside code, with its line in the text, from 0."""
    if "[[" not in text:
        return
    for number, line in enumerate(mask_code_spans(without_fences(text)).split("\n")):
        for link in WIKI_LINK.finditer(line):
            if name := wiki_name(link[1]):
                yield number, name


def markdown_link(title: str, target: str) -> str:
    escaped = re.sub(r"([\[\]\\])", r"\\\1", title)
    return f"[{escaped}]({link_target(target)})"


def link_target(path: str) -> str:
    return re.sub(r"[ ()<>#%]", lambda char: quote(char[0]), path)
