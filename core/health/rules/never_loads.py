import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memdesk.core.draft import Draft
from memdesk.core.errors import Refused, Stale
from memdesk.core.formats.base import join
from memdesk.core.formats.layouts import IMPORTS, NAMES, match
from memdesk.core.formats.loading import Source
from memdesk.core.formats.registry import check_writable, traits
from memdesk.core.health.findings import Cause, Finding, Harm, Level, Place
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.header_fixes import DESCRIBE, MEND_FOR_AGENT, header_fixes
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import AgentSurvey, CodeSurvey
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.memory import beside, relative
from memdesk.core.text import clip

if TYPE_CHECKING:
    from memdesk.core.agents.unloaded import Unloaded
    from memdesk.core.formats.imports import Files


def _texts(repair: Repair[object]) -> Iterator[tuple[Finding, str]]:
    """From the bottom up, so that the lines of those still to come stay where they are."""
    for finding in sorted(repair.findings, key=lambda each: -each.line):
        if file := repair.lookups.file(finding.path):
            check_writable(file)
        if (text := repair.draft.text(finding.path)) is None:
            raise Stale(f"{finding.path} is gone")
        yield finding, text


def _add_import(repair: Repair[object]) -> None:
    from memdesk.core.agents.mending import with_import

    for finding, text in _texts(repair):
        repair.draft.replace(finding.path, with_import(text, relative(finding.suggestion, finding.path)))


def _take_text(repair: Repair[object]) -> None:
    """An agent with no imports needs the words themselves. The other file's agent gets them by an import."""
    from memdesk.core.formats.import_syntax import meant_imports

    for finding, text in _texts(repair):
        draft, other = repair.draft, finding.suggestion
        words, theirs = draft.text(other) or "", match(other)
        draft.carry(other, finding.path)
        folder = posixpath.dirname(finding.path)
        one_pointer = (
            len(re.findall(r"[\w./-]+\.md\b(?!\]|`\])", text)) <= 2 and len(meant_imports(text)) <= 1
        )
        if theirs and theirs.layout.agent in IMPORTS and posixpath.dirname(other) == folder and one_pointer:
            draft.replace(finding.path, words)
            draft.replace(other, f"@{posixpath.basename(finding.path)}\n")
        else:
            edit = Edit(finding.line - 1, finding.line, draft.document(other).lines)
            draft.replace(finding.path, draft.document(finding.path).edited([edit]))
            draft.notes.append(f"{finding.path} gets a copy of {other}; keep the two in step")


def _respell(repair: Repair[object]) -> None:
    from memdesk.core.agents.mending import respelt

    for finding, text in _texts(repair):
        if (new := respelt(IMPORTS[finding.target], text, finding.line, finding.quote)) is None:
            raise Stale(f"{finding.place} no longer names {finding.quote}")
        repair.draft.replace(finding.path, new)


def _rename(repair: Repair[object]) -> None:
    from memdesk.core.agents.mending import with_working_header

    for finding, text in _texts(repair):
        draft, new = repair.draft, finding.suggestion
        if draft.text(new) is not None:
            raise Refused(f"{new} exists; merge {finding.path} into it by hand")
        draft.carry(finding.path, new)
        draft.replace(new, with_working_header(finding.target, new, text) or text)
        draft.replace(finding.path, None)


def _follow_rename(repair: Repair[object]) -> None:
    for finding, _ in _texts(repair):
        pairs = zip(finding.target.split("\n"), finding.suggestion.split("\n"), strict=True)
        _replace_patterns(repair.draft, finding.path, dict(pairs))


def _replace_patterns(draft: Draft, path: str, new: dict[str, str]) -> None:
    document = draft.document(path)
    header = read_header(document.lines)
    whole = re.compile(rf"""(?<![^\s,"'\[])({"|".join(map(re.escape, new))})(?![^\s,"'\]])""")
    scopes = (f for key, f in header.fields.items() if key != "description")
    rows = (row for field in scopes for row in range(field.start, field.end))
    edits = (Edit(row, row + 1, [whole.sub(lambda old: new[old[1]], document.lines[row])]) for row in rows)
    draft.replace(path, document.edited(edits))


ADD_IMPORT = Fix("add-import", "add the import", "add {}", "import", _add_import, Stage.LINES)
TAKE_TEXT = Fix(
    "take-text", "put the text in the pointer's place", "replace {}", "pointer", _take_text, Stage.MOVES
)
RESPELL = Fix("respell", "respell the import", "respell {}", "import", _respell, Stage.LINES)
RENAME = Fix("rename", "give it the name that its agent looks for", "rename {}", "file", _rename, Stage.MOVES)
FOLLOW_RENAME = Fix("follow-rename", "follow git's rename", "update the globs of {}", "rule", _follow_rename)


