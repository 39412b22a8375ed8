"""Changing a file so that its agent reads it as meant. Each result is tried against that agent's rule."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from memdesk.core.errors import Refused
from memdesk.core.formats.import_syntax import Syntax
from memdesk.core.formats.layouts import BY_ID
from memdesk.core.formats.loading import Source
from memdesk.core.formats.matching import best_fit
from memdesk.core.formats.scopes import meant_patterns
from memdesk.core.markdown.document import BOM, Document, Edit
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.header_faults import mended
from memdesk.core.markdown.strict_yaml import quoted
from memdesk.core.patterns import compile_late
from memdesk.core.text import headline, slug

_SCOPE_KEYS = ("paths", "globs", "applyto", "filematchpattern", "inclusion")
_SCOPE_LINES: dict[str, Callable[[list[str]], list[str]]] = {
    "claude": lambda patterns: ["paths:", *(f"  - {quoted(each)}" for each in patterns)],
    "cline": lambda patterns: ["paths:", *(f"  - {quoted(each)}" for each in patterns)],
    "copilot": lambda patterns: [f"applyTo: {quoted(','.join(patterns))}"],
    "cursor": lambda patterns: [f"globs: {','.join(patterns)}"],
    "kiro": lambda patterns: ["inclusion: fileMatch", f"fileMatchPattern: {quoted(patterns)}"],
}
_AFTER_DESCRIPTION = compile_late(
    r"(?:name|tools|model|color|allowed-tools|argument-hint|memory|skills):|---"
)


def with_working_header(agent: str, path: str, text: str, description: str = "") -> str | None:
    """The least change after which the agent finds no fault. None where that takes a person."""
    found = best_fit((row for row in BY_ID[agent].layouts if not (row.home or row.setting)), path, {})
    if not found:
        return None
    steps: list[Callable[[Document], str | None]] = [_as_it_is, _header_first]
    if found.layout.kind:
        steps += _description_in_one, mended, lambda document: _described(document, path, description)
    else:
        steps += lambda document: _scope_respelt(document, agent), mended, _always_apply_as_meant
    for step in steps:
        with suppress(Refused):
            text = step(Document(text)) or text
            for tried in (text, text.removeprefix(BOM)):
                when = found.layout.when(Source(tried, found.inner))
                if not (when.unmet or when.misread):
                    return tried
    return None


def first_sentence(text: str) -> str:
    """For a description to start from."""
    lines = Document(text).lines
    body = [line.strip() for line in lines[read_header(lines).end :] if re.search(r"\w", line)]
    prose = [line for line in body if line[0].isalpha()] or body or [""]
    return headline(prose[0].lstrip("#>*- "), 300)


def _as_it_is(document: Document) -> None:
    return None


def _header_first(document: Document) -> str:
    header = read_header(document.lines)
    above = [line for line in document.lines[: header.start] if line.strip()]
    edits = [Edit(0, header.start), Edit(header.end, header.end, above)] if header.start else []
    return document.edited(edits)


def _description_in_one(document: Document) -> str | None:
    """One that runs on over unindented lines, as a pasted example does, becomes a block."""
    header, lines = read_header(document.lines), document.lines
    if not (field := header.fields.get("description")):
        return None
    end = next(
        n
        for n in range(field.start + 1, header.end)
        if _AFTER_DESCRIPTION.match(lines[n]) or n == header.end - 1
    )
    rest = lines[field.start + 1 : end]
    if all(re.match(r"\s|$|[a-z][\w-]*:", line) for line in rest):
        return None
    first = re.sub(r"^[|>][+-]?$", "", lines[field.start][len(field.lead) :].strip())
    block = [f"  {line}".rstrip() for line in ([first] if first else []) + rest]
    return document.edited([Edit(field.start, end, ["description: |2", *block])])


def _described(document: Document, path: str, description: str) -> str:
    header = read_header(document.lines)
    name = slug(path.removesuffix("/SKILL.md").rpartition("/")[2].partition(".")[0])
    wanted = {"name": name, "description": description or first_sentence(document.edited([]))}
    return document.edited(header.set({key: value for key, value in wanted.items() if not header.text(key)}))


def _scope_respelt(document: Document, agent: str) -> str | None:
    header = read_header(document.lines)
    patterns = [pattern.removeprefix("./") for pattern in meant_patterns(header)]
    if not patterns or agent not in _SCOPE_LINES or header.flow:
        return None
    first, *others = sorted((f.start, f.end) for key, f in header.fields.items() if key in _SCOPE_KEYS)
    return document.edited([Edit(*first, _SCOPE_LINES[agent](patterns)), *(Edit(*span) for span in others)])


def _always_apply_as_meant(document: Document) -> str | None:
    """Globs win over `alwaysApply`, and a rule with no header at all was meant for every session."""
    header = read_header(document.lines)
    line = f"alwaysApply: {'false' if meant_patterns(header) else 'true'}"
    if field := header.fields.get("alwaysapply"):
        return document.edited([Edit(field.start, field.end, [line])])
    return None if header.fields else document.edited([Edit(0, header.end, ["---", line, "---"])])


def respelt(syntax: Syntax, text: str, line: int, written: str) -> str | None:
    """The text with that import in a spelling that the agent reads, or None if it has none."""
    document = Document(text)
    name = re.escape(written).replace(r"\ ", r"\\? ")
    old = document.lines[line - 1] if line <= len(document.lines) else ""
    if not (found := re.search(rf"""(?<!\]\()([*_]*)@(["']?){name}\2\1""", old)):
        return None
    for lines in _spellings(old[: found.start()], written.replace(" ", "\\ "), old[found.end() :]):
        new = document.edited([Edit(line - 1, line, lines)]).removeprefix(BOM * (line == 1))
        if any(path.removeprefix("./") == written.removeprefix("./") for _, path in syntax.find(new)):
            return new
    return None


def _spellings(before: str, path: str, after: str) -> Iterator[list[str]]:
    before, after = before + " " * bool(before[-1:].strip()), " " * bool(after[:1].strip()) + after
    for spelt in (path, f"./{path}"):
        yield [f"{before}@{spelt}{after}"]
        yield ["", f"{before}@{spelt}{after}"]  # a blank line ends a block of HTML


def with_import(text: str, written: str) -> str:
    """Below the header and the title, so that what follows can refine it."""
    document = Document(text)
    at = read_header(document.lines).end
    at += at < len(document.lines) and document.lines[at].startswith("# ")
    spelt = written.replace(" ", "\\ ")
    lines = [*[""] * (not document.blank(at - 1)), f"@{spelt}", *[""] * (not document.blank(at))]
    # Gemini CLI sees no import right after a byte order mark.
    return document.edited([Edit(at, at, lines)]).removeprefix(BOM * (at == 0))
