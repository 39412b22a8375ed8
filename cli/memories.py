"""Commands that look: list, search, show, compare and scan."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from memdesk.cli.common import Run, command
from memdesk.cli.shapes import memory_json
from memdesk.core import moment
from memdesk.core.errors import Malformed
from memdesk.core.memory import Memory, Status
from memdesk.core.moment import AsOf, compare, order_marks
from memdesk.core.moment_parser import parse_moment
from memdesk.core.search import Filters
from memdesk.core.text import clip, squeeze

if TYPE_CHECKING:
    from memdesk.core.recall.ranking import Hit


def _filter_options(function: Callable[..., None]) -> Callable[..., None]:
    statuses = click.Choice([status.value for status in Status], case_sensitive=False)
    for option in (
        click.option(
            "--source", default="", help="Only this source (task:T-812), or this kind of source (git)."
        ),
        click.option("--status", type=statuses, help="Only memories with this status."),
        click.option("--type", default="", help="Only notes of this type, such as feedback."),
        click.option(
            "--format", default="", help="Only continuity, note, entry, adr, instruction or timeline."
        ),
    ):
        function = option(function)
    return function


def _filters(given: dict[str, Any], instructions: bool = True) -> Filters:
    return Filters(**{name: value or "" for name, value in given.items()}, instructions=instructions)


def _row(memory: Memory, mark: str = " ") -> str:
    status = "" if memory.live else f"[{memory.status}] "
    return f"{mark} {memory.dated!s:<20}  {memory.id}  {status}{clip(squeeze(memory.title), 100)}"


def _in_time_order(memories: Sequence[Memory]) -> Iterator[str]:
    yield from map(_row, memories, order_marks([memory.dated for memory in memories]))


def _with_sections(run: Run, memories: Sequence[Memory]) -> list[Memory]:
    return [row if row.known else run.ws.evidence.dated(row) for row in run.ws.sections.added_to(memories)]


def warn_of_problems(run: Run, path: str | None = None) -> None:
    for problem in run.ws.index.problems():
        if problem.code not in ("secret-material", "bad-header") and path in (None, problem.path):
            run.warn(str(problem))


@command(None, "list")
@click.option("--as-of", metavar="WHEN", help="Only what had been written by then, and what may have been.")
@click.option("--instructions", is_flag=True, help="Also those of CLAUDE.md, AGENTS.md and other rules.")
@click.option("--sections", is_flag=True, help="Follow each note with its sections, as PATH#slug.")
@_filter_options
def list_command(run: Run, as_of: str | None, instructions: bool, sections: bool, **filters: Any) -> None:
    """List every memory in time order.

    Archived and superseded ones are included. `?` marks a row whose order against a neighbour is unknown.

    Examples:
      memdesk list --type feedback
      memdesk list --as-of 2026-03-02 --json
    """
    warn_of_problems(run)
    wanted = _filters(filters, instructions)
    if as_of is None:
        memories = run.ws.memories.all(wanted)
        rows = _with_sections(run, memories) if sections else memories
        run.emit([memory_json(memory) for memory in rows] if run.json else None, _in_time_order(rows))
        return
    when = parse_moment(as_of, run.ws.settings.zone)
    if not when.known:
        raise Malformed(f"--as-of: {when.describe()}")
    found = [pair for pair in run.ws.memories.as_of(when, wanted) if pair[1] is not AsOf.NOT_YET]
    if sections:
        answers = {memory.id: answer for memory, answer in found}
        rows = _with_sections(run, [memory for memory, _ in found])
        found = [(row, answers.get(row.id) or moment.as_of(row.dated, when)) for row in rows]
        found = [pair for pair in found if pair[1] is not AsOf.NOT_YET]
    lines = []
    for answer, title in ((AsOf.KNOWN, f"Known by {when}"), (AsOf.CANNOT_TELL, "Cannot tell")):
        group = [memory for memory, given in found if given is answer]
        lines += [f"{title} ({len(group)})", *_in_time_order(group)]
    run.emit([memory_json(memory) | {"as_of": answer.value} for memory, answer in found], lines)


@command(None, "search")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 2**31), default=50, show_default=True, help="At most this many."
)
@click.option("--logs", is_flag=True, help="Also search session logs, after the memories.")
@_filter_options
def search_command(run: Run, query: tuple[str, ...], limit: int, logs: bool, **filters: Any) -> None:
    """Search memory and the timeline, by keywords or with a question. Doubted hits come later.

    Examples:
      memdesk search deploy target
      memdesk search "how do we run the migrations?"
      memdesk search '"api keys"' --status live
    """
    from memdesk.cli.hits import hit_json  # `scan` runs after every edit, and needs none of this
    from memdesk.core.recall.ranking import Hit

    warn_of_problems(run)
    words = " ".join(query)
    hits = run.ws.search.find(words, limit, _filters(filters))
    found = run.ws.logs.search(words, limit - len(hits)) if logs else []
    hits += (Hit(log, run.ws.sections.match(log, words)) for log in found)
    run.emit(list(map(hit_json, hits)), _hit_rows(hits))


def _hit_rows(hits: Sequence["Hit"]) -> Iterator[str]:
    for found, match, _, doubts, _ in hits:
        doubted = f"  [doubted: {', '.join(doubts)}]" if doubts else ""
        if isinstance(found, Memory):
            yield _row(found) + doubted
            section = f" § {match.section}" if match.section else ""
            yield f"    {found.path}:{match.line}{section}: {match.snippet}"
        else:
            entry = found.entry
            yield f"  {entry.occurred!s:<20}  {entry.id}  [{entry.status}] {entry.title}{doubted}"
            yield f"    timeline: {match.snippet}"


# A query such as `->` or `--force` is text to search for.
search_command.context_settings["ignore_unknown_options"] = True


@command(None, "show")
@click.argument("id")
def show_command(run: Run, id: str) -> None:
    """Show one memory or section, with its sources followed.

    Examples:
      memdesk show export-format
      memdesk show memory/feedback_testing.md
      memdesk show memory/patterns.md#retries
    """
    memory = run.ws.evidence.dated(run.ws.memories.named(id))
    warn_of_problems(run, memory.path)
    shape = memory_json(memory)
    facts = {name: value for name, value in shape.items() if value and isinstance(value, str | int)}
    lines = [
        f"{name + ':':<13} {value}" for name, value in facts.items() if name not in ("text", "description")
    ]
    if memory.known:
        lines.append(f"{'known:':<13} {memory.known.describe()}")
    for source in () if run.json else memory.stamp.sources:
        lines.append(f"{'source:':<13} {source}  {run.ws.sources.follow(source)}".rstrip())
    if run.ws.memories.past_limit(memory):
        lines.append("It lies past the load limit of MEMORY.md, so the agent does not see it.")
    run.emit(shape, [*lines, "", memory.text])


@command(None, "compare", needs_layout=False, scans=False)
@click.argument("a")
@click.argument("b")
def compare_command(run: Run, a: str, b: str) -> None:
    """Say whether time A is before, after or the same as time B, or indeterminate.

    Examples:
      memdesk compare 2026-03-02 2026-03-02T08:15:00Z
    """
    first, second = (parse_moment(text, run.ws.settings.zone) for text in (a, b))
    result = compare(first, second)
    run.emit({"order": result.order.value, "reason": result.reason}, [result.order.value])
    if not run.json and result.order.value == "indeterminate":
        run.warn(result.reason)


@command(None, "scan", needs_layout=False)
def scan_command(run: Run) -> None:
    """Update the index and save changed files. Silent, for hooks and cron.

    Examples:
      memdesk scan --root ~/code/shop
    """
    run.ws.recall.keep_up()
    run.emit({"memories": run.ws.index.memory_count})
