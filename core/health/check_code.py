"""Checks of memory against the code."""

from collections.abc import Iterator, Mapping

from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.judging import Stale, stale_citations
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Cited, quoted
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE, REWRITE
from memdesk.core.health.rule import Hit
from memdesk.core.health.survey import CodeSurvey, Survey
from memdesk.core.markdown.document import Document
from memdesk.core.memory import RECORD, Memory, MemoryFile, is_outside
from memdesk.core.past import is_log_entry, is_log_file


def gone_citations(against: CodeSurvey) -> list[tuple[bool, Hit]]:
    """Each with whether it is a path, and not a name."""
    return list(_missing(against.folder, list(about_today(against.folder)), against.code))


def _missing(survey: Survey, files: list[MemoryFile], code: Codebase) -> Iterator[tuple[bool, Hit]]:
    names = code.gone_names([file.path for file in files]) if files else {}
    found = [(file, *stale) for file in files for stale in _stale_in(survey, file, code, names)]
    disowned = code.disowned({stale.gone.target for _, _, stale in found if stale.is_path})
    proven = {stale.gone.target for _, _, stale in found if stale.proven}
    for file, memory, stale in found:
        if not (stale.is_path and stale.gone.target in disowned):
            sort_key = f"{stale.gone.target not in proven:d} {stale.gone.target}"
            hit = _hit(file, memory, stale, code)._replace(sort_key=sort_key)
            yield stale.is_path, hit


def is_of_today(memory: Memory) -> bool:
    return memory.live and memory.format != RECORD and not is_log_entry(memory.get("description"))


def about_today(survey: Survey) -> Iterator[MemoryFile]:
    """Instructions outside the project are for every project."""
    files = {*survey.outlines, *(memory.file for memory in survey.memories if is_of_today(memory))}
    for file in sorted(files):
        own = traits(file)
        if not (own.past or is_log_file(file.path) or (own.instructions and is_outside(file.path))):
            yield file


def _stale_in(
    survey: Survey, file: MemoryFile, code: Codebase, gone_names: Mapping[str, str]
) -> Iterator[tuple[Memory | None, Stale]]:
    """Outside a memory, only an index line counts; the link that leads it is for `dangling`."""
    links = survey.outlines[file].links if file in survey.outlines else ()
    listing = {row for link in links for row in range(link.start, link.end)}
    if not (listing or file.path in survey.by_path):
        return
    linked = {link.target.rpartition("/")[2] for link in links}
    lines = Document(survey.surroundings.text(file.path) or "").lines
    for stale in stale_citations(file.path, lines, code, gone_names):
        memory = survey.memory_at(file.path, stale.citation.row + 1)
        counts = is_of_today(memory) if memory else stale.citation.row in listing
        if counts and stale.gone.target.rpartition("/")[2] not in linked:
            yield memory, stale


def _hit(file: MemoryFile, memory: Memory | None, stale: Stale, code: Codebase) -> Hit:
    ref, gone = stale.citation.text, stale.gone
    runner, _, name = gone.target.partition(" ")
    what = f"the {runner} target {name}" if name and not stale.is_path else ref
    done = "renamed" if gone.now else "removed"
    if gone.commit:
        message = f"it cites {what}, {done} by commit {code.describe(gone.commit)}"
    else:
        message = f"it cites {what}, {done} but not yet committed"
    message += f"; it is now {gone.now}" if gone.now else ""
    offered = (REWRITE, EDIT_PASSAGE, REMOVE_PASSAGE)[not gone.respelled :]
    fixes = () if traits(file).read_only else offered
    fact = f"cites {quoted(ref)}, which is {f'now {quoted(gone.now)}' if gone.now else 'gone'}"
    return Hit(
        file.path,
        stale.citation.row + 1,
        message,
        memory,
        fixes,
        gone.target,
        gone.respelled,
        cited=Cited(ref, gone.commit, gone.now),
        fact=fact,
    )
