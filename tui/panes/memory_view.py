"""How one memory is shown, in whichever pane."""

from collections.abc import Iterator

from rich.text import Text

from memdesk.core.formats.index_lines import index_file
from memdesk.core.formats.load import measures
from memdesk.core.formats.note_sections import NAMED_SECTION
from memdesk.core.markdown.passages import passages
from memdesk.core.memory import Load, Memory
from memdesk.store.workspace import Workspace
from memdesk.tui.lines import Line, Picture, Section, brief, facts, join, labelled, plain, prose
from memdesk.tui.markup import markdown
from memdesk.tui.pictures import meter, use_chart

_SHOWN_FIELDS = (
    "type",
    "tier",
    "thread",
    "status_text",
    "supersedes",
    "superseded_by",
    "superseded-by",
    "replaced-by",
)
_LABELS = {
    "status_text": "As written",
    "superseded_by": "Successor",
    "superseded-by": "Successor",
    "replaced-by": "Successor",
}
_MOST_FOLLOWED = 12


def text_section(memory: Memory) -> Section:
    def lines() -> Iterator[Line]:
        if memory.format == NAMED_SECTION or (not memory.key and memory.title not in memory.text[:400]):
            yield brief(memory.title, "strong")
        yield from markdown(memory.text)

    return Section(memory.place, lines())


def line_section(ws: Workspace, memory: Memory, line: int) -> Section:
    """What stands on a line of its file, marked, under its headings and with what comes next."""
    lines = ws.sections.lines_of(memory)
    found = [passage for passage in passages(lines) if passage.span.end >= line - memory.start]
    own = [passage for passage in found if passage.line <= line - memory.start]
    under = " › ".join((memory.headings or (own[0].headings if own else ()))[-2:])
    shown: list[Line] = [plain(f"§ {under}", "accent")] if under else []
    shown += prose(" ".join(passage.text for passage in own), "mark")
    shown += (brief(passage.text, "muted") for passage in found[len(own) : len(own) + 2])
    return Section(f"{memory.path}:{line}", shown)


def about_section(ws: Workspace, memory: Memory) -> Section:
    stamp = memory.stamp
    status = join((memory.status, "good" if memory.live else "muted"), (f" · {memory.format}", "muted"))
    if ws.memories.past_limit(memory):
        status = join(status, (" · not loaded: the agent never sees it", "bad"))
    return Section(
        "About",
        facts(
            ("Status", status),
            ("Id", "" if memory.id == memory.path else memory.id),
            ("Written", stamp.written.describe()),
            ("Known", memory.known.describe() if memory.known else ""),
            ("Revised", "" if stamp.revised.absent else stamp.revised.describe()),
            ("Sources", ", ".join(stamp.sources)),
            ("Under", " › ".join(memory.headings)),
            *((_LABELS.get(name, name.capitalize()), memory.get(name)) for name in _SHOWN_FIELDS),
        ),
    )


def use_sections(ws: Workspace, memory: Memory) -> list[Section]:
    chart = ws.decay.use(memory)
    return [Section("Use across sessions", use_chart(chart))] if chart else []


def load_sections(ws: Workspace, home: str) -> list[Section]:
    index = index_file(home).path
    load = ws.memories.load(index)
    return [Section(f"Load of {index}", _load_lines(load))] if load else []


def _load_lines(load: Load) -> list[Line]:
    meters: list[Line] = [meter(*measure) for measure in measures(load)]
    if load.cut is None:
        room = ", ".join(f"{limit - used:,} {name}" for name, used, limit in measures(load))
        return [*meters, plain(f"All of it loads; room for {room}.", "muted")]
    return [*meters, plain(f"Nothing from line {load.cut + 1} on is loaded.", "bad")]


def source_sections(ws: Workspace, memory: Memory) -> list[Section]:
    """May run git."""
    followed = [(source, ws.sources.follow(source)) for source in memory.stamp.sources[:_MOST_FOLLOWED]]
    lines = [labelled(source[:24], found) for source, found in followed if found]
    return [Section("Sources", lines)] if lines else []


def short_place(memory: Memory) -> str:
    return memory.place.rpartition("/")[2]


def mention(memory: Memory, lead: Text) -> Picture:
    """On one line, with its file at the right edge if there is room."""

    def draw(width: int) -> Iterator[Text]:
        line, place = join(lead, brief(memory.title)), plain(f" {short_place(memory)}", "muted")
        room = width - place.cell_len
        if room < width // 2:
            yield line
        else:
            line.truncate(room, overflow="ellipsis", pad=True)
            yield join(line, place)

    return draw