def meant_to_load(agents: AgentSurvey) -> Iterator[Hit]:
    from memdesk.core.agents.unloaded import unloaded

    for disk in [context.disk for context in agents.contexts[:1]]:
        for each in unloaded(agents.contexts, disk):
            hit = Hit(disk.real(each.path), each.line, each.message, target=each.agent, detail=each.other)
            yield _with_fix(hit._replace(suggestion=each.other), each, disk)


def _with_fix(hit: Hit, each: "Unloaded", disk: "Files") -> Hit:
    from memdesk.core.agents.mending import respelt
    from memdesk.core.agents.unloaded import Why, is_stub

    text, name = disk.text(each.path) or "", NAMES[each.agent]

    def caused(title: str) -> Cause:
        return Cause(f"never-loads {each.why.name} {each.agent}", title)

    if each.why in (Why.HIDDEN, Why.POINTER):
        fix = ADD_IMPORT if each.agent in IMPORTS else TAKE_TEXT
        cause = Cause(f"never-loads {each.agent} {each.other}", f"{name} never loads {each.other}")
        sure = fix is ADD_IMPORT and is_stub(text) and posixpath.basename(each.other) in text
        return hit._replace(fixes=(fix,), sure=sure, cause=cause, others=(Place(disk.real(each.other), 1),))
    if each.why is Why.SPELLING and respelt(IMPORTS[each.agent], text, each.line, each.written):
        cause = caused(f"Imports that {name} does not read: {{count}}")
        return hit._replace(fixes=(RESPELL,), quote=each.written, cause=cause)
    if each.why is Why.MISPLACED:
        movable = not disk.exists(each.other) and hit.path == each.path and not _has_neighbours(each, disk)
        cause = caused(f"Files where {name} does not look: {{count}}")
        return hit._replace(fixes=(RENAME,) if movable else (), cause=cause)
    if each.why is Why.HEADER:
        cause = caused(f"Headers that keep {name} from loading a file: {{count}}")
        return header_fixes(hit._replace(cause=cause), each.path, text)
    return hit


def _has_neighbours(each: "Unloaded", disk: "Files") -> bool:
    """A skill cannot leave the scripts and references of its folder behind."""
    folder = posixpath.dirname(each.path)
    named = re.findall(r"[\w.-]+(?:/[\w.-]+)*\.\w+", disk.text(each.path) or "")
    leaves = each.path.endswith("/SKILL.md") and folder != posixpath.dirname(each.other)
    return leaves and any(disk.is_file(beside(each.path, name)) for name in set(named) - {"SKILL.md"})


def matching_nothing(survey: CodeSurvey) -> Iterator[Hit]:
    from memdesk.core.agents.dead_globs import dead_globs

    for file in survey.folder.outlines:
        found = match(file.path) if traits(file).at_start and traits(file).instructions else None
        if not found or not (text := survey.folder.surroundings.text(file.path)) or "---" not in text[:8]:
            continue
        if not (globs := found.layout.when(Source(text, found.inner)).globs):
            continue
        top = survey.code.bases(join(found.top, "-"))[0]
        paths = survey.code.paths
        if dead := dead_globs(globs._replace(top=top), paths.files, paths.removals, survey.code.disowned):
            name, renamed = NAMES[found.layout.agent], dead.renamed
            message = (
                f"{name} never loads this rule: no file matches {clip(str(globs), 120)}, as {dead.reason}"
            )
            message += f"; that is {clip(', '.join(renamed.values()), 120)} now" if renamed else ""
            hit = Hit(file.path, 1, message, None, (FOLLOW_RENAME,) if renamed else (), sure=dead.sure)
            cause = Cause(f"never-loads globs {bool(renamed)}", "Rules whose globs match no file: {count}")
            yield hit._replace(target="\n".join(renamed), suggestion="\n".join(renamed.values()), cause=cause)


RULE = Rule(
    code="never-loads",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="A file is meant for an agent, but its name, header, globs or import keep it from loading.",
    explanation="The agent never sees these words, and says nothing about it. The fix puts the file in a "
    "form that the agent reads.",
    title=("file never loads", "files never load"),
    fixes=(ADD_IMPORT, TAKE_TEXT, RESPELL, RENAME, FOLLOW_RENAME, MEND_FOR_AGENT, DESCRIBE),
    for_agents=meant_to_load,
    against_code=matching_nothing,
)
