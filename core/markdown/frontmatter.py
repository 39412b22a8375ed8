"""A note's header, read key by key so that one invalid line spoils nothing else."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from memdesk.core.errors import Refused
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.strict_yaml import Value, dump, key_name, leaves, load, set_in_flow
from memdesk.core.patterns import compile_late
from memdesk.core.text import squeeze

FREE_TEXT = ("description", "name", "title", "summary")
_KEY = compile_late(
    r"""([ \t]*+)["']?([^\W\d][\w .-]{0,80}?|[\w@$][^\s:"']{0,80}+(?=["']?:(?:\s|$)))"""
    r"""["']?[ \t]*:(?!//)[ \t]*"""
)
_BLOCK_SCALAR = compile_late(r"[|>][+\-\d]*\s*(?:#.*)?")


class HeaderRefused(Refused):
    """Names no file, since a header does not know its own."""


@dataclass(frozen=True, slots=True)
class Field:
    """On lines [start, end). `lead` is the key as written, with its indentation and colon."""

    start: int
    end: int
    lead: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Header:
    """The lines between the two `---`, which stand at `start` and `end - 1`; empty if there is none.

    `flow` is set for one that is written as `{a: b}`.
    """

    start: int = 0
    end: int = 0
    fields: Mapping[str, Field] = field(default_factory=dict)
    lines: Sequence[str] = ()
    flow: bool = False

    def first(self, *keys: str) -> Field | None:
        return next((self.fields[k] for k in keys if k in self.fields and self.fields[k].values), None)

    def text(self, *keys: str) -> str:
        found = self.first(*keys)
        return ", ".join(found.values) if found else ""

    def set(self, values: Mapping[str, Value | None]) -> list[Edit]:
        """Edits that splice only the keys concerned; None removes one. Refused unless all reads back."""
        if not self.end:
            added = [f"{key}: {dump(value)}" for key, value in values.items() if value is not None]
            return [Edit(0, 0, ["---", *added, "---", ""])] if added else []
        edits = self._flow_edits(values) if self.flow else self._block_edits(values)
        alone = Document("\n".join([*[""] * self.start, "---", *self.lines, "---"]))
        after = read_header(Document(alone.edited(edits)).lines[self.start :])
        written = {
            key: (value,) if isinstance(value, str) else value for key, value in values.items() if value
        }
        others = self._others(values)
        said = all(squeeze(after.text(key)) == squeeze(", ".join(value)) for key, value in written.items())
        if not said or after._others(values, isinstance(others, list)) != others or self._repeats(values):
            raise HeaderRefused(
                f"the header would not read back with all its keys once {', '.join(values)} is set; "
                "write it as one `key: value` a line, each key once"
            )
        return edits

    def _others(self, keys: Mapping[str, object], strictly: bool = True) -> object:
        """What a strict parser finds besides these keys, or else what memdesk does."""
        strict = leaves("\n".join([*self.lines, ""])) if strictly else None
        if strict is None:
            return {name: found.values for name, found in self.fields.items() if name not in keys}
        named = (leaf._replace(keys=leaf.keys[leaf.keys[:1] == ("metadata",) :]) for leaf in strict)
        return [leaf[:2] for leaf in named if not leaf.keys or leaf.keys[0] not in keys]

    def _repeats(self, keys: Mapping[str, object]) -> bool:
        """Of a repeated key memdesk reads the first, and other parsers the last."""
        leads = [key[1] + key_name(key[2]) for key in map(_KEY.match, self.lines) if key]
        return any(leads.count(key) > 1 for key in keys)

    def _block_edits(self, values: Mapping[str, Value | None]) -> list[Edit]:
        edits = []
        margin = next((key[1] for key in map(_KEY.match, self.lines) if key), "")
        for key, value in values.items():
            old = self.fields.get(key) or Field(self.end - 1, self.end - 1, f"{margin}{key}:", ())
            lines = [] if value is None else [f"{old.lead.rstrip()} {dump(value)}"]
            edits.append(Edit(old.start, old.end, lines))
        return edits

    def _flow_edits(self, values: Mapping[str, Value | None]) -> list[Edit]:
        source = "\n".join(self.lines)
        for key, value in values.items():
            source = set_in_flow(source, key, value)
        return [Edit(self.start + 1, self.end - 1, source.split("\n"))]


