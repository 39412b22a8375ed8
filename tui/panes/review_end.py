"""The Overview with no item: what the review changed, what an audit would add, or where memdesk looked."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from memdesk.core.overview import Figures, Start
from memdesk.core.text import clip, counted
from memdesk.tui.lines import Hanging, Line, Section, join, plain, prose
from memdesk.tui.pictures import CHANGE_LOOKS, bars, starting_sizes

CORRECTED, MENDED = "corrected", "mended"
PUT_OFF = {"dismiss": "dismissed", "snooze": "snoozed"}
_SOUGHT = (
    "CLAUDE.md, AGENTS.md and other agents' rules, MEMORY.md, memory banks, Serena's memories, "
    "continuity.md and decision records."
)


def outcome(
    figures: Figures, before: Sequence[Start], answers: Counter[str], key: Callable[[str], str]
) -> Iterator[Section]:
    if answers:
        yield Section("What this review changed", list(_changed(figures.starts, before, answers)))
    if figures.unaudited:
        what = f"{figures.unaudited:,} of {counted(figures.memories, 'memory', 'memories')}"
        words = (
            f"No model has read {what} as they now stand. These checks see paths, names and versions. "
            "An audit has your own agent look for contradictions and check behaviour against the code. "
            "It asks before anything is sent."
        )
        yield Section("What an audit would add", [plain(words), join((key("audit"), "key"), " audit")])
    if figures.starts:
        yield Section("What each agent starts with, in characters", [starting_sizes(figures.starts)])
    if figures.per_day:
        yield Section(f"Last {len(figures.per_day)} days", [_lately(figures)])


def _changed(starts: Sequence[Start], before: Sequence[Start], answers: Counter[str]) -> Iterator[Line]:
    nouns = {CORRECTED: "claim", MENDED: "other finding", **dict.fromkeys(PUT_OFF.values(), "finding")}
    for how, noun in nouns.items():
        if answers[how]:
            yield plain(f"{counted(answers[how], noun)} {how}")
    earlier = {start.name: start.chars for start in before}
    for name, chars, _ in starts:
        if fewer := earlier.get(name, chars) - chars:
            yield plain(f"{name} starts with {abs(fewer):,} characters {'fewer' if fewer > 0 else 'more'}")


def activity(figures: Figures) -> Text:
    counts = [f"{figures.changes[kind]:,} {kind}" for kind in CHANGE_LOOKS if figures.changes.get(kind)]
    return join(bars(figures.per_day), "  ", ", ".join(counts)) if counts else Text()


def _lately(figures: Figures) -> Line:
    def draw(width: int) -> Iterator[Text]:
        yield activity(figures) or plain("No change." + " Before that:" * bool(figures.recent), "muted")
        for day, change, title, file in figures.recent:
            symbol, style = CHANGE_LOOKS[change]
            line = join((f"{day} ", "muted"), (f"{symbol} ", style), title)
            where = plain(f" {clip(file, width // 4)}", "muted")
            line.truncate(width - where.cell_len, overflow="ellipsis", pad=True)
            yield join(line, where)

    return draw


def no_memory(figures: Figures, places: Sequence[object], key: Callable[[str], str]) -> list[Section]:
    ways = {
        f"{key('go.memories')} then {key('memories.add')}": "write the first memory",
        "memdesk --all": "open your other projects",
        "memdesk demo": "try a sample project",
    }
    if figures.recent:
        ways = {key("go.changes"): "see the memory that was here, and restore it", **ways}
    return [
        Section("Where memdesk looked", [plain(str(place)) for place in places]),
        Section("For what", prose(_SOUGHT)),
        Section(
            "What you can do", [Hanging(plain(f"{way:15}", "key"), plain(end)) for way, end in ways.items()]
        ),
    ]
