import base64
import json
import shutil
import subprocess
import sys
import time

import pytest

from memdesk.core.timeline.model import Source, TimelineChange
from tests.cli.mcp_client import ABSENT, PROJECT, serving
from tests.support import tree

CAPTURE, WRITE, READ, PURGE = "memory_capture", "memory_timeline_write", "memory_timeline", "memory_purge"
STAGE, FLAG, SEARCH = "memory_stage", "memory_flag_conflict", "memory_search"
REVIEW, PROPOSE, AUDIT, ANSWER = "memory_review", "memory_propose", "memory_audit", "memory_audit_answer"
ABOUT, DECIDE = "memory_about", "memory_decide"
TOOLS = {ABOUT, DECIDE, CAPTURE, WRITE, READ, PURGE, STAGE, FLAG, SEARCH, REVIEW, PROPOSE, AUDIT, ANSWER}
MARCH_2, DAY = 1_772_409_600_000, 86_400_000
SOURCE = {
    "source": "new",
    "kind": "result",
    "outcome": "succeeded",
    "origin": "chat",
    "content": "It worked.",
}
ENTRY = {
    "entry": "e",
    "title": "T",
    "summary": "S",
    "occurred_at_ms": MARCH_2,
    "status": "adopted",
    "sources": ["s0"],
}
VALID = {
    CAPTURE: SOURCE,
    WRITE: ENTRY,
    READ: {},
    PURGE: {"sources": ["s0"]},
    STAGE: {"content": "Likes tabs", "type": "persona", "session": "one"},
    FLAG: {"a": "x", "b": "y", "reason": "They differ."},
    SEARCH: {"query": "tabs"},
}
STATUSES = ["proposed", "adopted", "superseded", "reverted", "retracted"]


def names(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("mcp"), "--allow-purge") as agent:
        yield agent


@pytest.fixture
def agent(server):
    """The one server, with no files, no entries and the sources s0 to s32."""
    if any(server.root.iterdir()):
        shutil.rmtree(server.root)
        server.root.mkdir()
    with server.ws.durable.transaction():
        server.ws.ledger.clear()
        sources = (Source(id, "result", "unknown", "test", "Seen.") for id in names("s", 33))
        server.ws.recorder.commit(TimelineChange(captures=tuple(sources)))
    return server


def write(agent, **fields):
    return agent.call(WRITE, **ENTRY | fields)


def pages(agent, **query):
    found = [agent.call(READ, **query)]
    while found[-1]["next_cursor"]:
        found.append(agent.call(READ, **query, cursor=found[-1]["next_cursor"]))
    return found


def listed(agent, **query):
    return [entry["entry"] for page in pages(agent, **query) for entry in page["entries"]]


def test_every_tool_takes_the_project_and_names_it(agent):
    tools = agent.tools()
    assert tools.keys() == TOOLS
    assert all(tool.description.endswith(f"Current authorized project: {PROJECT}") for tool in tools.values())
    assert {name for name, tool in tools.items() if tool.annotations.read_only_hint} == {
        READ,
        ABOUT,
        SEARCH,
        REVIEW,
        AUDIT,
    }


@pytest.mark.parametrize("tool", [STAGE, FLAG, SEARCH])
def test_bad_arguments_to_memdesks_own_tools_are_errors_that_the_model_reads(agent, tool):
    assert "owner" in agent.refusal(tool, **VALID[tool], owner="me")
    for key in VALID[tool]:
        for wrong in (ABSENT, None, {"a": 1}):
            assert key in agent.refusal(tool, **VALID[tool] | {key: wrong})
    assert "not authorized" in agent.refusal(tool, **VALID[tool], project="other")


def test_only_the_timelines_four_tools_require_the_project(agent):
    required = {name for name, tool in agent.tools().items() if "project" in tool.input_schema["required"]}
    assert required == {CAPTURE, WRITE, READ, PURGE}
    assert agent.call(SEARCH, query="tabs", project=ABSENT)["memories"] == []


@pytest.mark.parametrize("tool", [CAPTURE, WRITE, READ, PURGE])
def test_keys_are_strict_and_another_project_is_refused(agent, tool):
    for key in ("owner", "actor"):
        assert key in agent.malformed(tool, **VALID[tool], **{key: "me"})
    for key in ("project", *VALID[tool]):
        for wrong in (ABSENT, None, {"a": 1}):
            assert key in agent.malformed(tool, **VALID[tool] | {key: wrong})
    assert "not authorized" in agent.refusal(tool, **VALID[tool], project="other")


