import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from memdesk.core.errors import Refused
from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.imports import Files, Import, Outcome
from memdesk.core.formats.loading import Loads
from memdesk.core.formats.mentions import (
    body_of,
    link_name,
    names_of,
    supersession_links,
    typed_names,
    wiki_names,
)
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Finding, Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.guessing import differs_only_in_form, guesser
from memdesk.core.health.link_fixes import fix_imports, fix_links
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import AgentSurvey, Survey
from memdesk.core.markdown.blocks import without_fences
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.links import wiki_links
from memdesk.core.memory import FACT, NOTE, Memory, MemoryFile, beside, relative, stem
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip

# A placeholder such as `mem:<name>` or `mem:topic/*` is no link.
_SERENA_LINK = compile_late(r"`mem:([\w./-]++)`")
_EXAMPLE = compile_late(r"\be\.g\.|\bexample|\bsuch as\b|\blike [`\x22]", re.I)


def _remove(repair: Repair[object]) -> None:
    for file, own in repair.by_file():
        fix_links(repair.draft, file, [(finding, "") for finding in own])


def _retarget(repair: Repair[object]) -> None:
    for file, own in repair.by_file():
        fix_links(repair.draft, file, [(finding, _new_target(repair, file, finding)) for finding in own])


def _new_target(repair: Repair[object], file: MemoryFile, finding: Finding) -> str:
    if not (new := repair.argument or finding.suggestion):
        raise Refused(f"{finding.place}: say what the link should name instead of {finding.target}")
    if file.role in roles.INDEXES:
        for found in filter(None, map(repair.lookups.file, (beside(finding.path, new), new))):
            return relative(found.path, finding.path)
    elif link_name(new) in repair.lookups.link_names() and not any(mark in new for mark in "[]|"):
        return new
    raise Refused(f"{finding.place}: {new} names nothing either")


RETARGET = Fix(
    "retarget",
    "point the link elsewhere",
    "retarget {}",
    "dead link",
    _retarget,
    asks="New target",
    proposed=lambda _, finding: finding.suggestion,
)
REMOVE_LINK = Fix("remove-link", "remove the link", "remove {}", "dead link", _remove, Stage.LINES)


def _fix_imports(repair: Repair[object], respell: bool) -> None:
    for file, own in repair.by_file():
        fix_imports(repair.draft, file, [(finding, finding.suggestion * respell) for finding in own])


RESPELL_IMPORT = Fix(
    "respell-import",
    "import the file that was meant",
    "respell {}",
    "import",
    partial(_fix_imports, respell=True),
)
DROP_IMPORT = Fix(
    "remove-import",
    "remove the import",
    "remove {}",
    "dead import",
    partial(_fix_imports, respell=False),
    Stage.LINES,
)


def dead_links(survey: Survey) -> Iterator[Hit]:
    for check in (dead_index_line, dead_wiki_link, dead_supersession, dead_serena_link):
        yield from check(survey)


def dead_index_line(survey: Survey) -> Iterator[Hit]:
    alike = cache(lambda: Counter(name for path in survey.notes for name in typed_names(stem(path))))
    for file, outline in survey.files(*roles.INDEXES):
        text = survey.surroundings.text(file.path) or ""
        named = wiki_names(text)
        no_note = (link for link in outline.links if link.target not in survey.notes)
        dead = [link for link in no_note if not survey.surroundings.exists(link.target)]
        unlisted = survey.notes.keys() - {link.target for link in outline.links}
        guess = guesser(relative(path, file.path) for path in sorted(unlisted))
        for link in dead:
            name = relative(link.target, file.path)
            by_name = link_name(name) in named and survey.surroundings.knows(link_name(name))
            # A name that is no link may be that of a note which has become a rule.
            by_name = by_name or (f"({name}" not in text and survey.surroundings.holds(name))
            # A link from the project's top, as agents often write them, still names something.
            if not by_name and not survey.surroundings.exists(name):
                hit = _dead(file.path, link.start + 1, None, f"there is no {name}", link.target, guess(name))
                sure = hit.suggestion and alike()[link_name(stem(name))] == 1
                yield hit._replace(sure=bool(sure) and differs_only_in_form(name, hit.suggestion))
    for file, outline in survey.files(roles.ARCHIVE_INDEX):
        for link in outline.links:
            if link.target not in survey.ids and re.search("[-.]", link.target):
                message = f"the index lists {link.target}, but no fact has that id"
                yield Hit(file.path, link.start + 1, message, None, (REMOVE_LINK,), link.target)


def dead_wiki_link(survey: Survey) -> Iterator[Hit]:
    known = cache(lambda: {name for memory in survey.memories for name in names_of(memory)})
    guess = guesser(map(stem, survey.notes))
    for note in (note for note in survey.live if note.format == NOTE and not traits(note.file).past):
        seen = set()
        for line, name in _note_links(survey, note):
            target = beside(note.path, name) if name.startswith(("./", "../")) else name.lstrip("/")
            wanted = link_name(target)
            if wanted in seen or wanted in known() or survey.surroundings.knows(wanted):
                continue
            seen.add(wanted)
            hit = _dead(note.path, line, note, f"[[{clip(name, 80)}]] names nothing", name, guess(name))
            # Agents are told to link to notes that are yet to be written.
            yield hit if survey.surroundings.knew(wanted) else hit._replace(level=Level.HINT)


