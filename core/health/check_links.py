"""Checks of indexes and links."""

import re
from collections.abc import Iterator
from functools import cache

from memdesk.core.formats import roles
from memdesk.core.formats.base import join
from memdesk.core.formats.mentions import body_of, file_links, link_name, names_of, supersession_links
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Fix, Hit, about
from memdesk.core.health.guessing import guesser
from memdesk.core.health.survey import Survey
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.links import wiki_links
from memdesk.core.memory import FACT, NOTE, Memory, beside, relative, stem
from memdesk.core.text import clip, has_control

_FEW_LINES = 10
# In a table or a plain line too, a name shows the way to a note. It is too loose to be called a dead link.
_OPENING_NAME = re.compile(r"^[ \t|*+_`-]*+(?:\d+[.)] +)?([\w./-]{1,200}\.md)\b", re.M | re.I)


def past_load_limit(survey: Survey) -> Iterator[Hit]:
    for file, outline in survey.files(roles.INDEX):
        if not outline.load or (cut := outline.load.cut) is None:
            continue
        few = outline.line_count - cut <= _FEW_LINES  # late corrections go up; a long tail does not
        fixes = (Fix.MOVE_UP, Fix.FIT, Fix.MOVE_TO_NOTE) if few else (Fix.FIT, Fix.MOVE_UP, Fix.MOVE_TO_NOTE)
        why = f"past the load limit, which falls before line {cut + 1}"
        for entry in survey.by_path.get(file.path, ()):
            if entry.end > cut:
                yield about(entry, f"{'it runs' if entry.start < cut else 'it lies'} {why}", *fixes)
        unseen = outline.unseen_targets()
        for link in outline.links:
            if link.leads and link.target in unseen:
                message = f"the line for {relative(link.target, file.path)} lies {why}"
                yield Hit(
                    file.path, link.start + 1, message, survey.notes.get(link.target), fixes, link.target
                )


def unlisted_note(survey: Survey) -> Iterator[Hit]:
    """A listed note may hold index lines in turn, and an index may list by [[name]]."""
    indexes = survey.files(roles.INDEX)
    if any(outline.load is None for _, outline in indexes):
        return  # it could not be read, which is reported
    named = {name for file, _ in indexes for name in _wiki_names(survey, file.path)}
    waiting = [link.target for _, outline in indexes for link in outline.links]
    waiting += (path for path, note in survey.notes.items() if named and named & names_of(note))
    for file, _ in indexes:
        opening = _OPENING_NAME.findall(survey.surroundings.text(file.path) or "")
        waiting += (beside(file.path, name) for name in opening)
    # Windows and macOS follow a link that differs in case. Elsewhere it dangles, and one finding is enough.
    folded = {path.casefold(): note for path, note in survey.notes.items()}
    reached = set()
    while waiting:
        path = waiting.pop()
        if (note := survey.notes.get(path) or folded.get(path.casefold())) and note.path not in reached:
            reached.add(note.path)
            waiting += (path for _, path, leads in file_links(note) if leads)
    for note in survey.live:
        if note.file.role == roles.INDEXED_NOTE and note.path not in reached:
            if has_control(note.path):
                yield about(note, "no index line can hold the control character in its name; rename it")
            else:
                yield about(note, "no line of MEMORY.md leads to it", Fix.ADD_LINE, Fix.ARCHIVE)


def dead_index_line(survey: Survey) -> Iterator[Hit]:
    for file, outline in survey.files(*roles.INDEXES):
        named = _wiki_names(survey, file.path)
        no_note = (link for link in outline.links if link.target not in survey.notes)
        dead = [link for link in no_note if not survey.surroundings.exists(link.target)]
        unlisted = survey.notes.keys() - {link.target for link in outline.links}
        guess = guesser(relative(path, file.path) for path in sorted(unlisted))
        for link in dead:
            name = relative(link.target, file.path)
            by_name = link_name(name) in named and survey.surroundings.knows(link_name(name))
            # A link from the project's top, as agents often write them, still names something.
            if not by_name and not survey.surroundings.exists(name):
                yield _dead(file.path, link.start + 1, None, f"there is no {name}", link.target, guess(name))
    for file, outline in survey.files(roles.ARCHIVE_INDEX):
        for link in outline.links:
            if link.target not in survey.ids and re.search("[-.]", link.target):
                message = f"the index lists {link.target}, but no fact has that id"
                yield Hit(file.path, link.start + 1, message, None, (Fix.REMOVE_LINK,), link.target)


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
            yield _dead(note.path, line, note, f"[[{clip(name, 80)}]] names nothing", name, guess(name))


def _note_links(survey: Survey, note: Memory) -> Iterator[tuple[int, str]]:
    """Each `[[name]]` with its line. A vault also links from headers, which the index does not keep."""
    first, body = body_of(note)
    yield from ((first + number, name) for number, name in wiki_links(body))
    if note.file.role == roles.VAULT_NOTE:
        header = "\n".join(split_lines(survey.surroundings.text(note.path) or "")[: first - 1])
        checked = {name for _, name in supersession_links(note)}
        yield from ((number + 1, name) for number, name in wiki_links(header) if name not in checked)


def _wiki_names(survey: Survey, index: str) -> set[str]:
    return {link_name(name) for _, name in wiki_links(survey.surroundings.text(index) or "")}


def _dead(path: str, line: int, memory: Memory | None, message: str, target: str, guess: str) -> Hit:
    fixes = (Fix.RETARGET, Fix.REMOVE_LINK) if guess else (Fix.REMOVE_LINK, Fix.RETARGET)
    message += f"; did it mean {guess}?" if guess else ""
    return Hit(path, line, message, memory, fixes, target, guess)


def dead_supersession(survey: Survey) -> Iterator[Hit]:
    for memory in survey.memories:
        for field, target in supersession_links(memory):
            if not _resolves(survey, memory, target):
                fixes = (Fix.RETARGET,) if memory.format == FACT else ()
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
