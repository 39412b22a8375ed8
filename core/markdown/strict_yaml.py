"""A header as a strict YAML parser sees it, and values written so that one reads them back."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from memdesk.core.errors import Unreadable
from memdesk.core.markdown.blocks import MAX_DEPTH
from memdesk.core.patterns import compile_late

if TYPE_CHECKING:
    from yaml import Node

Value = str | Sequence[str]
_PLAIN = compile_late(r"[\w./](?:(?!: | #)[^\x00-\x1f])*+")
# YAML 1.1 (yaml.org/spec/1.1, 4.1) reads these as line breaks, or not at all.
_UNPRINTABLE = compile_late("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Leaf(NamedTuple):
    """A value with the keys above it, and its line in the source, from 0."""

    keys: tuple[str, ...]
    value: str
    line: int


def load(source: str, line: int) -> object:
    """Every value stays text, and aliases are never expanded. None if the source is not YAML."""
    import yaml

    try:
        _check_depth(source, line)
        return yaml.load(source, yaml.CBaseLoader)
    except yaml.YAMLError:
        return None


def _check_depth(source: str, line: int) -> None:
    import yaml

    too_deep = Unreadable(f"the header is nested over {MAX_DEPTH} deep", line + 1)
    # libyaml looks ahead and gives up on deep brackets before it reports the first of them.
    if re.search(rf"(?m)^(?:[\w-]+: )?[\[{{]{{{MAX_DEPTH}}}", source):
        raise too_deep
    depth = 0
    for event in yaml.parse(source, yaml.CBaseLoader) if len(source) > MAX_DEPTH else ():
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise too_deep


def leaves(source: str) -> list[Leaf] | None:
    """Every value in order, those of a repeated key too. None if the source is not YAML."""
    import yaml

    try:
        _check_depth(source, 0)
        top = yaml.compose(source, yaml.CBaseLoader)
    except yaml.YAMLError:
        return None
    return list(_leaves(top, (), set())) if top else []


def _leaves(node: "Node", keys: tuple[str, ...], seen: set[int]) -> Iterator[Leaf]:
    aliased = id(node) in seen
    seen.add(id(node))
    if isinstance(node.value, str) or aliased or not node.value:
        yield Leaf(keys, node.value if isinstance(node.value, str) else "", node.start_mark.line)
        return
    for child in node.value:
        if isinstance(child, tuple):
            yield from _leaves(child[1], (*keys, key_name(str(child[0].value)[:100])), seen)
        else:
            yield from _leaves(child, keys, seen)


def key_name(written: str) -> str:
    return written.lower().replace(" ", "_").replace("-", "_")


def dump(value: Value) -> str:
    """Plain where that reads back as the same text, or as a time."""
    if not isinstance(value, str):
        items = (quoted(item) if re.search(r"[,\[\]{}?]", item) else dump(item) for item in value)
        return dump(value[0]) if len(value) == 1 else f"[{', '.join(items)}]"
    import yaml

    try:
        read = yaml.load(f"key: {value}", yaml.CSafeLoader)["key"] if _PLAIN.fullmatch(value) else None
    except (yaml.YAMLError, ValueError):
        read = None
    return value if read == value or isinstance(read, date) else quoted(value)


def quoted(value: Value) -> str:
    return _UNPRINTABLE.sub(lambda char: f"\\u{ord(char[0]):04x}", json.dumps(value, ensure_ascii=False))


def set_in_flow(source: str, key: str, value: Value | None) -> str:
    """`{a: b}` with one key set, or removed by None. All other characters stay."""
    import yaml

    # Unlike libyaml's, the marks of the Python parser count characters.
    top = yaml.compose(source, yaml.BaseLoader)
    pairs = top.value if top else []
    ends = [source.index("{") + 1, *(node.end_mark.index for _, node in pairs)]
    for position, (name, node) in enumerate(pairs):
        if key_name(str(name.value)) != key:
            continue
        if value is not None:
            return f"{source[: node.start_mark.index]}{quoted(value)}{source[node.end_mark.index :]}"
        rest = source[node.end_mark.index :]
        return source[: ends[position]] + (rest if position else rest.lstrip(", "))
    if value is None:
        return source
    name = quoted(key) if pairs and pairs[0][0].style else key
    return f"{source[: ends[-1]]}{', ' if pairs else ''}{name}: {quoted(value)}{source[ends[-1] :]}"
