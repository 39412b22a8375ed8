"""Skills, subagents and commands: which ones each agent accepts, and what it is told of them at the start."""

import re
from collections.abc import Sequence
from contextlib import suppress

from memdesk.core.formats.agent_yaml import (
    CLAUDE,
    CODEX,
    LENIENT,
    OPENCODE,
    STRICT,
    AgentHeader,
    agent_header,
)
from memdesk.core.formats.globs import Globs, split_globs
from memdesk.core.formats.loading import Loads, Source, When, never
from memdesk.core.text import clip

SKILL, SUBAGENT, COMMAND = "skill", "subagent", "command"
_BY_NAME = When(Loads.DEMAND, "when you call it by name")
_BOTH = "name", "description"
_GEMINIS_KEYS = {*_BOTH, "kind", "display_name", "tools", "mcp_servers", "model", "temperature"}
_GEMINIS_KEYS |= {"max_turns", "timeout_mins"}
_AS_XML = (
    "  <skill>\n    <name>{}</name>\n    <description>{}</description>\n"
    "    <location>{}</location>\n  </skill>\n"
)


def by_name(file: Source) -> When:
    return _BY_NAME


def claude_skill(file: Source) -> When:
    header, folder = agent_header(file.text, CLAUDE), _folder(file)
    when = _for_claude(header, folder)
    if patterns := tuple(pattern for value in header.texts("paths") for pattern in split_globs(value)):
        when = when._replace(why=f"on request, with {Globs(patterns)}", listed="")
    if (lack := _lack(header, ["description"])) and when.listed:
        return when._replace(unmet=f"{lack}, so it has only the first line to choose the skill by")
    return when


def claude_command(file: Source) -> When:
    header = agent_header(file.text, CLAUDE)
    when = _for_claude(header, file.inner.partition("commands/")[2].removesuffix(".md").replace("/", ":"))
    return when._replace(misread=header.fault and f"{header.fault}, so all its keys are ignored")


def _for_claude(header: AgentHeader, name: str) -> When:
    """Without a description it sends the first line."""
    if header.text("disable-model-invocation") == "true":
        return _BY_NAME._replace(name=name)
    first_line = clip(header.body.strip().partition("\n")[0].lstrip("# ").strip(), 100)
    about = " - ".join(filter(None, [header.text("description") or first_line, header.text("when_to_use")]))
    return _offered(name, f"- {name}: {clip(about, 1536)}\n")


def claude_subagent(file: Source) -> When:
    header = agent_header(file.text, CLAUDE)
    if lack := _lack(header, _BOTH):
        return never(lack)
    name, tools = header.text("name"), ", ".join(header.texts("tools")) or "All tools"
    return _offered(name, f"- {name}: {header.text('description')} (Tools: {tools})\n")


def codex_skill(file: Source) -> When:
    """It sends names and paths, and keeps two skills of one name."""
    header = agent_header(file.text, CODEX)
    name = header.text("name") or _folder(file)
    if lack := _lack(header, ["description"]):
        return never(lack)
    if file.is_link:
        return never("it follows a link to a skill's folder, but not one to its file")
    if len(name) > 64 or header.text("metadata"):
        return never("its name is over 64 characters" if len(name) > 64 else "its metadata is not a table")
    return _offered("", f"- {name}: (file: r0/{file.inner.partition('skills/')[2]})\n")


def codex_subagent(file: Source) -> When:
    import tomllib

    with suppress(tomllib.TOMLDecodeError, RecursionError):
        keys = AgentHeader(tomllib.loads(file.text), "")
        if lack := _lack(keys, [*_BOTH, "developer_instructions"]):
            return never(lack)
        return _offered(keys.text("name"), f"{keys.text('name')}: {{\n{keys.text('description')}\n}}\n")
    return never("it is not valid TOML")


def gemini_skill(file: Source) -> When:
    header = agent_header(file.text, LENIENT)
    fields = {key.lower(): ", ".join(header.texts(key)) for key in header.fields}
    if fields.get("name") and fields.get("description") == "":
        listed = _offered(fields["name"], _AS_XML.format(fields["name"], "", file.absolute))
        return listed._replace(
            unmet="its description is empty, so it has only the name to choose the skill by"
        )
    return _as_xml(file, header._replace(fields=fields))


def gemini_subagent(file: Source) -> When:
    header = agent_header(file.text, STRICT)
    name, unknown = header.text("name"), sorted(header.fields.keys() - _GEMINIS_KEYS)
    if header.text("kind") == "remote" or file.inner.rpartition("/")[2].startswith("_"):
        return When(Loads.NEVER, "it is a remote agent, or its name starts with _")
    if lack := _lack(header, _BOTH):
        return never(lack)
    if unknown or not re.fullmatch(r"[a-z0-9_-]+", name):
        return never(f"it rejects the key `{clip(unknown[0], 40)}`" if unknown else "its name is not a slug")
    return _offered(name, f"- {name} -> {header.text('description')}\n")


def gemini_project_subagent(file: Source) -> When:
    when = gemini_subagent(file)
    return When(Loads.DEMAND, "on request, once you have approved it") if when.listed else when


def opencode_skill(file: Source) -> When:
    return _as_xml(file, agent_header(file.text, OPENCODE))


def opencode_subagent(file: Source) -> When:
    header = agent_header(file.text, OPENCODE)
    if header.text("mode") == "primary" or not header.text("description"):
        return _BY_NAME._replace(misread=header.fault and f"{header.fault}, so all its keys are ignored")
    name = header.text("name") or file.inner.rpartition("/")[2].removesuffix(".md")
    return _offered(name, f"- {name}: {header.text('description')}\n")


def described(file: Source) -> When:
    """For the agents that are known from their docs alone, which all ask for a description."""
    header = agent_header(file.text, LENIENT)
    name = header.text("name") or file.inner.removesuffix("/SKILL.md").rpartition("/")[2]
    if lack := _lack(header, ["description"]):
        return never(lack)
    if header.text("disable-model-invocation") == "true":
        return _BY_NAME
    return _offered(name, f"{name}: {header.text('description')}\n")


def cursor_subagent(file: Source) -> When:
    """Its header is optional."""
    return when if (when := described(file)).listed else _BY_NAME


def _as_xml(file: Source, header: AgentHeader) -> When:
    if lack := _lack(header, _BOTH):
        return never(lack)
    name = header.text("name")
    return _offered(name, _AS_XML.format(name, header.text("description"), file.absolute))


def _offered(name: str, line: str) -> When:
    return When(Loads.DEMAND, "on request", name=name, listed=line)


def _lack(header: AgentHeader, keys: Sequence[str]) -> str:
    missing = [key for key in keys if not header.text(key)]
    return header.fault or (f"it has no {' and no '.join(missing)}" if missing else "")


def _folder(file: Source) -> str:
    return file.inner.rpartition("/")[0].rpartition("/")[2]
