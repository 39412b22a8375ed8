"""The stamps under Project State that say when a layer was last reviewed."""

import re
from collections.abc import Iterable

from memdesk.core.decay.usage import Usage, log_files
from memdesk.core.draft import Draft
from memdesk.core.formats.continuity.facts import STATE, STATE_LINE
from memdesk.core.formats.continuity.placing import continuity_file, insertion
from memdesk.core.markdown.blocks import Kind, blocks
from memdesk.core.markdown.document import Edit
from memdesk.core.memory import Setting, stem
from memdesk.core.moment import today
from memdesk.core.moment_parser import parse_leading_moment
from memdesk.core.patterns import compile_late

LAST_REVIEW, LAST_INVARIANT_CHECK = "last_review", "last_invariant_check"
_LOG = compile_late(r"\d{4}-\d\d-\d\d-\d{4,6}[\w-]*+")
_THROUGH = compile_late(r"through\s++(?:sessions/|`)*+(\d{4}-\d\d-\d\d[\w-]*+)", re.I)
_DAY = compile_late(r"\d{4}-\d\d-\d\d")


def logs_since(state: Iterable[Setting], key: str, usage: Usage) -> int:
    """Logs after the one that the stamp names, or else after its day; all of them with no stamp."""
    value = next((setting.value for setting in state if setting.key == key), "")
    if through := _THROUGH.search(value):
        return usage.since(through[1])
    day = parse_leading_moment(value).day
    if found := _LOG.search(value) if day else _LOG.match(value) or _DAY.match(value):
        return usage.since(found[0])
    return usage.since(day.isoformat()) if day else len(usage.logs)


def stamp_state(draft: Draft, home: str, key: str) -> str:
    """Sets a stamp to today and the newest log, in the style that the layer uses. Returns its value."""
    file = continuity_file(home)
    document = draft.document(file.path)
    state = draft.reading(file).outline.settings
    old = next((setting for setting in state if setting.key == key), None)
    value, logs = today(draft.now).isoformat(), log_files(draft, home)
    if logs and old and "(through" in old.value.lower():
        value += f" (through {logs[-1]})"
    elif logs:
        value += f" | through {logs[-1] if old and '.md' in old.value else stem(logs[-1])}"
    if old and (lead := STATE_LINE.match(document.lines[old.line - 1])):
        found = blocks(document.lines)
        end = next((b.end for b in found if b.start == old.line - 1), old.line)
        edit = Edit(old.line - 1, end, [f"{lead[0].rstrip()} {value}"])
    elif state:
        end = next(
            b.end for b in blocks(document.lines) if b.kind is not Kind.HEADING and b.end >= state[-1].line
        )
        edit = Edit(end, end, [f"- **{key}:** {value}"])
    else:
        edit = insertion(document, STATE, [[f"- **{key}:** {value}"]])
    draft.edit(file, [edit])
    return value