def read_header(lines: Sequence[str]) -> Header:
    """Keys are lower-cased, with `_` for spaces and hyphens. Those under `metadata:` fill the gaps."""
    start = _opening(lines)
    if start is None:
        return Header()
    close = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() in ("---", "...")), None)
    if close is None:
        return Header()
    own = lines[start + 1 : close]
    opening = next((line.strip() for line in own if line.strip()[:1] not in ("", "#")), "")
    if opening.startswith("{") and isinstance(loaded := load("\n".join(own), start), dict):
        nested_fields = _flow_fields(loaded.get("metadata"), start + 1, close)
        fields = nested_fields | _flow_fields(loaded, start + 1, close)
        return Header(start, close + 1, fields, own, flow=True)
    fields = _fields(lines, start + 1, close)
    if opening and not fields:
        return Header()  # two horizontal rules around prose
    if nested := fields.pop("metadata", None):
        written = "\n".join(lines[nested.start : nested.end])[len(nested.lead) :].strip()
        if written.startswith("{"):
            # Edits go to a key of their own, after it.
            margin = nested.lead[: -len(nested.lead.lstrip())]
            fields = _flow_fields(load(written, nested.start), nested.end, nested.end, margin) | fields
        else:
            fields = _fields(lines, nested.start + 1, nested.end) | fields
    return Header(start, close + 1, fields, own)


def unclosed_header(lines: Sequence[str]) -> bool:
    return len(lines) > 1 and lines[0].rstrip() == "---" and bool(_KEY.match(lines[1]))


def _opening(lines: Sequence[str]) -> int | None:
    """Blank lines or a title may stand above the header, if keys follow it directly."""
    titles = 0
    for number, line in enumerate(lines[:12]):
        if line.strip() == "---":
            key = _KEY.match(lines[number + 1]) if number + 1 < len(lines) else None
            return number if not titles or (key and " " not in key[2]) else None
        titles += bool(line.strip())
        if titles > 2 or line.startswith(("- ", "* ")):
            break
    return None


def _fields(lines: Sequence[str], start: int, end: int) -> dict[str, Field]:
    keys: list[tuple[int, re.Match[str]]] = []
    for number in range(start, end):
        key = _KEY.match(lines[number])
        if key and (not keys or len(key[1]) <= len(keys[0][1][1])):
            keys.append((number, key))
    fields: dict[str, Field] = {}
    for (number, key), stop in zip(keys, [*(n for n, _ in keys[1:]), end], strict=False):
        while stop > number + 1 and lines[stop - 1][len(key[1]) :].rstrip()[:1] in ("", "#"):
            stop -= 1
        name = key_name(key[2])
        values = _values(name, lines[number][key.end() :].rstrip(), lines[number + 1 : stop], number)
        fields.setdefault(name, Field(number, stop, key[0], values))
    return fields


def _flow_fields(loaded: object, start: int, end: int, margin: str = "") -> dict[str, Field]:
    fields = {}
    for key, value in loaded.items() if isinstance(loaded, dict) else ():
        items = value if isinstance(value, list) else [value] if isinstance(value, str) else []
        fields[key_name(key)] = Field(start, end, f"{margin}{key}:", tuple(filter(None, map(_item, items))))
    return fields


def _values(name: str, first: str, rest: Sequence[str], line: int) -> tuple[str, ...]:
    raw = squeeze(" ".join([first, *rest]))
    quoted = raw[:1] in ("'", '"')
    if name in FREE_TEXT:
        # Agents do not quote, so YAML would cut these at ` #` or reject them at `: `.
        is_yaml = bool(_BLOCK_SCALAR.fullmatch(first)) or (quoted and raw.endswith(raw[0]))
    else:
        is_yaml = (quoted or not first or first[0] in "[{|>&-") and not re.match(r"\[\[[^\[]", first)
        raw = raw if is_yaml else raw.partition(" #")[0]
    if raw and is_yaml:
        body = textwrap.indent(textwrap.dedent("\n".join(rest)), "  ")
        loaded = load(f"key: {first}\n{body}", line)
        value = loaded.get("key") if isinstance(loaded, dict) else None
        if isinstance(value, str):
            raw = value.strip()
        elif isinstance(value, list):
            return tuple(filter(None, map(_item, value)))
        elif value is not None:
            return ()
        elif quoted and raw.endswith(raw[0]) and name not in FREE_TEXT:
            raw = raw[1:-1]
    return (raw,) if raw and raw not in ("~", "null") else ()


def _item(value: object) -> str:
    """An unquoted `[[link]]` in a list is, to YAML, two more lists."""
    match value:
        case str():
            return value
        case [[str() as link]]:
            return f"[[{link}]]"
        case dict() if len(value) == 1:
            return next((f"{k}:{v}" for k, v in value.items() if isinstance(v, str)), "")
    return ""
