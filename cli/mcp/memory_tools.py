"""The tools that touch memory. An agent can look and propose; only the person changes a memory."""

from functools import partial

from memdesk.cli.about import known_json
from memdesk.cli.common import applied
from memdesk.cli.hits import hit_json
from memdesk.cli.mcp.tool import RESULT_BYTES, Tool, fitting
from memdesk.cli.shapes import candidate_json, memory_json
from memdesk.core.conflicts.model import pair_id
from memdesk.core.masking import masked
from memdesk.core.memory import Memory, Status
from memdesk.core.search import Filters
from memdesk.core.staging import TYPES, candidate
from memdesk.core.text import clip, clip_bytes
from memdesk.core.timeline import rules, schema
from memdesk.core.timeline.wire import Json
from memdesk.store.recall.lookup import ENTRY, MEMORY
from memdesk.store.workspace import Workspace

DEFAULT_HITS, MOST_HITS, MOST_CONFLICTS = 10, 50, 8
TEXT_BYTES = 8192
_PROSE = ("title", "description", "snippet")


def _stage(into: str | None, ws: Workspace, given: Json) -> Json:
    content = given["content"]
    rules.check_id("session", given["session"])
    rules.check_text("content", content, ws.settings.content_cap)
    rivals = ws.claims.against(content)  # first, so that no failure can follow the write
    plan = applied(ws, lambda: ws.staging.plan_add(content, given["type"], given["session"], into), "agent")
    (staged,) = plan.results
    rivals = [(memory, why) for memory, why in rivals if memory.id != staged.id][:MOST_CONFLICTS]
    others = [
        _shown(memory_json(memory), RESULT_BYTES // len(rivals)) | {"reason": why.reason}
        for memory, why in rivals
    ]
    return {"candidate": candidate_json(candidate(staged, ws.now())), "may_conflict_with": fitting(others)}


def _flag(ws: Workspace, given: Json) -> Json:
    for side in "ab":
        rules.check_id(side, given[side])
    rules.check_text("reason", given["reason"], ws.settings.content_cap)
    a, b = (ws.memories.get(given[side]) for side in "ab")
    plan = applied(ws, lambda: ws.conflicts.plan_mark(a.id, b.id, given["reason"], "agent"), "agent")
    status = "already_flagged" if plan.empty else "flagged"
    return {"conflict": pair_id(a.id, b.id), "a": a.id, "b": b.id, "status": status}


def _search(ws: Workspace, given: Json) -> Json:
    limit = int(given.get("limit", DEFAULT_HITS))
    hits = ws.search.find(given["query"], limit, Filters(status=Status.LIVE))
    room = RESULT_BYTES * (1 if limit <= DEFAULT_HITS else 2)
    items = (
        _shown(hit_json(hit), room // len(hits))
        | ({"conflicts": _conflicts(ws, hit.found)} if isinstance(hit.found, Memory) else {})
        for hit in hits
    )
    taken = fitting(items, room)
    memories, entries = ([item for item in taken if item["kind"] == kind] for kind in (MEMORY, ENTRY))
    return {
        "project": ws.root.project,
        "memories": memories,
        "entries": entries,
        "truncated": len(taken) < len(hits),
    }


def _about(ws: Workspace, given: Json) -> Json:
    found = ws.recall.about([ws.root.folder / path for path in given["paths"]])
    taken = fitting(_shown(known_json(*each), RESULT_BYTES // DEFAULT_HITS) for each in found)
    return {"known": taken, "truncated": len(taken) < len(found)}


def _conflicts(ws: Workspace, memory: Memory) -> list[Json]:
    return [
        {
            "id": pair.id,
            "kind": pair.kind,
            "with": pair.other(memory).id,
            "reason": clip(masked(pair.reason), 500),
        }
        for pair in ws.conflicts.open_for(memory.id)[:MOST_CONFLICTS]
    ]


def _shown(shape: Json, share: int) -> Json:
    """With credentials masked. Its text gets a third of its share; its other fields need the rest."""
    text = clip_bytes(whole := masked(shape["text"]), min(share // 3, TEXT_BYTES))
    prose = {name: clip(masked(shape[name]), 500) for name in _PROSE if shape.get(name)}
    return shape | prose | {"text": text, "text_truncated": text != whole}


def stage(into: str | None) -> Tool:
    return Tool(
        "memory_stage",
        "Propose something to remember. The person may promote it once two sessions have seen it, so stage "
        "it again when it comes up in a later session. Tell the person of any may_conflict_with.",
        partial(_stage, into),
        {
            "content": schema.text("One lasting fact in one line, best within 200 characters."),
            "type": schema.choice(
                TYPES,
                "persona: how the owner works. project: decisions, people, deadlines. "
                "reference: where things are elsewhere. correction: behaviour to change.",
            ),
            "session": schema.text("This conversation's id: one word, the same in each call."),
        },
    )


FLAG_CONFLICT = Tool(
    "memory_flag_conflict",
    "Report two memories that cannot both be true. The person decides; neither changes.",
    _flag,
    {
        "a": schema.text("A memory's id."),
        "b": schema.text("The other's id."),
        "reason": schema.text("How they disagree."),
    },
)
SEARCH = Tool(
    "memory_search",
    "Search live memories and the timeline's decisions (entries), best first. Check a hit with doubts or "
    "conflicts before you rely on it. A long text is cut; its path has the rest.",
    _search,
    {"query": schema.text("A question in plain words, or keywords.")},
    {"limit": schema.integer(f"{DEFAULT_HITS} by default.", minimum=1, maximum=MOST_HITS)},
    read_only=True,
)
ABOUT = Tool(
    "memory_about",
    "The decisions, memories and rules about some source files. Ask before you change them.",
    _about,
    {"paths": schema.texts("Files or folders, from the project's root.") | {"minItems": 1, "maxItems": 100}},
    read_only=True,
)
