"""`memdesk timeline`: reading and writing entries. Others are in `timeline_upkeep` and `sharing`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from memdesk.cli import sharing, timeline_upkeep
from memdesk.cli.common import Run, command
from memdesk.cli.timeline_fields import entry_fields, filled
from memdesk.cli.timeline_upkeep import STATUS, retained
from memdesk.core.adoption import title_of
from memdesk.core.moment import Precision, milliseconds, order_marks
from memdesk.core.plan import Plan
from memdesk.core.text import counted
from memdesk.core.timeline.file_decisions import FileDecision
from memdesk.core.timeline.form import Form, blank_form, form_of
from memdesk.core.timeline.model import KINDS, OUTCOMES, SHORT_ID, EntryStatus, Source, Version
from memdesk.core.timeline.paging import Query
from memdesk.core.timeline.wire import Json, capture_receipt, entry_from, uncovered_json, write_receipt

LIMIT = click.IntRange(1, 10**9)


@click.group("timeline")
def timeline_command() -> None:
    """The project's curated record of decisions.

    \b
    Examples:
      memdesk timeline uncovered
      memdesk timeline add --title "Export as Parquet" --summary "CSV lost the types."
      memdesk timeline list --status adopted
    """


@command(timeline_command, "list", needs_layout=False)
@click.option("--status", "statuses", type=STATUS, multiple=True, help="Only this status; may be repeated.")
@click.option("--order", type=click.Choice(["asc", "desc"]), help="Oldest first (asc) unless told.")
@click.option("--limit", type=LIMIT, help="Entries per page; all unless told.")
@click.option("--cursor", help="Go on from an earlier page.")
@click.option("--files", is_flag=True, help="Also the decisions that files and git tell of, marked with ○.")
def list_entries(run: Run, statuses: tuple[str, ...], files: bool, **paging: Any) -> None:
    """List entries in time order. A ? marks one whose order against a neighbour is not known.

    Examples:
      memdesk timeline list --files
      memdesk timeline list --status proposed --status adopted
      memdesk timeline list --order desc --limit 10 --json
    """
    timeline = retained(run).timeline
    query = Query(timeline.project, statuses=tuple(map(EntryStatus, statuses)) or None, **paging)
    page = timeline.page(query, None)
    told = run.ws.from_files.all() if files and not paging["cursor"] else []
    told = [each for each in told if not statuses or each.status in statuses][
        :: -1 if query.descending else 1
    ]
    versions = run.ws.from_files.versions(each.source for each in told) if told else {}
    if files:
        page["from_files"] = [each.json(len(versions[each.source])) for each in told]
    run.emit(
        page, _lines(page["entries"], [(each, len(versions[each.source])) for each in told], query.descending)
    )
    if not run.json and page["next_cursor"]:
        run.warn(f"there are more; go on with --cursor {page['next_cursor']}")
    if not (run.json or files) and page["uncovered_decisions"]:
        waiting = counted(timeline.uncovered_count(), "decision")
        run.warn(f"{waiting} not yet on the timeline; see `memdesk timeline uncovered`")


def _lines(listed: list[Json], told: Sequence[tuple[FileDecision, int]], descending: bool) -> Iterator[str]:
    rows = []
    for item, entry in ((item, entry_from(item)) for item in listed):
        flags = "".join(f"  ({flag})" for flag in ("forked", "private") if item.get(flag))
        rows.append((entry.occurred, f"{entry.status:<10}  {entry.id}  {entry.title}{flags}"))
    for each, count in told:
        versions = f"  ({count} versions)" * (count > 1)
        rows.append(
            (each.moment, f"{each.status or 'no status':<10}  ○ {each.source}  {each.title}{versions}")
        )
    if told:
        rows.sort(
            key=lambda row: row[0].end - 1 if row[0].precision is Precision.BOUNDED else row[0].position,
            reverse=descending,
        )
    for (moment, text), mark in zip(rows, order_marks([moment for moment, _ in rows]), strict=True):
        yield f"{mark} {moment!s:<20}  {text}"


def _heading(version: Version) -> str:
    by = f" by {version.author}" if version.author else ""
    parents = f", after {' and '.join(id[:SHORT_ID] for id in version.parents)}" if version.parents else ""
    lineage = f" (id {version.short_id}{parents})" if version.id else ""
    return f"Version {version.number}, recorded {version.recorded}{by}{lineage}\n"


@command(timeline_command, "history", needs_layout=False)
@click.argument("entry")
def history(run: Run, entry: str) -> None:
    """Show every version of an entry, oldest first.

    Examples:
      memdesk timeline history 2026-03-export-as-parquet
    """
    timeline = retained(run).timeline
    head = timeline.head(entry)
    page = timeline.page(Query(timeline.project, None, entry=entry), None)
    run.emit(page, (_heading(version) + version.entry.describe() for version in timeline.versions(entry)))
    for name, target in timeline.broken_links(head.entry):
        run.warn(f"broken link in {name}: {target} is gone")


@command(timeline_command, "add", writes=True, needs_layout=False)
@click.argument("entry", required=False)
@entry_fields
def add(run: Run, **fields: Any) -> None:
    """Record a decision: as adopted, now, and with its summary as its source, unless told otherwise.

    Examples:
      memdesk timeline add --title "Export as Parquet" --summary "CSV lost the types."
      memdesk timeline add queue --title "Use SQS" --summary "No broker to run." --occurred 2026-03-02
    """
    if missing := [name for name in ("title", "summary") if fields[name] is None]:
        raise click.UsageError(f"Missing option '--{missing[0]}'.")
    with run.ws.lock:
        _save(run, filled(blank_form(run.ws.now()), fields), None)


@command(timeline_command, "edit", writes=True, needs_layout=False)
@click.argument("entry")
@entry_fields
@click.option("--expected-version", type=click.IntRange(1, 2**62), help="Refuse if the entry has moved on.")
@click.option("--share-anyway", is_flag=True, help="Even if it shares a credential or a private file's text.")
def edit(run: Run, entry: str, expected_version: int | None, share_anyway: bool, **fields: Any) -> None:
    """Append a version. Fields that are not named stay; an empty value clears a list or a link.

    Examples:
      memdesk timeline edit queue --status reverted
      memdesk timeline edit queue --tag "" --expected-version 2
    """
    with run.ws.lock:
        base = retained(run).timeline.base(entry, expected_version)
        _save(run, filled(form_of(base.entry), fields), base, share_anyway)


def _save(run: Run, form: Form, base: Version | None, disclose: bool = False) -> None:
    """The caller holds the lock, so the receipt is of this write and not of a rival's."""
    timeline = retained(run).timeline
    entry, _ = timeline.read_form(form, base)

    def receipt(plan: Plan) -> Json:
        writes = [w for w in plan.timeline.writes if w.entry.id == entry.id] if plan.timeline else []
        if run.dry_run and writes:
            version = Version(entry, (writes[0].expected_version or 0) + 1, milliseconds(run.ws.now()))
        else:
            version = timeline.head(entry.id)
        return write_receipt(version, timeline.project, bool(writes))

    run.write(lambda: timeline.plan_save(form, base, disclose), receipt)


