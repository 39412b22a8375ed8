from collections.abc import Iterator, Sequence

from memdesk.core.formats import roles
from memdesk.core.formats.imports import Outcome
from memdesk.core.formats.layouts import IMPORTS
from memdesk.core.health import room
from memdesk.core.health.findings import Cause, Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.health.survey import AgentSurvey, Survey
from memdesk.core.memory import Memory, MemoryFile, relative
from memdesk.core.text import counted
from memdesk.core.tidying.fitting import fit
from memdesk.store.review.parts import ReviewParts
from memdesk.store.review.rules.heavy_context import SLIM

_FEW_LINES = 10


def _spans(repair: Repair[object]) -> Iterator[tuple[MemoryFile, list[tuple[int, int]]]]:
    for file, own in repair.by_file():
        keys = (entry.key for entry in repair.memories([f for f in own if not f.target]))
        yield file, room.spans_of(repair.draft, file, keys, (f.target for f in own if f.target))


def _move_up(repair: Repair[object]) -> None:
    for index, spans in _spans(repair):
        room.move_up(repair.draft, index, spans)


def _move_to_note(repair: Repair[object]) -> None:
    for index, spans in _spans(repair):
        room.move_into_note(repair.draft, index, spans, repair.argument)


def _fit(repair: Repair[ReviewParts]) -> None:
    for file, _ in repair.by_file():
        fit(repair.draft, file, opened=repair.store.note_use.opened())


MOVE_UP = Fix(
    "move-up", "move above the load limit", "move {} above the load limit", "item", _move_up, Stage.MOVES
)
MOVE_TO_NOTE = Fix(
    "move-to-note",
    "move into a note",
    "move {} into a note",
    "item",
    _move_to_note,
    Stage.MOVES,
    asks="Title of the new note",
)
FIT = Fix(
    "fit", "move older lines into notes, so that all loads", "make room for {}", "item", _fit, Stage.LAST
)


def _cause(path: str, lines: int, agent: str) -> Cause:
    title = f"{counted(lines, 'line')} of {path} never load{'s' * (lines == 1)}"
    return Cause(f"cut:{agent}:{path}", title, f"{agent} cuts the file at its limit, and says nothing.")


def past_load_limit(survey: Survey) -> Iterator[Hit]:
    for file, outline in survey.files(roles.INDEX):
        if not outline.load or (cut := outline.load.cut) is None:
            continue
        few = outline.line_count - cut <= _FEW_LINES  # late corrections go up; a long tail does not
        fixes = (MOVE_UP, FIT, MOVE_TO_NOTE) if few else (FIT, MOVE_UP, MOVE_TO_NOTE)
        why = f"past the load limit, which falls before line {cut + 1}"
        cause = _cause(file.path, outline.line_count - cut, "Claude Code")
        for entry in survey.by_path.get(file.path, ()):
            if entry.end > cut:
                yield about(entry, f"{'it runs' if entry.start < cut else 'it lies'} {why}", *fixes)._replace(
                    cause=cause
                )
        unseen = outline.unseen_targets()
        for link in outline.links:
            if link.leads and link.target in unseen:
                message = f"the line for {relative(link.target, file.path)} lies {why}"
                yield Hit(
                    file.path,
                    link.start + 1,
                    message,
                    survey.notes.get(link.target),
                    fixes,
                    link.target,
                    cause=cause,
                )


def _fixes(lost: Sequence[Memory], can_slim: bool) -> tuple[Fix, ...]:
    if lost and lost[0].file.role == roles.OPENCLAW_INDEX:
        return (FIT,)
    return (SLIM,) if can_slim else ()


def cut_text(agents: AgentSurvey) -> Iterator[Hit]:
    for context in agents.contexts:
        helped = agents.slimming_helps(context) if any(part.cut for part in context.parts) else set()
        for part in context.parts:
            if part.cut and part.limit:
                first = part.lost.start + 1
                lines = f"lines {first} to {part.lost.stop}" if part.limit.tail else f"from line {first}"
                message = f"{context.name} keeps only {part.limit}, and cuts {part.path} {lines}"
                lost = [
                    m for m in agents.memories_in(part.path) if m.start < part.lost.stop and m.end >= first
                ]
                hits = [about(memory, message) for memory in lost] or [Hit(part.path, first, message)]
                cause = _cause(part.path, len(part.lost), context.name)
                agent, fixes = context.agent, _fixes(lost, part.path in helped)
                yield from (
                    hit._replace(fixes=fixes, suggestion=agent, detail=agent, cause=cause) for hit in hits
                )
        for step in context.imports:
            if step.outcome is Outcome.TOO_DEEP and context.agent != "kiro":
                hops = IMPORTS[context.agent].hops
                message = f"{context.name} follows imports {hops} deep, so not to {step.written}"
                yield Hit(step.origin, step.line, message, target=step.path, detail=context.agent)


RULE = Rule(
    code="not-loaded",
    level=Level.WARNING,
    harm=Harm.UNLOADED,
    summary="Text lies past the point at which an agent cuts its file.",
    explanation="The file is over its agent's limit, so this text is never read. Make room for it, or "
    "move it to where it loads on demand.",
    title=("passage is cut and never loads", "passages are cut and never load"),
    fixes=(MOVE_UP, FIT, MOVE_TO_NOTE, SLIM),
    in_folder=past_load_limit,
    for_agents=cut_text,
)
