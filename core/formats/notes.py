"""Reading a note: one file that is one memory, with a flat, nested, invalid or absent header."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from memdesk.core.formats.entries import is_decision_title
from memdesk.core.formats.note_sections import section_decisions
from memdesk.core.formats.use_footer import use_footer_line
from memdesk.core.markdown import stamps
from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.frontmatter import Header, read_header, unclosed_header
from memdesk.core.markdown.header_faults import header_fault
from memdesk.core.markdown.stamps import REVISED_KEYS, WRITTEN_KEYS, stamp_span
from memdesk.core.markdown.words import Words
from memdesk.core.memory import NOTE, Memory, MemoryFile, Problem, Reading, Status, stem
from memdesk.core.text import squeeze

_KEPT_KEYS = ("type", "description", "name", "superseded_by", "supersedes", "aliases", "permalink")


def read_note(file: MemoryFile, document: Document, zone: tzinfo | None) -> Reading:
    header = read_header(document.lines)
    note = whole_file_memory(NOTE, file, document.lines, header, zone)
    problems = time_problems(note, header)
    if not header.end and unclosed_header(document.lines):
        problems.append(Problem(file.path, 1, "the header has no closing `---`, so it was read as text"))
    if fault := header_fault(document.lines, header):
        problems.append(Problem(file.path, *fault, "bad-header"))
    marks = (note.get("type"), header.text("note_type", "kind"), *header.text("tags").split(", "))
    is_decision = "decision" in map(str.lower, marks) or is_decision_title(note.title)
    decisions = section_decisions(note, document.lines, is_decision, zone)
    # One dated part, such as an addendum, does not make a decision into a log.
    whole = is_decision and len(decisions) < 2
    return Reading((note,), tuple(problems), (note,) if whole else tuple(decisions))


def whole_file_memory(
    format: str, file: MemoryFile, lines: Sequence[str], header: Header, zone: tzinfo | None
) -> Memory:
    body = note_body(lines, header).text
    fields = {key: value for key in _KEPT_KEYS if (value := header.text(key))}
    if fields.get("superseded_by", "").lower() in ("none", "n/a", "-"):
        del fields["superseded_by"]  # a template's blank
    description = fields.get("description", "")
    repeated = squeeze(description) in squeeze(body[: 2 * len(description)])
    text = (body if repeated else f"{description}\n\n{body}").strip()
    said = header.text("status").lower()
    status = Status.ARCHIVED if said == "archived" else Status.LIVE
    if said.startswith("superseded") or "superseded_by" in fields:
        status = Status.SUPERSEDED
    above = stamps.header_stamp(header, zone)
    below = stamps.text_stamp([lines[number] for number in body_stamp_lines(lines, header)], zone)
    stamp = replace(above.over(below), revised=stamps.latest((above.revised, below.revised)))
    title = header.text("title", "name") or _first_heading(lines, header) or stem(file.path)
    fields |= {"body_start": str(len(text) - len(body))} if text.endswith(body) else {"body": body}
    fields["body_line"] = str(_body_line(lines, header))
    return Memory(format, file, "", 0, len(lines), title, text, status, stamp, fields=fields)


def note_body(lines: Sequence[str], header: Header) -> Words:
    stamped, footer = set(body_stamp_lines(lines, header)), use_footer_line(lines)

    def metadata(number: int, line: str) -> tuple[int, int] | None:
        return (0, len(line)) if number == footer else stamp_span(number, line) if number in stamped else None

    return Words(lines, header.end, len(lines), False, metadata)


def body_stamp_lines(lines: Sequence[str], header: Header) -> list[int]:
    """A stamp in fenced code is an example."""
    found = [number for number in range(header.end, len(lines)) if stamp_span(number, lines[number])]
    fenced = fenced_lines(lines) if found else set()
    return [number for number in found if number not in fenced]


def time_problems(note: Memory, header: Header, line: int = 1) -> list[Problem]:
    fields = header.first(*WRITTEN_KEYS), header.first(*REVISED_KEYS)
    return [
        Problem(note.path, field.start + 1 if field else line, moment.problem, "bad-time")
        for moment, field in zip((note.stamp.written, note.stamp.revised), fields, strict=True)
        if moment.problem
    ]


def _body_line(lines: Sequence[str], header: Header) -> int:
    return next((number for number in range(header.end, len(lines)) if lines[number].strip()), header.end)


def _first_heading(lines: Sequence[str], header: Header) -> str:
    """A title stands at the top; further down, `# ` may be a comment in code."""
    top = [line for line in (*lines[header.end : header.end + 12], *lines[: header.start]) if line.strip()]
    for line in top[:4]:
        if line.startswith(("```", "~~~", "##")):
            break
        if line.lstrip().startswith("# "):
            return squeeze(line.lstrip()[2:].removesuffix(" #"))
    return ""