def _note_links(survey: Survey, note: Memory) -> Iterator[tuple[int, str]]:
    """Each `[[name]]` with its line. A vault also links from headers, which the index does not keep."""
    first, body = body_of(note)
    yield from ((first + number, name) for number, name in wiki_links(body))
    if note.file.role == roles.VAULT_NOTE:
        header = "\n".join(split_lines(survey.surroundings.text(note.path) or "")[: first - 1])
        checked = {name for _, name in supersession_links(note)}
        yield from ((number + 1, name) for number, name in wiki_links(header) if name not in checked)


def _dead(path: str, line: int, memory: Memory | None, message: str, target: str, guess: str) -> Hit:
    fixes = (RETARGET, REMOVE_LINK) if guess else (REMOVE_LINK, RETARGET)
    message += f"; did it mean {guess}?" if guess else ""
    return Hit(path, line, message, memory, fixes, target, guess)


def dead_supersession(survey: Survey) -> Iterator[Hit]:
    for memory in survey.memories:
        for field, target in supersession_links(memory):
            if not _resolves(survey, memory, target):
                fixes = (RETARGET,) if memory.format == FACT else ()
                yield Hit(memory.path, memory.line, _nowhere(field, target), memory, fixes, target)
    for file, outline in survey.files(roles.COMPANION):
        for field, target, line in outline.settings:
            if target not in survey.ids:
                yield Hit(file.path, line, _nowhere(field, target), target=target)


def _nowhere(field: str, target: str) -> str:
    return f"{field} names {clip(target, 80)}, which is nowhere"


def _resolves(survey: Survey, memory: Memory, target: str) -> bool:
    if memory.format == FACT:
        return target in survey.ids
    path = target.partition("#")[0]
    places = (beside(memory.path, path), join(survey.home, path), path)
    around = survey.surroundings
    return "://" in target or any(map(around.exists, places)) or around.knows(link_name(path))


def dead_serena_link(survey: Survey) -> Iterator[Hit]:
    for note in survey.live:
        if traits(note.file).agent == "serena" and "`mem:" in note.text:
            first, body = body_of(note)
            for number, line in enumerate(without_fences(body).split("\n"), first):
                for name in () if _EXAMPLE.search(line) else _SERENA_LINK.findall(line):
                    if not survey.surroundings.exists(join(survey.home, name.removesuffix(".md") + ".md")):
                        yield Hit(
                            note.path, number, f"mem:{clip(name, 80)} names no memory", note, target=name
                        )


def dead_import(agents: AgentSurvey) -> Iterator[Hit]:
    steps = (step for context in agents.contexts for step in context.imports)
    dead = {step[:3]: step for step in steps if step.outcome is Outcome.MISSING}
    # Where one import has no likely target, its neighbours may be of another place too.
    doubted = {step.origin for step in dead.values() if not step.meant}
    for (origin, line, written), step in dead.items():
        message = f"it imports {clip(written, 80)}, which is not there"
        if step.path != written.removeprefix("./") and not written.startswith(("~", "/")):
            message += f"; from this file that means {clip(step.path, 120)}"
        if step.meant:
            message += f"; did it mean {clip(step.meant, 120)}?"
        fixes = (RESPELL_IMPORT, DROP_IMPORT)[not step.meant :]
        from_top = step.meant.endswith(written.rpartition("/")[2]) and "/" in written.removeprefix("./")
        sure = from_top and origin not in doubted and _is_all_of_its_line(step, agents.contexts[0].disk)
        sure = sure and not _loads_already(step, agents)
        yield Hit(origin, line, message, None, fixes, written, step.meant, sure=sure)


def _loads_already(step: Import, agents: AgentSurvey) -> bool:
    """Then the import may mean a namesake, or would make a scoped rule load always."""
    real = agents.contexts[0].disk.real
    meant = real(beside(step.origin, step.meant))
    return any(
        real(part.path) == meant
        for context in agents.contexts
        if step in context.imports
        for part in context.parts
        if part.loads is not Loads.NEVER
    )


def _is_all_of_its_line(step: Import, disk: Files) -> bool:
    """In a sentence or a link it may only point the way, and mending it would load a whole file."""
    line = "".join(split_lines(disk.text(step.origin) or "")[step.line - 1 : step.line])
    return line.strip(" \t-*+\ufeff") == f"@{step.written}"


RULE = Rule(
    code="dangling",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="An import, an index line, a `[[link]]` in a live note, a Serena `mem:` link or a "
    "supersession link names nothing.",
    explanation="The agent is sent to something that is not there. Point the link at what was meant, or "
    "remove it.",
    title=("link leads nowhere", "links lead nowhere"),
    fixes=(RETARGET, REMOVE_LINK, RESPELL_IMPORT, DROP_IMPORT),
    in_folder=dead_links,
    for_agents=dead_import,
    quotes_text=True,
)
