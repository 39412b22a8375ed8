"""Headers that memdesk can read but a strict YAML parser, such as an agent's, rejects or cuts short."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.frontmatter import FREE_TEXT, Field, Header, read_header, unclosed_header
from memdesk.core.markdown.strict_yaml import leaves, quoted
from memdesk.core.patterns import compile_late
from memdesk.core.text import squeeze

_PRINTABLE = r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff"
_PAIR = rf'\w[\w-]*+: (?:\w(?:{_PRINTABLE}:#]|:(?=\S))*+|"{_PRINTABLE}"\\]++")\n'
# Nearly every header is of this form, which saves parsing it.
_SOUND = compile_late(rf"(?:{_PAIR}|\w++: ?\n(?:  {_PAIR})++)*+")
_KEY = compile_late(r"^[\w-]++(?=:)", re.M)
_HEADER_LINE = compile_late(r"[a-z_][\w-]*+:|\s|- |#|$")


class Fault(NamedTuple):
    line: int
    message: str


def header_fault(lines: Sequence[str], header: Header) -> Fault | None:
    """The first. Its message names keys but quotes no value, which could be a credential."""
    if not header.end:
        return Fault(1, "the header is never closed") if unclosed_header(lines) else None
    source = "\n".join([*header.lines, ""])
    seen = set()
    for key in _KEY.finditer(source):
        if key[0] in seen:
            line = header.start + 2 + source.count("\n", 0, key.start())
            return Fault(line, f"the header gives `{key[0]}` twice, and parsers differ on which counts")
        seen.add(key[0])
    if second := _second_header(lines, header):
        keys = ", ".join(f"`{key}`" for key in list(second.fields)[:3])
        return Fault(header.end + second.start + 1, f"a second header, with {keys}, is read as text")
    if _SOUND.fullmatch(source):
        return None
    valid = leaves(source) is not None
    for name, field in () if header.flow else _misread(lines, header):
        if not valid or name in FREE_TEXT:
            how = "cuts it short" if valid else "rejects the whole header"
            return Fault(field.start + 1, f"`{name}` needs quotes: a strict YAML parser {how}")
    if not valid:
        return Fault(header.start + 1, "the header is not valid YAML, so a strict parser drops all its keys")
    if header.fields.keys() >= {"name", "description"} and not header.text("name", "description"):
        return Fault(header.start + 1, "the header's name and description are both empty")
    return None


def _second_header(lines: Sequence[str], header: Header) -> Header | None:
    """Its lines count from the end of the first. Prose between two rules is none."""
    opening = next((line.rstrip() for line in lines[header.end : header.end + 9] if line.strip()), "")
    second = read_header(lines[header.end :]) if header.end and opening == "---" else Header()
    only_keys = second.fields and all(map(_HEADER_LINE.match, second.lines))
    return second if only_keys else None


def _misread(lines: Sequence[str], header: Header) -> Iterator[tuple[str, Field]]:
    for name, field in header.fields.items():
        own = lines[field.start : field.end]
        if own and own[0][len(field.lead) :].strip():
            found = leaves("\n".join([own[0].lstrip("\t"), *own[1:]]))
            said = squeeze(" ".join(leaf.value for leaf in found or ()))
            if not (found and found[0].keys) or (
                name in FREE_TEXT and squeeze(header.text(name)) not in ("", said)
            ):
                yield name, field


def mended(document: Document) -> str | None:
    """The file with a header that every parser reads alike. None where that takes a person."""
    for step in (_closed, _joined, _spaced, _without_repeats, _quoted):
        document = Document(text := document.edited(step(document.lines, read_header(document.lines))))
    return None if header_fault(document.lines, read_header(document.lines)) else text


def _closed(lines: Sequence[str], header: Header) -> list[Edit]:
    if header.end or not unclosed_header(lines):
        return []
    end = 1 + len(list(takewhile(re.compile(r"[\w-]+:|\s+\S").match, lines[1:])))
    return [Edit(end, end, ["---"])]


def _joined(lines: Sequence[str], header: Header) -> list[Edit]:
    """A key that the two give differently then stands twice, which takes a person."""
    second = _second_header(lines, header)
    return [Edit(header.end - 1, header.end + second.start + 1)] if second else []


def _spaced(_lines: Sequence[str], header: Header) -> list[Edit]:
    tabbed = ((n, line) for n, line in enumerate(header.lines, header.start + 1) if line.startswith("\t"))
    return [Edit(n, n + 1, [re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), line)]) for n, line in tabbed]


def _without_repeats(lines: Sequence[str], header: Header) -> list[Edit]:
    """Only a line that says the same again can go."""
    firsts = {
        lines[field.start]: field.start for field in header.fields.values() if field.end == field.start + 1
    }
    numbered = enumerate(header.lines, header.start + 1)
    return [Edit(n, n + 1) for n, line in numbered if firsts.get(line, n) < n and _KEY.match(line)]


def _quoted(lines: Sequence[str], header: Header) -> list[Edit]:
    edits = []
    for name, field in () if header.flow else _misread(lines, header):
        written = squeeze(" ".join(lines[field.start : field.end])[len(field.lead) :])
        value = header.text(name) if name in FREE_TEXT else written
        edits.append(Edit(field.start, field.end, [f"{field.lead.rstrip()} {quoted(value)}"]))
    return edits