ID = "é" * 256
# The field, a value just inside its bound, those outside, and how they are answered.
BOUNDS = [
    (CAPTURE, "source", ID, [ID + "x", "", " ", "a\nb"], "malformed"),
    (CAPTURE, "kind", "attempt", ["idea"], "malformed"),
    (CAPTURE, "outcome", "failed", ["fine"], "malformed"),
    (CAPTURE, "origin", "é" * 1024, ["é" * 1024 + "x"], "refusal"),
    (CAPTURE, "content", "é" * 4096, ["é" * 4096 + "x", " \n"], "refusal"),
    (WRITE, "entry", ID, [ID + "x", "", "\u3000", "a\x7f"], "malformed"),
    (WRITE, "title", "é" * 100, ["é" * 100 + "x", "", " ", "a\tb"], "refusal"),
    (WRITE, "summary", "\n\0" + "é" * 4095, ["é" * 4096 + "x", "", "\n"], "refusal"),
    (WRITE, "occurred_at_ms", 946_684_800_000, [946_684_799_999, -1, 2**63 - 1], "refusal"),
    (WRITE, "occurred_at_ms", MARCH_2 + 1, ["2026-03-02", 1.5, True], "malformed"),
    (WRITE, "status", "retracted", ["done", "Adopted"], "malformed"),
    (WRITE, "sources", names("s", 32), [names("s", 33), [], ["s0", "s0"], ["unknown"]], "refusal"),
    (WRITE, "sources", ["s1"], ["s1", [1], [" "], [ID + "x"]], "malformed"),
    (WRITE, "memories", [], [["unknown"]], "refusal"),
    (WRITE, "memories", [], ["a", [1], [" "], [ID + "x"]], "malformed"),
    (WRITE, "revisions", [], ["a", [1], [" "], [ID + "x"]], "malformed"),
    (WRITE, "tags", ["t"], ["t", [1]], "malformed"),
    (WRITE, "revisions", [], [["unknown"]], "refusal"),
    (WRITE, "supersedes", None, ["e", "unknown"], "refusal"),
    (WRITE, "supersedes", None, ["", 3], "malformed"),
    (WRITE, "tags", names("t", 16), [names("t", 17), ["t", "t"]], "refusal"),
    (WRITE, "tags", ["0a._-" + "x" * 59], [["x" * 65], ["A"], ["-a"], [""], ["a\n"], ["é"]], "refusal"),
    (WRITE, "expected_version", None, [0, -1, "1"], "malformed"),
    (READ, "limit", 1, [0, "1"], "malformed"),
    (READ, "limit", 32, [33], "malformed"),
    (READ, "statuses", STATUSES, [[], ["adopted", "adopted"], ["done"], "adopted"], "malformed"),
    (READ, "order", "desc", ["up"], "malformed"),
    (READ, "entry", ID, [ID + "x", " "], "malformed"),
    (READ, "cursor", None, ["", "?", "é", "A" * 4100, base64.b64encode(b"[" * 3000).decode()], "malformed"),
    (PURGE, "sources", names("s", 32), [names("s", 33), [], ["s0", "s0"], ["s0", "unknown"]], "refusal"),
    (PURGE, "sources", ["s0"], [[""]], "malformed"),
    (SEARCH, "limit", 1, [0], "refusal"),
    (SEARCH, "limit", 50, [51, 9999], "refusal"),
]


@pytest.mark.parametrize(("tool", "field", "inside", "outside", "answer"), BOUNDS, ids=[b[1] for b in BOUNDS])
def test_both_sides_of_each_bound(agent, tool, field, inside, outside, answer):
    for value in outside:
        assert field in getattr(agent, answer)(tool, **VALID[tool] | {field: value})
    result = agent.call(tool, **VALID[tool] | {field: inside})
    if tool == WRITE and field != "expected_version":
        assert result["entry"][field] == inside


def test_a_cursor_may_be_4096_bytes_and_no_more(agent):
    for id in "ab":
        write(agent, entry=id)
    data = base64.urlsafe_b64decode(agent.call(READ, limit=1)["next_cursor"])
    longest, too_long = (base64.urlsafe_b64encode(data.ljust(size)).decode() for size in (3072, 3073))
    assert len(longest) == 4096 and len(agent.call(READ, cursor=longest)["entries"]) == 1
    assert "cursor" in agent.malformed(READ, cursor=too_long)


def test_a_time_may_be_up_to_a_day_ahead(agent):
    tomorrow = int(time.time() * 1000) + DAY
    assert "a day past now" in agent.refusal(WRITE, **ENTRY | {"occurred_at_ms": tomorrow + 3_600_000})
    assert write(agent, occurred_at_ms=tomorrow)["write"] == "recorded"


