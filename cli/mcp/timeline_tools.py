"""The tools that read and write the timeline. All but memory_decide have Lambda Memory's names and shapes."""

from memdesk.cli.mcp.tool import Tool
from memdesk.core.plan import Plan
from memdesk.core.timeline import schema, wire
from memdesk.core.timeline.model import EntryStatus
from memdesk.core.timeline.paging import PAGE_SIZE, Query
from memdesk.core.timeline.wire import Json
from memdesk.store.workspace import Workspace


def _capture(ws: Workspace, given: Json) -> Json:
    with ws.lock:
        plan = ws.timeline.plan_capture(wire.source_from(given))
        return wire.capture_receipt(given["source"], not plan.empty) | _apply(ws, plan)


def _write(ws: Workspace, given: Json) -> Json:
    entry = wire.entry_from(given)
    expected = int(given["expected_version"]) if "expected_version" in given else None
    with ws.lock:  # until the head is read back, so that the receipt is of this write
        plan = ws.timeline.plan_write(entry, expected)
        remarks = _apply(ws, plan)
        return wire.write_receipt(ws.timeline.head(entry.id), ws.root.project, not plan.empty) | remarks


def _decide(ws: Workspace, given: Json) -> Json:
    with ws.lock:
        id, plan = ws.deciding.plan(given["title"], given["summary"], given.get("files", []))
        remarks = {} if plan.empty else _apply(ws, plan)
        receipt = wire.write_receipt(ws.timeline.head(id), ws.root.project, not plan.empty) | remarks
    ws.recall.keep_up()
    return receipt


def _apply(ws: Workspace, plan: Plan) -> Json:
    remarks: Json = {"warnings": list(plan.notes)} if plan.notes else {}
    if ws.writer.apply(plan, actor="agent") is None:
        remarks["diagnostics_warning"] = {"code": "final_record_unavailable"}
    return remarks


def _read(ws: Workspace, given: Json) -> Json:
    statuses = tuple(map(EntryStatus, given.pop("statuses"))) if "statuses" in given else None
    limit = int(given.pop("limit", PAGE_SIZE))
    return ws.timeline.page(Query(ws.root.project, limit, statuses, **given))


def _purge(ws: Workspace, given: Json) -> Json:
    return ws.purges.purge(given["sources"]).counts()


DECIDE = Tool(
    "memory_decide",
    "Record a decision in one call. It is proposed until the person adopts it, and is shown to agents that "
    "touch its files.",
    _decide,
    {"title": schema.text("The decision in one line."), "summary": schema.text("What was decided and why.")},
    {"files": schema.texts("The files or folders that it concerns.")},
)
CAPTURE = Tool(
    "memory_capture",
    "Store evidence for memory_timeline_write to cite. Sending it again is harmless; other content under the "
    "same id is a conflict.",
    _capture,
    schema.SOURCE_FIELDS,
    strict=True,
)
WRITE = Tool(
    "memory_timeline_write",
    "Write a timeline entry in full, after capturing its sources; memory_decide is simpler for a new one. "
    "To edit, read it with memory_timeline and send every field, with its last version as expected_version. "
    "On a Conflict, read it again; never guess a version. Repeating a write is safe. To supersede, write the "
    "successor with supersedes, then restate the old entry as superseded. Retract an entry that was wrong.",
    _write,
    schema.ENTRY_FIELDS,
    schema.OPTIONAL_ENTRY_FIELDS
    | {"expected_version": schema.or_null(schema.integer("The version that you are editing.", minimum=1))},
    strict=True,
)
READ = Tool(
    "memory_timeline",
    "Read the project's decisions: each entry's newest version, in time order. A first page also lists "
    "uncovered_decisions, which no entry cites yet; their ids can be cited as sources. While next_cursor is "
    "set, pass it as cursor with the same filters.",
    _read,
    optional={
        "limit": schema.integer("Entries per page; 32 by default.", minimum=1, maximum=PAGE_SIZE),
        "statuses": schema.texts("Only entries with one of these statuses.")
        | {"items": schema.choice(EntryStatus, "A status."), "minItems": 1, "uniqueItems": True},
        "order": schema.choice(("asc", "desc"), "asc, the default, is oldest first."),
        "entry": schema.or_null(schema.text("List this entry's versions. Not with statuses or order.")),
        "cursor": schema.or_null(schema.text("The next_cursor of the page before.")),
    },
    read_only=True,
    strict=True,
)
PURGE = Tool(
    "memory_purge",
    "Erase sources for good, with every timeline entry of which any version cites one. This cannot be "
    "undone: use it only when the person asks, for a secret or the like, and otherwise retract the entry. "
    "A source that came from a file loses only the timeline's copy.",
    _purge,
    {"sources": schema.texts("1 to 32 distinct ids of stored sources.")},
    destructive=True,
    strict=True,
)
