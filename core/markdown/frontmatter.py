"""A note's header, read key by key so that one invalid line spoils nothing else."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from memdesk.core.errors import Unreadable
from memdesk.core.markdown.blocks import MAX_DEPTH
from memdesk.core.markdown.document import Edit
from memdesk.core.text import squeeze

_KEY = re.compile(r"""([ \t]*+)["']?([^\W\d][\w .-]{0,80}?)["']?[ \t]*:(?!//)[ \t]*""")
_FREE_TEXT = ("description", "name", "title", "summary")
_BLOCK_SCALAR = re.compile(r"[|>][+\-\d]*\s*(?:#.*)?")
_SAFE_PLAIN = re.compile(r"[\w./][^\n\x00-\x1f]*")


@dataclass(frozen=True, slots=True)
class Field:
    """On lines [start, end). `lead` is the key as written, with its indentation and colon."""

    start: int
    end: int
    lead: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Header:
    """The lines between the two `---`, which stand at `start` and `end - 1`; empty if there is none."""

    start: int = 0
    end: int = 0
    fields: Mapping[str, Field] = field(default_factory=dict)

    def first(self, *keys: str) -> Field | None:
        return next((self.fields[k] for k in keys if k in self.fields and self.fields[k].values), None)

    def text(self, *keys: str) -> str:
        found = self.first(*keys)
        return ", ".join(found.values) if found else ""

    def set(self, values: Mapping[str, str | Sequence[str] | None]) -> list[Edit]:
        """Edits that splice only the keys concerned; None removes one."""
        edits, added = [], []
        for key, value in values.items():
            if old := self.fields.get(key):
                lines = [] if value is None else [f"{old.lead.rstrip()} {_dump(value)}"]
                edits.append(Edit(old.start, old.end, lines))
            elif value is not None:
                added.append(f"{key}: {_dump(value)}")
        if added and self.end:
            edits.append(Edit(self.end - 1, self.end - 1, added))
        elif added:
            edits.append(Edit(0, 0, ["---", *added, "---", ""]))
        return edits


def read_header(lines: Sequence[str]) -> Header:
    """Keys are lower-cased, with `_` for spaces and hyphens. Those under `metadata:` fill the gaps."""
    start = _opening(lines)
    if start is None:
        return Header()
    close = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() in ("---", "...")), None)
    if close is None:
        return Header()
    fields = _fields(lines, start + 1, close)
    if not fields and any(line.strip()[:1] not in ("", "#") for line in lines[start + 1 : close]):
        return Header()  # two horizontal rules around prose
    if nested := fields.pop("metadata", None):
        fields = _fields(lines, nested.start + 1, nested.end) | _flow_fields(lines, nested) | fields
    return Header(start, close + 1, fields)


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
        name = key[2].lower().replace(" ", "_").replace("-", "_")
        values = _values(name, lines[number][key.end() :].rstrip(), lines[number + 1 : stop], number)
        fields.setdefault(name, Field(number, stop, key[0], values))
    return fields


def _flow_fields(lines: Sequence[str], nested: Field) -> dict[str, Field]:
    """`metadata: {type: user}` can be read; edits go to a key of their own, after it."""
    loaded = (
        _load(" ".join(lines[nested.start : nested.end])[len(nested.lead) :], nested.start)
        if (lines[nested.start][len(nested.lead) :].startswith("{"))
        else None
    )
    pairs = loaded.items() if isinstance(loaded, dict) else ()
    return {k.lower(): Field(nested.end, nested.end, f"{k}:", (v,)) for k, v in pairs if isinstance(v, str)}


def _values(name: str, first: str, rest: Sequence[str], line: int) -> tuple[str, ...]:
    raw = squeeze(" ".join([first, *rest]))
    quoted = raw[:1] in ("'", '"')
    if name in _FREE_TEXT:
        # Agents do not quote, so YAML would cut these at ` #` or reject them at `: `.
        is_yaml = bool(_BLOCK_SCALAR.fullmatch(first)) or (quoted and raw.endswith(raw[0]))
    else:
        is_yaml = (quoted or not first or first[0] in "[{|>&-") and not re.match(r"\[\[[^\[]", first)
        raw = raw if is_yaml else raw.partition(" #")[0]
    if raw and is_yaml:
        body = textwrap.indent(textwrap.dedent("\n".join(rest)), "  ")
        loaded = _load(f"key: {first}\n{body}", line)
        value = loaded.get("key") if isinstance(loaded, dict) else None
        if isinstance(value, str):
            raw = value.strip()
        elif isinstance(value, list):
            return tuple(filter(None, map(_item, value)))
        elif value is not None:
            return ()
        elif quoted and raw.endswith(raw[0]) and name not in _FREE_TEXT:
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


def _load(source: str, line: int) -> object:
    """Every value stays text, and aliases are never expanded. None if the source is not YAML."""
    import yaml

    try:
        depth = 0
        # libyaml looks ahead and gives up on deep brackets before it reports the first of them.
        if re.match(rf"key: [\[{{]{{{MAX_DEPTH}}}", source):
            raise _too_deep(line)
        for event in yaml.parse(source, yaml.CBaseLoader) if len(source) > MAX_DEPTH else ():
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise _too_deep(line)
        return yaml.load(source, yaml.CBaseLoader)
    except yaml.YAMLError:
        return None


def _too_deep(line: int) -> Unreadable:
    return Unreadable(f"the header is nested over {MAX_DEPTH} deep", line + 1)


def _dump(value: str | Sequence[str]) -> str:
    if not isinstance(value, str):
        items = (
            json.dumps(v, ensure_ascii=False) if re.search(r"[,\[\]{}?]", v) else _dump(v) for v in value
        )
        return _dump(value[0]) if len(value) == 1 else f"[{', '.join(items)}]"
    special = re.search(r": | #|[:\s]$|^(?:true|false|yes|no|on|off|null|[\d.]+)$", value, re.I)
    return value if _SAFE_PLAIN.fullmatch(value) and not special else json.dumps(value, ensure_ascii=False)