def test_up_to_32_memories_and_saved_versions_can_be_linked(agent):
    (agent.root / "MEMORY.md").write_text("".join(f"- Fact number {number}.\n" for number in range(33)))
    memories = [memory["id"] for memory in agent.call(SEARCH, query="fact", limit=50)["memories"]]
    agent.ws.scanner.scan()
    revisions = [agent.ws.history.revisions(id)[0].id for id in memories]
    for field, ids in (("memories", memories), ("revisions", revisions)):
        assert "not 33" in agent.refusal(WRITE, **ENTRY | {field: ids})
        assert "repeated" in agent.refusal(WRITE, **ENTRY | {field: ids[:1] * 2})
    entry = write(agent, memories=memories[:32], revisions=revisions[:32])["entry"]
    assert (entry["memories"], entry["revisions"]) == (memories[:32], revisions[:32])


def test_capturing_again_is_harmless_and_other_content_conflicts(agent):
    assert agent.call(CAPTURE, **SOURCE) == {"source": "new", "status": "saved_pending"}
    assert agent.call(CAPTURE, **SOURCE) == {"source": "new", "status": "already_saved_pending"}
    for field, value in (("content", "Other."), ("kind", "error")):
        assert "Conflict" in agent.refusal(CAPTURE, **SOURCE | {field: value})


def test_a_replay_adds_nothing_and_an_edit_needs_the_heads_version(agent):
    assert "Conflict" in agent.refusal(WRITE, **ENTRY, expected_version=1)
    first = write(agent)
    stored = {"project": PROJECT, "version": 1, "recorded_at_ms": first["entry"]["recorded_at_ms"]}
    empty = {"memories": [], "revisions": [], "supersedes": None, "tags": []}
    assert first == {
        "write": "recorded",
        "entry": ENTRY | empty | stored | {"occurred": "2026-03-02T00:00:00Z"},
    }
    for expected in (ABSENT, 1, 7):
        assert write(agent, expected_version=expected) == first | {"write": "already_recorded"}
    for expected in (ABSENT, 2):
        assert "Conflict" in agent.refusal(WRITE, **ENTRY | {"title": "New"}, expected_version=expected)
    second = write(agent, title="New", expected_version=1)["entry"]
    assert [page["entries"] for page in pages(agent, entry="e", limit=1)] == [[first["entry"]], [second]]
    assert listed(agent, entry="unknown") == []
    for extra in ({"order": "asc"}, {"statuses": ["adopted"]}):
        assert "entry" in agent.malformed(READ, entry="e", **extra)


def test_superseding_takes_two_writes(agent):
    write(agent)
    write(agent, entry="f", supersedes="e")
    assert listed(agent, statuses=["adopted"]) == ["e", "f"]
    write(agent, status="superseded", expected_version=1)
    assert listed(agent, statuses=["adopted"]) == ["f"]


def test_pages_follow_time_then_id_and_a_cursor_keeps_to_its_query(agent):
    keys = [(MARCH_2 - number % 3, f"e{number}", STATUSES[number % 5]) for number in range(33)]
    for ms, id, status in keys:
        write(agent, entry=id, occurred_at_ms=ms, status=status)
    ordered = [id for _, id, _ in sorted(keys)]
    assert [(len(page["entries"]), page["truncated"]) for page in pages(agent)] == [(32, False), (1, False)]
    assert (listed(agent, limit=11), listed(agent, limit=7, order="desc")) == (ordered, ordered[::-1])
    two = [id for _, id, status in sorted(keys, reverse=True) if status in STATUSES[:2]]
    assert listed(agent, limit=4, order="desc", statuses=STATUSES[:2]) == two

    cursor = agent.call(READ, limit=2, statuses=STATUSES[:2])["next_cursor"]
    write(agent, entry="earlier", occurred_at_ms=MARCH_2 - DAY)
    assert listed(agent, statuses=STATUSES[:2])[0] == "earlier"
    assert agent.call(READ, cursor=cursor, statuses=STATUSES[1::-1])["entries"][0]["entry"] == two[-3]
    for other in (
        {},
        {"statuses": STATUSES[:1]},
        {"statuses": STATUSES[:2], "order": "desc"},
        {"entry": "e0"},
    ):
        assert "cursor" in agent.refusal(READ, cursor=cursor, **other)


def test_a_cursor_from_another_project_is_refused(agent, run):
    for id in "ab":
        run("timeline", "add", id, "--title", id, "--summary", id)
    cursor = run("timeline", "list", "--limit", 1, "--json").json["next_cursor"]
    assert "another project" in agent.refusal(READ, cursor=cursor)


