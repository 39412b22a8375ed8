"""The agent-memory layout: continuity.md with its threads, session logs, archive and policy."""

import re
from collections.abc import Iterator
from datetime import tzinfo

from memdesk.core.formats import roles
from memdesk.core.formats.base import Format, Tree, join
from memdesk.core.formats.continuity.archive import read_archive_index
from memdesk.core.formats.continuity.editor import FactEditor
from memdesk.core.formats.continuity.facts import read_facts
from memdesk.core.formats.continuity.footers import find_footers, linked_ids
from memdesk.core.formats.continuity.logs import LOG_NAME, named_ids, read_log
from memdesk.core.formats.continuity.policy import Policy
from memdesk.core.formats.traits import Traits, same_file
from memdesk.core.markdown.document import Document
from memdesk.core.markdown.strict_yaml import key_name
from memdesk.core.memory import FACT, MemoryFile, Outline, Problem, Reading, Setting
from memdesk.core.patterns import compile_late

_BESIDE = {"continuity.md": roles.CONTINUITY, "decay-policy.md": roles.POLICY, "superseded.md": roles.RETIRED}
_OTHER_LAYOUTS = {"MEMORY.md", "staging.md"}
_SETTING = compile_late(r"[\s*+`-]*+(\w++)[*`\s]*+[:=][*`\s]*+([^\s#*`]*+)")
_NEAR_SETTING = compile_late(r"[\s*+`|-]*+([a-z][a-z_ -]{0,40}+)[*`\s]*+[:=|][*`\s]*+(\d{1,9})\b", re.I)


def claim(tree: Tree) -> Iterator[MemoryFile]:
    for home in tree.holding("continuity.md"):
        names = tree.folders[home]
        # In a folder that has other uses, only footers show that a file belongs to the layer.
        shared = home in tree.tops or not _OTHER_LAYOUTS.isdisjoint(names)
        for name in names:
            path = join(home, name)
            if name in _BESIDE:
                yield MemoryFile(path, _BESIDE[name], home)
            elif name in _OTHER_LAYOUTS:
                continue
            elif not shared or any(find_footers(Document(tree.peek(path)).lines)):
                yield MemoryFile(path, roles.COMPANION, home)
        for folder in ("sessions", "archive", "open-threads"):
            prefix = join(home, folder)
            for name in tree.folders.get(prefix, ()):
                yield MemoryFile(f"{prefix}/{name}", _role_below(folder, name), home)


def _role_below(folder: str, name: str) -> str:
    if folder == "sessions":
        return roles.SESSION if LOG_NAME.match(name) else roles.COMPANION
    if name.lower() == "readme.md":
        return roles.COMPANION
    if name == "superseded.md":
        return roles.RETIRED
    if folder == "archive":
        return roles.ARCHIVE_INDEX if name.lower().startswith("index") else roles.ARCHIVE
    return roles.THREAD


def read_policy(file: MemoryFile, document: Document, _zone: tzinfo | None) -> Reading:
    settings, problems = [], []
    for number, line in enumerate(document.lines, 1):
        found = _SETTING.match(line)
        if not found or (name := found[1].lower()) not in Policy._fields:
            continue
        if re.fullmatch("[0-9]{1,9}", found[2]):
            settings.append(Setting(name, found[2], number))
        else:
            cause = f"{name} must be a whole number; until it is, {getattr(Policy(), name)} is used"
            problems.append(Problem(file.path, number, cause))
    # Teammates' scripts share the file, so a spelling outside the format is reported and not obeyed.
    unset = set(Policy._fields) - {setting.key for setting in settings}
    for number, line in enumerate(document.lines, 1):
        near = _NEAR_SETTING.match(line)
        name = key_name(near[1].strip()) if near and all(p.line != number for p in problems) else ""
        if near and name in unset and int(near[2]) != (default := getattr(Policy(), name)):
            cause = f"write this as `- {name}: {near[2]}`; until then, {default} is used"
            problems.append(Problem(file.path, number, cause))
    return Reading(problems=tuple(problems), outline=Outline(settings=tuple(settings)))


def read_companion(file: MemoryFile, document: Document, _zone: tzinfo | None) -> Reading:
    """Its footers are only there for links to name. `settings` are the links that they make."""
    footers = [footer for footer in find_footers(document.lines) if footer.id]
    links = tuple(
        Setting(field, target, footer.line + 1)
        for footer in footers
        for field in ("supersedes", "superseded-by")
        for target in linked_ids(footer.fields.get(field, ""))
    )
    problems = []
    folder, _, name = file.path.rpartition("/")
    misnamed = folder == join(file.home, "sessions") and not re.search("readme|template", name, re.I)
    if misnamed and named_ids("\n".join(document.lines)):
        problems.append(Problem(file.path, 1, "this log is not counted; name it YYYY-MM-DD-HHMMSS.md"))
    ids = tuple(footer.id for footer in footers)
    return Reading(problems=tuple(problems), outline=Outline(ids=ids, settings=links))


FORMAT = Format(
    claim,
    {
        roles.CONTINUITY: read_facts,
        roles.THREAD: read_facts,
        roles.ARCHIVE: read_facts,
        roles.ARCHIVE_INDEX: read_archive_index,
        roles.SESSION: read_log,
        roles.POLICY: read_policy,
        roles.COMPANION: read_companion,
    },
    {FACT: FactEditor()},
    {
        roles.CONTINUITY: Traits(bulk=2, itemwise=True, adds=FACT, place=same_file),
        roles.ARCHIVE: Traits(past=True, bulk=2),
        roles.ARCHIVE_INDEX: Traits(past=True),
        roles.SESSION: Traits(past=True, saved=False, bulk=3),
        roles.COMPANION: Traits(claims=True),
    },
)
