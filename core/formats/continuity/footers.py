"""The one-line comments that make list items into facts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.markdown.blocks import fenced_lines, mask_code_spans
from memdesk.core.patterns import compile_late

_OPENING = compile_late(r"<!--\s*+(?:id\s*+:|(?:created|last_used|uses|tier)\s*+:[^|<>]*+\|)", re.I)
_BULLET = compile_late(r"([ \t]*+)(?:[-*+]|\d{1,9}[.)])(?:[ \t]++(\[ \])?|$)")
_HEADING = compile_late(r"#{1,6}(?:\s|$)")
_ID = compile_late(r"[^\s~#<>]{1,200}")
_SPELLINGS = {"last-used": "last_used", "last used": "last_used", "superseded_by": "superseded-by"}


class Footer(NamedTuple):
    """At columns [start, end) of a line. It belongs to the item or paragraph that begins at line `owner`.

    `key` is the id, numbered if the file has it twice. `fault` says why this is no fact.
    """

    line: int
    start: int
    end: int
    fields: dict[str, str]
    key: str = ""
    owner: int = 0
    in_open_thread: bool = False
    fault: str = ""

    @property
    def id(self) -> str:
        return self.fields.get("id", "")


class _Item(NamedTuple):
    line: int
    indent: int
    open: bool


def find_footers(lines: Sequence[str]) -> Iterator[Footer]:
    """One pass with no Markdown parser, since refresh needs nothing more."""
    fenced = fenced_lines(lines)
    items: list[_Item] = []
    owned: set[int] = set()
    seen: Counter[str] = Counter()
    after_blank = True
    for number, line in enumerate(lines):
        if not line or line.isspace():
            after_blank = True
            continue
        if number in fenced:
            continue
        if bullet := _BULLET.match(line):
            indent = len(bullet[1].expandtabs(4))
            while items and (items[-1].indent > indent - 2 or items[-1].indent < 0):
                items.pop()
            items.append(_Item(number, indent, bool(bullet[2])))
        elif line[0] == "#" and _HEADING.match(line):
            items = []
        elif (not items or (after_blank and not line[0].isspace())) and not line.lstrip().startswith("<!--"):
            items = [_Item(number, -1, False)]
        after_blank = False
        if "<!--" not in line or not (found := _footer_in(line)):
            continue
        start, end, fields, fault = found
        depth = _owner_depth(items, number, line, owned)
        if not fault and depth is None:
            fault = (
                "this item already has a footer; start a new list item for the second fact"
                if items
                else "this footer follows no list item; put it under the fact that it describes"
            )
        if fault or depth is None:
            yield Footer(number, start, end, fields, fault=fault)
            continue
        owned.add(items[depth].line)
        name = fields["id"]
        seen[name] += 1
        key = name if seen[name] == 1 else f"{name}~{seen[name]}"
        in_open_thread = any(item.open for item in items[: depth + 1])
        yield Footer(number, start, end, fields, key, items[depth].line, in_open_thread)


def _owner_depth(items: list[_Item], number: int, line: str, owned: set[int]) -> int | None:
    """The item that the footer is indented under; failing that, the deepest that has none yet."""
    if not items:
        return None
    indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4))
    depth = len(items) - 1
    while depth and items[depth].line != number and items[depth].indent >= indent:
        depth -= 1
    return next((d for d in (depth, len(items) - 1) if items[d].line not in owned), None)


def footer_in(line: str) -> Footer | None:
    """Wherever it stands, and whether or not it has an id."""
    found = _footer_in(line)
    return Footer(0, *found[:3]) if found else None


def _footer_in(line: str) -> tuple[int, int, dict[str, str], str] | None:
    opening = _OPENING.search(mask_code_spans(line))
    if not opening:
        return None
    start = opening.start()
    close = line.find("-->", start)
    if close < 0:
        return start, len(line), {}, "this footer is not closed; end it with --> on the same line"
    fields: dict[str, str] = {}
    for part in line[start + 4 : close].split("|"):
        name, colon, value = part.partition(":")
        if colon:
            fields.setdefault(_field_name(name), value.strip())
    fault = ""
    if not fields.get("id"):
        fault = "this footer has no id; start it with <!-- id: some-name |"
    elif not _ID.fullmatch(fields["id"]):
        fault = "this footer's id is not one word; write it like export-format, and put | between fields"
    return start, close + 3, fields, fault


@lru_cache(256)
def _field_name(written: str) -> str:
    name = written.strip().lower()
    return _SPELLINGS.get(name, name)


def with_fields(line: str, footer: Footer, values: Mapping[str, str]) -> str:
    """The line with these values set. Missing fields go last; all else stays as spelled."""
    missing = dict(values)
    parts = line[footer.start + 4 : footer.end - 3].split("|")
    for position, part in enumerate(parts):
        name, colon, old = part.partition(":")
        if colon and (new := missing.pop(_field_name(name), None)) is not None:
            spaced = old.replace(old.strip(), new, 1) if old.strip() else f" {new} "
            parts[position] = f"{name}:{spaced}"
    if missing:
        parts[-1] = parts[-1].rstrip() + " "
        parts += (f" {name}: {value} " for name, value in missing.items())
    return line[: footer.start + 4] + "|".join(parts) + line[footer.end - 3 :]


def footer_text(fields: Mapping[str, str]) -> str:
    return "<!-- " + " | ".join(f"{name}: {value}" for name, value in fields.items() if value) + " -->"


def linked_ids(value: str) -> list[str]:
    """The ids in a `supersedes` or `superseded-by` field, without any remark in brackets."""
    return re.findall(r"[^\s,;`]++", value.partition("(")[0])


def is_superseded(fields: Mapping[str, str]) -> bool:
    return bool(tier_of(fields) == "superseded" or fields.get("superseded-by") or fields.get("replaced-by"))


def tier_of(fields: Mapping[str, str]) -> str:
    return fields.get("tier", "").lower()