def test_a_response_stays_within_a_mebibyte_and_the_rest_follows(agent):
    for id in names("e", 12):
        write(agent, entry=id, summary="\x01" * 8192)
    result = agent.send(READ, {})
    assert 900_000 < len(result.model_dump_json(by_alias=True).encode()) <= 1 << 20
    assert [page["truncated"] for page in pages(agent)] == [True, False]
    assert listed(agent) == sorted(names("e", 12))


def test_only_a_first_page_lists_the_sixteen_newest_uncovered_decisions(agent):
    contents = ["x" * 511 + "é", "é" * 256, *["Short."] * 15]
    tied = [
        Source(f"d{n}", "decision", "failed", "chat", text, MARCH_2) for n, text in enumerate(contents[::-1])
    ]
    agent.ws.recorder.commit(TimelineChange(captures=tuple(tied)))
    page = agent.call(READ)
    assert [item["source"] for item in page["uncovered_decisions"]] == names("d", 17)[:0:-1]
    cut, whole = page["uncovered_decisions"][:2]
    assert page["uncovered_truncated"] and (whole["preview"], whole["preview_truncated"]) == (
        contents[1],
        False,
    )
    shared = {"source": "d16", "origin": "chat", "recorded_at_ms": MARCH_2, "outcome": "failed"}
    assert cut == shared | {"preview": "x" * 511, "preview_truncated": True}
    write(agent, sources=["d16"], status="retracted")
    write(agent, entry="f")
    first, second = pages(agent, limit=1)
    assert (len(first["uncovered_decisions"]), first["uncovered_truncated"]) == (16, False)
    assert second["uncovered_decisions"] == agent.call(READ, entry="e")["uncovered_decisions"] == []


def test_a_decision_written_to_a_file_while_serving_can_be_cited_at_once(agent):
    assert agent.call(READ)["uncovered_decisions"] == []
    (agent.root / "adr").mkdir()
    (agent.root / "adr/0001-tabs.md").write_text("# Use tabs\n\nDate: 2026-03-02\n\nStatus: Accepted\n")
    (decision,) = agent.call(READ)["uncovered_decisions"]
    assert decision["recorded_at_ms"] == MARCH_2 and "Use tabs" in decision["preview"]
    assert "Conflict" in agent.refusal(CAPTURE, **SOURCE | {"source": decision["source"]})
    agent.ws.scanner.scan()
    agent.ws.writer.apply(agent.ws.adoption.plan([decision["source"]]))
    edited = write(agent, entry="2026-03-use-tabs", sources=[decision["source"]], expected_version=1)
    assert (edited["entry"]["occurred"], agent.call(READ)["uncovered_decisions"]) == ("2026-03-02", [])


def test_a_purge_erases_every_byte_and_leaves_dangling_links_legal(agent):
    agent.call(CAPTURE, **SOURCE | {"content": "The word is quokka."})
    write(agent, summary="Remember quokka.", sources=["new"])
    write(agent, expected_version=1)
    write(agent, entry="f", supersedes="e")
    assert agent.call(PURGE, sources=["new"]) == {"sources": 1, "timeline_entries": 1}
    assert [name for name, data in tree(agent.root.parent / "store").items() if b"quokka" in data] == []
    assert write(agent, entry="f", supersedes="e", title="New", expected_version=1)["write"] == "recorded"
    assert "unknown entry" in agent.refusal(WRITE, **ENTRY | {"entry": "g", "supersedes": "e"})
    assert "inherits" in write(agent)["warnings"][0]


def test_a_write_stands_when_only_the_journals_note_fails(agent):
    db = agent.ws.durable.db
    db.execute("CREATE TRIGGER broken BEFORE INSERT ON operations BEGIN SELECT RAISE(ABORT, 'no room'); END")
    try:
        receipt = write(agent)
    finally:
        db.execute("DROP TRIGGER broken")
    assert (receipt["write"], receipt["diagnostics_warning"]) == (
        "recorded",
        {"code": "final_record_unavailable"},
    )
    assert listed(agent) == ["e"]


