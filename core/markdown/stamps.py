"""The three encodings of a stamp: in a header, inline in brackets, and on bold lines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo
from functools import reduce

from memdesk.core.errors import Refused
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.frontmatter import Header
from memdesk.core.markdown.strict_yaml import key_name
from memdesk.core.memory import NO_STAMP, Stamp
from memdesk.core.moment import UNDATED, Moment, Order, order
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late

WRITTEN_KEYS = ("written_at", "created", "date")
REVISED_KEYS = ("revised_at", "updated", "last_updated", "modified")
_KEY = r"(written[_ -]at|revised[_ -]at|source[_ -]event)"
_INLINE = compile_late(rf"`?\[ *{_KEY} *:[^\[\]\n]*+\](?!\()`?", re.I)
_ANY_KEY = compile_late(r"[_ -](?:[aA][tT]|[eE][vV][eE][nN][tT])[ *_]*:")
_INLINE_KEY = compile_late(rf"{_KEY} *:", re.I)
_BOLD = compile_late(rf"(\s*+(?:[-*+] +)?(?:\*\*|__){_KEY} *(?::(?:\*\*|__)|(?:\*\*|__) *:))\s*(.*)", re.I)


def split_sources(written: Iterable[str]) -> tuple[str, ...]:
    parts = (part for text in written for part in re.split(r"[,;](?:\s|(?=\w+:))|\s(?=\w+:\S)", text))
    return tuple(dict.fromkeys(filter(None, (part.strip(" `[]\"',") for part in parts))))


def checked_sources(sources: Iterable[str]) -> tuple[str, ...]:
    """Sources that every encoding can hold."""
    found = split_sources(sources)
    for source in found:
        if re.search(r"[\s\[\]`|<>\x00-\x1f]", source):
            raise Refused(f'"{source}" cannot be a source; write one word such as task:T-812 or guess')
        if re.match(r"file:(?:/|~|[A-Za-z]:[\\/])", source):
            raise Refused(f'"{source}" is an absolute path; give it relative to the project')
    if not found:
        raise Refused("a new memory needs a source, such as task:T-812, git:4be91c0 or guess")
    return found


def stamp_values(stamp: Stamp) -> dict[str, str]:
    values = {
        "written_at": stamp.written.text,
        "revised_at": stamp.revised.text,
        "source_event": ", ".join(stamp.sources),
    }
    return {key: value for key, value in values.items() if value}


def _stamp(values: Mapping[str, str], zone: tzinfo | None) -> Stamp:
    return Stamp(
        parse_moment(values.get("written_at"), zone),
        parse_moment(values.get("revised_at"), zone),
        split_sources([values.get("source_event", "")]),
    )


def header_stamp(header: Header, zone: tzinfo | None) -> Stamp:
    events, session = header.first("source_event"), header.text("originsessionid")
    sources = split_sources(events.values) if events else (f"conversation:{session}",) if session else ()
    revised = latest(parse_moment(header.text(key), zone) for key in REVISED_KEYS if key in header.fields)
    return Stamp(parse_moment(header.text(*WRITTEN_KEYS), zone), revised, sources)


def latest(revisions: Iterable[Moment]) -> Moment:
    """The first, unless another is certainly later: memdesk and the agent each keep a key of their own."""
    return reduce(lambda a, b: b if a.absent or order(a, b) is Order.BEFORE else a, revisions, UNDATED)


def header_stamp_edits(header: Header, stamp: Stamp) -> list[Edit]:
    """A revision goes to the file's own `updated` if it keeps one."""
    revised_key = next((key for key in REVISED_KEYS[:3] if key in header.fields), "revised_at")
    values = {
        "written_at": stamp.written.text,
        revised_key: stamp.revised.text,
        "source_event": stamp.sources,
    }
    return header.set({key: value for key, value in values.items() if value})


def stamp_span(_number: int, line: str) -> tuple[int, int] | None:
    """Where a line holds a stamp, in either encoding that stands among the text."""
    if ":" not in line or not _ANY_KEY.search(line):
        return None
    if _BOLD.match(line):
        return 0, len(line)
    inline = _INLINE.search(line)
    return inline.span() if inline else None


def has_bold_stamp(line: str) -> bool:
    return bool(_BOLD.match(line))


def _inline_values(stamp: str) -> dict[str, str]:
    _, *parts = _INLINE_KEY.split(stamp.strip("`")[1:-1])
    return {key_name(key): value.strip(" ,;|") for key, value in zip(parts[::2], parts[1::2], strict=True)}


def text_stamp(lines: Sequence[str], zone: tzinfo | None) -> Stamp:
    """The stamp among these lines. Several times of writing date their parts, not the whole."""
    found: list[tuple[str, str]] = []
    for line in lines:
        if span := stamp_span(0, line):
            bold = _BOLD.match(line)
            found += (
                [(key_name(bold[2]), bold[3])] if bold else _inline_values(line[span[0] : span[1]]).items()
            )
    if not found or len({value for key, value in found if key == "written_at"}) > 1:
        return NO_STAMP
    return _stamp(dict(reversed(found)), zone)


def inline_stamp(stamp: Stamp) -> str:
    return "`[" + " ".join(f"{key}: {value}" for key, value in stamp_values(stamp).items()) + "]`"


def with_inline_stamp(line: str, stamp: Stamp, at: int | None = None) -> str:
    """Set the given parts of the line's stamp, or put a new one at column `at`; the rest stays as spelled."""
    old = _INLINE.search(line)
    if not old:
        at = len(line.rstrip()) if at is None else at
        return f"{line[:at]} {inline_stamp(stamp)}{line[at:]}"
    text = old[0]
    for key, value in stamp_values(stamp).items():
        pattern = rf"({key.replace('_', '[_ -]')} *:).*?(?=[ ,;|]*(?:{_KEY} *:|\]))"
        if found := re.search(pattern, text, re.I):
            text = f"{text[: found.end(1)]} {value}{text[found.end() :]}"
        else:
            close = text.rindex("]")
            text = f"{text[:close]} {key}: {value}{text[close:]}"
    return line[: old.start()] + text + line[old.end() :]


def text_stamp_edits(lines: Sequence[str], start: int, end: int, stamp: Stamp) -> list[Edit] | None:
    """Edits to the stamp that lines [start, end) already hold, in its encoding; None if there is none."""
    bold = {key_name(m[2]): (n, m) for n in range(start, end) if (m := _BOLD.match(lines[n]))}
    if not bold:
        at = next((n for n in range(start, end) if _INLINE.search(lines[n])), None)
        return None if at is None else [Edit(at, at + 1, [with_inline_stamp(lines[at], stamp)])]
    last, model = max(bold.values(), key=lambda found: found[0])
    edits = []
    for key, value in stamp_values(stamp).items():
        if key in bold:
            number, found = bold[key]
            edits.append(Edit(number, number + 1, [f"{found[1]} {value}"]))
        else:
            edits.append(Edit(last + 1, last + 1, [f"{model[1].replace(model[2], key)} {value}"]))
    return edits
