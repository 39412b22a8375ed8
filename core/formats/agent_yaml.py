"""A header as an agent reads it, which is less kindly than memdesk does."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from memdesk.core.markdown.document import BOM, split_lines
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.strict_yaml import load, quoted
from memdesk.core.patterns import compile_late

_HEADER = compile_late(r"---[ \t]*\r?\n((?:.*\n)*?)---[ \t]*(?:\r?\n|\Z)")
_TOP_KEY = compile_late(r"^[\w-]++(?=:)", re.M)


class Dialect(NamedTuple):
    """Where YAML fails, an agent tries again with quotes around each value that `requotes` finds.

    A `lenient` one then reads line by line. `repeats` says that a key may stand twice.
    """

    requotes: str = ""
    requotes_in_crlf: str = ""
    bom: bool = True
    tabs: bool = False
    repeats: bool = False
    lenient: bool = False


STRICT = Dialect()
LENIENT = Dialect(repeats=True, lenient=True)
_SPECIAL = r"""(?!".*"\r?$|'.*'\r?$)(?=.*(?:[][{}*&#!|>%@`]|: ))"""
CLAUDE = Dialect(
    rf"^([\w-]+: +){_SPECIAL}(.+?)\r?$",
    rf'^((?:paths|argument-hint): +|[\w-]+: +(?![\[{{*"])){_SPECIAL}(.+?)\r?$',
    tabs=True,
    repeats=True,
)
CODEX = Dialect(r"""^( *[\w-]+: +)(?!["'])(?=[\[{@`]|.*: )(.+?)\r?$""", bom=False)
OPENCODE = Dialect(r"""^(\w+: +)(?!".*"\r?$|'.*'\r?$)(?=.*:)(.+?)\r?$""", tabs=True)


class AgentHeader(NamedTuple):
    """`fault` says why a header that the file has, by memdesk's reading, gives the agent no `fields`."""

    fields: Mapping[str, object]
    body: str
    fault: str = ""

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""

    def texts(self, key: str) -> list[str]:
        value = self.fields.get(key)
        return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def agent_header(text: str, dialect: Dialect) -> AgentHeader:
    """Raises Unreadable for one that is nested too deep."""
    bare = text.removeprefix(BOM)
    if not (found := _HEADER.match(bare)):
        if re.match(r"---\s*\n[\w-]+:", bare):
            return AgentHeader({}, bare, "its header is never closed")
        below = "---" in bare[:2000] and read_header(split_lines(bare)).fields
        return AgentHeader({}, bare, "its header does not start on line 1" if below else "")
    if bare != text and not dialect.bom:
        return AgentHeader({}, bare, "a byte order mark stands before its header")
    fields = _fields(found[1], dialect)
    return AgentHeader(fields or {}, bare[found.end() :], "its header is not valid YAML" * (fields is None))


@lru_cache(maxsize=4096)
def _fields(source: str, dialect: Dialect) -> Mapping[str, object] | None:
    keys = _TOP_KEY.findall(source)
    if len(set(keys)) < len(keys) and not dialect.repeats:
        return None
    if dialect.tabs:
        source = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), source)
    loaded = load(source, 0)
    if loaded is None and (pattern := ("\r" in source and dialect.requotes_in_crlf) or dialect.requotes):
        loaded = load(re.sub(pattern, lambda pair: pair[1] + quoted(pair[2]), source, flags=re.M), 0)
    if isinstance(loaded, dict):
        return loaded
    if dialect.lenient and (by_line := read_header(["---", *split_lines(source), "---"]).fields):
        spelt = {key.lower().replace("-", "_"): key for key in keys}
        values = {spelt.get(name, name): list(field.values) for name, field in by_line.items()}
        return {key: value[0] if len(value) == 1 else value for key, value in values.items()}
    return None if re.search(r"(?m)^\s*[^#\s]", source) else {}