def test_staging_writes_only_the_queue_and_names_what_it_may_contradict(agent):
    memory = b"- The API listens on port 8080.\n"
    (agent.root / "MEMORY.md").write_bytes(memory)
    staged = {"content": "The API listens on port 9090.", "type": "project"}
    results = [agent.call(STAGE, **staged, session=session) for session in ("one", "one", "two")]
    assert [(r["candidate"]["count"], r["candidate"]["state"]) for r in results] == [
        (1, "waiting"),
        (1, "waiting"),
        (2, "eligible"),
    ]
    assert [[other["text"] for other in r["may_conflict_with"]] for r in results] == [
        [memory[2:-1].decode()]
    ] * 3
    assert tree(agent.root).keys() == {"MEMORY.md", "staging.md"} and tree(agent.root)["MEMORY.md"] == memory
    assert "type" in agent.refusal(STAGE, **staged | {"type": "idea"}, session="one")
    assert "session" in agent.refusal(STAGE, **staged, session=" ")
    assert {op.actor for op in agent.ws.journal.rows(agent.ws.journal.keys()[:2])} == {"agent"}


def test_search_gives_live_memories_with_their_flagged_conflicts_and_entries_apart(agent):
    (agent.root / "MEMORY.md").write_text(
        "- Deploys need a review. `[written_at: 2026-03-02 source_event: task:T-1]`\n"
        "- Hotfix deploys go out at once.\n"
    )
    (agent.root / "superseded.md").write_text("- Deploys need two reviews.\n")
    write(agent, title="Deploys", summary="Deploys are daily.")
    a, b = sorted(agent.call(SEARCH, query="deploys")["memories"], key=lambda memory: memory["line"])
    assert [entry["id"] for entry in agent.call(SEARCH, query="how often are deploys?")["entries"]] == ["e"]
    assert (a["written"], a["sources"], a["conflicts"]) == ("2026-03-02", ["task:T-1"], [])
    before = tree(agent.root)
    assert "unknown" in agent.refusal(FLAG, a=a["id"], b="unknown", reason="Why.")
    flagged = agent.call(FLAG, a=a["id"], b=b["id"], reason="One skips the review.")
    ((conflict,),) = (memory["conflicts"] for memory in agent.call(SEARCH, query="hotfix")["memories"])
    assert (conflict["id"], conflict["with"]) == (flagged["conflict"], a["id"])
    assert "One skips the review." in conflict["reason"] and tree(agent.root) == before
    assert agent.call(SEARCH, query='c++ "( OR')["memories"] == []


def test_search_masks_credentials(agent):
    key = "ghp_" + "a1B2" * 9
    (agent.root / "MEMORY.md").write_text(f"- The deploy token is {key}\n")
    result = agent.send(SEARCH, {"query": "deploy"}).content[0].text
    assert "deploy token" in result and key not in result


def test_one_call_records_a_proposed_decision_that_is_then_known_about_its_files(agent):
    (agent.root / "src").mkdir()
    (agent.root / "src/tax.py").touch()
    files = [str(agent.root / "src/tax.py"), "new/Make file"]
    decision = {"title": "Round down", "summary": "The law says so.", "files": files, "project": ABSENT}
    first, again = (agent.call(DECIDE, **decision) for _ in range(2))
    assert (first["write"], again["write"], again["entry"]) == (
        "recorded",
        "already_recorded",
        first["entry"],
    )
    assert first["entry"]["status"] == "proposed" and str(agent.root) not in first["entry"]["summary"]
    for path in files:
        (known,) = agent.call(ABOUT, paths=[path])["known"]
        assert (known["kind"], known["id"], known["status"]) == ("entry", first["entry"]["entry"], "proposed")
    for wrong in ({"files": ["../x"]}, {"title": " "}, {"summary": ""}, {"files": ["a`b"]}):
        assert next(iter(wrong)) in agent.refusal(DECIDE, **decision | wrong)


def test_the_tool_list_stays_short(agent):
    listed = [tool.model_dump_json(by_alias=True, exclude_none=True) for tool in agent.tools().values()]
    assert sum(len(tool) for tool in listed if PURGE not in tool) < 11_500


def test_stdout_holds_only_protocol_and_purge_is_off_by_default(root, write):
    write({"MEMORY.md": b"\xff\xfe not UTF-8"})
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    command = [sys.executable, "-m", "memdesk", "mcp", "--root", root, "--project", PROJECT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(method, params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}),
                file=process.stdin,
            )
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert ask("initialize", client)["result"]["serverInfo"]["name"] == "memdesk"
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=process.stdin)
        assert {tool["name"] for tool in ask("tools/list", {})["result"]["tools"]} == TOOLS - {PURGE}
        call = {"name": PURGE, "arguments": {"project": PROJECT, "sources": ["s"]}}
        assert ask("tools/call", call)["error"]["code"] == -32602
        call = {"name": READ, "arguments": {"project": PROJECT}}
        assert ask("tools/call", call)["result"]["structuredContent"]["entries"] == []
        assert (process.communicate()[0], process.returncode) == ("", 0)