@command(timeline_command, "supersede", writes=True, needs_layout=False)
@click.argument("old")
@click.argument("new")
def supersede(run: Run, old: str, new: str) -> None:
    """Point entry NEW back at entry OLD and mark OLD as superseded, in one step.

    Examples:
      memdesk timeline supersede queue 2026-06-use-postgres-as-the-queue
    """
    run.write(lambda: retained(run).timeline.plan_supersede(old, new))


@command(timeline_command, "capture", writes=True, needs_layout=False)
@click.argument("source")
@click.option("--content", required=True, help="The evidence itself.")
@click.option("--kind", type=click.Choice(KINDS), default="decision", show_default=True, help="What it is.")
@click.option(
    "--outcome", type=click.Choice(OUTCOMES), default="unknown", show_default=True, help="How it went."
)
@click.option("--origin", default="command line", show_default=True, help="Where it came from.")
def capture(run: Run, source: str, content: str, kind: str, outcome: str, origin: str) -> None:
    """Store a source for entries to cite.

    Examples:
      memdesk timeline capture load-test --kind result --outcome failed --content "CSV took 40 s."
    """
    run.write(
        lambda: retained(run).timeline.plan_capture(Source(source, kind, outcome, origin, content)),
        lambda plan: capture_receipt(source, not plan.empty),
    )


@command(timeline_command, "uncovered", needs_layout=False)
@click.option("--limit", type=LIMIT, help="At most this many; all unless told.")
def uncovered(run: Run, limit: int | None) -> None:
    """List the decisions, captured or standing in files, that no entry cites; newest first.

    Examples:
      memdesk timeline uncovered --limit 10
    """
    decisions = retained(run).decisions
    found = decisions.uncovered(limit)
    lines = (f"{s.moment!s:<20}  {s.id}  {title_of(s, decisions.in_file(s.id))}" for s in found)
    run.emit([uncovered_json(source) for source in found] if run.json else None, lines)


for other in (*timeline_upkeep.COMMANDS, sharing.forks, sharing.settle):
    timeline_command.add_command(other)
