"""When each agent loads a rule file, by its header."""

import re
from collections.abc import Iterable

from memdesk.core.formats.agent_yaml import CLAUDE, LENIENT, STRICT, AgentHeader, agent_header
from memdesk.core.formats.globs import Globs, split_globs
from memdesk.core.formats.loading import AT_START, ON_REQUEST, Loads, Source, When, never
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.frontmatter import Header, read_header
from memdesk.core.text import clip

_EVERY_FILE = frozenset({"*", "**", "**/*", "**/**"})
_SCOPE_KEYS = ("paths", "globs", "applyto", "filematchpattern")
_COPILOTS_AGENTS = ("code-review", "coding-agent", "cloud-agent")


def claude_rule(file: Source) -> When:
    header = agent_header(file.text, CLAUDE)
    patterns = _patterns(header.texts("paths"))
    if all(pattern.removesuffix("/**") == "**" for pattern in patterns):
        return _unscoped(file, header, AT_START, "paths")
    when = _scoped(patterns, anywhere=True)
    if all(pattern.startswith("./") for pattern in patterns):
        return never("a pattern that starts with ./ matches no file")
    if header.text("alwaysApply") == "true" and _EVERY_FILE.isdisjoint(patterns):
        return when._replace(misread="it ignores alwaysApply, and loads the rule only with its paths")
    return when


def cline_rule(file: Source) -> When:
    header = agent_header(file.text, STRICT)
    if not isinstance(header.fields.get("paths"), list):
        return _unscoped(file, header, AT_START, "paths", "`paths` counts only as a list")
    return _scoped(header.texts("paths")) if header.fields["paths"] else When(Loads.NEVER, "paths: []")


def copilot_rule(file: Source) -> When:
    header = agent_header(file.text, LENIENT)
    patterns, excluded = _patterns(header.texts("applyTo")), header.texts("excludeAgent")
    if not patterns:
        return _unscoped(file, header, ON_REQUEST, "applyTo")
    if {"coding-agent", "cloud-agent"}.intersection(excluded):
        return When(Loads.DEMAND, "in a code review; excludeAgent keeps it from the coding agent")
    if _EVERY_FILE.isdisjoint(patterns):
        when = _scoped(patterns)
    else:
        when = When(Loads.ALWAYS, f"applyTo: {', '.join(patterns)}")
    if not set(excluded).issubset(_COPILOTS_AGENTS):
        return when._replace(misread="excludeAgent names none of its agents, so all of them load the rule")
    return when


def cursor_rule(file: Source) -> When:
    header = agent_header(file.text, LENIENT)
    patterns = _patterns(header.texts("globs"))
    in_quotes = bool(re.search(r"""(?m)^alwaysApply: *["']true""", file.text.removesuffix(header.body)))
    if header.text("alwaysApply").lower() == "true" and not in_quotes:
        overruled = patterns and _EVERY_FILE.isdisjoint(patterns)
        misread = "alwaysApply: true overrules the globs, so the rule loads in every session"
        return When(Loads.ALWAYS, "alwaysApply: true", misread=misread if overruled else "")
    when = _scoped(patterns) if patterns else _unscoped(file, header, ON_REQUEST, "globs")
    if in_quotes:
        misread = "alwaysApply is in quotes, so the rule does not load in every session"
        return when._replace(misread=misread, unmet="")
    if header.body.strip() and not (header.fields or when.unmet):
        cause = header.fault or "no header gives alwaysApply, globs or a description"
        return when._replace(unmet=f"{cause}, so it waits to be named in a chat")
    return when


def windsurf_rule(file: Source) -> When:
    header = agent_header(file.text, LENIENT)
    match header.text("trigger").lower():
        case "always_on":
            return When(Loads.ALWAYS, "trigger: always_on")
        case "glob":
            return _needing(_patterns(header.texts("globs")), "`trigger: glob` has no globs")
        case "manual" | "model_decision":
            return ON_REQUEST
        case "":
            return _unscoped(file, header, ON_REQUEST, "trigger") if header.fault else ON_REQUEST
    return ON_REQUEST._replace(misread="its trigger is not always_on, glob, model_decision or manual")


def kiro_rule(file: Source) -> When:
    header = agent_header(file.text, LENIENT)
    match header.text("inclusion").lower():
        case "":
            return _unscoped(file, header, AT_START, "inclusion: fileMatch")
        case "always":
            return AT_START
        case "filematch":
            patterns = _patterns(header.texts("fileMatchPattern"))
            return _needing(patterns, "`inclusion: fileMatch` has no fileMatchPattern")
        case "auto" if not header.text("description"):
            return ON_REQUEST._replace(unmet="`inclusion: auto` has no description to choose it by")
        case "auto" | "manual":
            return ON_REQUEST
    return ON_REQUEST._replace(misread="its inclusion is not always, fileMatch, auto or manual")


def roo_mode_rule(file: Source) -> When:
    return When(Loads.DEMAND, f"in the mode {file.inner.split('/')[1].removeprefix('rules-')}")


def meant_patterns(header: Header) -> list[str]:
    """The globs that a person would read in a header, under whichever agent's key."""
    field = header.first(*_SCOPE_KEYS)
    written = (
        (re.sub(r"^\[(.*)\]$|^- ", r"\1", value).replace(" - ", ",") for value in field.values)
        if field
        else ()
    )
    return [bare for pattern in _patterns(written) if (bare := pattern.strip("'\" "))]


def _patterns(values: Iterable[str]) -> list[str]:
    return [pattern for value in values for pattern in split_globs(value)]


def _scoped(patterns: list[str], anywhere: bool = False) -> When:
    globs = Globs(tuple(patterns), anywhere=anywhere)
    fault = f"the pattern {clip(faults[0], 60)} cannot be parsed" if (faults := globs.faults()) else ""
    if len(faults) == len(patterns):
        return never(fault)
    return When(Loads.GLOB, f"with {globs}", globs, misread=fault)


def _needing(patterns: list[str], lack: str) -> When:
    return _scoped(patterns) if patterns else never(lack)


def _unscoped(file: Source, header: AgentHeader, when: When, key: str, otherwise: str = "") -> When:
    """The agent found no scope. That is a fault if a person would read one in the header."""
    meant = read_header(Document(file.text).lines) if header.fields or header.fault else Header()
    patterns = meant_patterns(meant)
    wrong_form = otherwise if key in header.fields else ""
    cause = header.fault or wrong_form or f"it reads a rule's scope only from `{key}`"
    if when.loads is not Loads.ALWAYS:
        wanted = patterns or meant.text("alwaysapply", "trigger") in ("true", "always_on")
        return when._replace(unmet=f"{cause}, so it loads only on request") if wanted else when
    scoped = (patterns and _EVERY_FILE.isdisjoint(patterns)) or (
        header.fault and "\npaths:" in file.text and not meant.end
    )
    if scoped and meant.text("alwaysapply") != "true":
        return when._replace(misread=f"{cause}, so the rule loads in every session")
    return when
