import json
import tracemalloc

import pytest

from memdesk.core.timeline.model import Entry, EntryStatus, Source
from memdesk.store.files import claude
from tests.chats import PROGRAMS, Codex
from tests.support import apply, commit, tree

NOTE = "---\nname: git\ntype: feedback\noriginSessionId: s-1\n---\nNever squash\ncommits.\n"
SAID = "stop flattening my zebrawood branches"


def line(type, uuid, parent, content, **more):
    time = {"timestamp": "2026-08-05T09:00:00.250Z"}
    return json.dumps(
        {"parentUuid": parent, "type": type, "message": {"content": content}, "uuid": uuid} | time | more
    )


def tool(name, **input):
    return [{"type": "tool_use", "name": name, "input": input}]


@pytest.fixture
def transcript(root, write):
    write({"memory/MEMORY.md": "- [Git](git.md) — keep history\n", "memory/git.md": NOTE})
    path = claude.slug_folder(root).parent / "s-1.jsonl"
    path.parent.mkdir(parents=True)
    lines = [
        line("user", "1", None, "an earlier wish"),
        line("user", "2", "1", [{"type": "text", "text": f"<system-reminder>x</system-reminder>{SAID}"}]),
        line("user", "other-branch", "1", "a wish that was taken back"),
        line("user", "3", "2", "a summary", isCompactSummary=True),
        line("user", "4", "3", "a skill's text", isMeta=True),
        "not json",
        line("user", "5", "4", [{"type": "tool_result", "content": "ok"}]),
        line("assistant", "6", "5", tool("Write", file_path=str(root / "memory/git.md"), content=NOTE)),
    ]
    path.write_text("\n".join(lines) + "\n")
    return path


def test_a_phrase_gives_its_line_its_commit_and_what_the_person_said(run, root, scratch, transcript):
    id = commit(root, "2026-08-06T00:00:00Z", "Remember how to merge")
    (found,) = run("why", "never squash commits", "--json").json
    assert (found["id"], found["line"], found["text"]) == ("memory/git.md", 6, "Never squash commits.")
    assert (found["commit"], found["author"], found["subject"]) == (id, "test", "Remember how to merge")
    assert found["conversation"] == {"id": "s-1", "time": "2026-08-05T09:00:00Z", "said": SAID}
    assert SAID in run("why", "memory/git.md").out
    assert [hit["line"] for hit in run("why", "keep history", "--json").json] == [1]
    assert not any(b"zebrawood" in data for data in tree(scratch / "store").values())


def test_a_sentence_that_a_later_session_added_is_traced_to_that_one(run, root, write, transcript):
    write({"memory/git.md": NOTE + "Sign each tag.\n"})
    edit = tool(
        "Edit",
        file_path=str(root / "memory/git.md"),
        old_string="commits.",
        new_string="commits.\nSign each tag.",
    )
    transcript.with_name("s-2.jsonl").write_text(
        f"{line('user', '1', None, 'sign tags')}\n{line('assistant', '2', '1', edit)}"
    )
    said = [run("why", f"memory/git.md:{n}", "--json").json[0]["conversation"]["said"] for n in (7, 8)]
    assert said == [SAID, "sign tags"]


@pytest.mark.parametrize(("keep", "note"), [(None, "is gone"), (-40, "cut off"), (0, "cut off")])
def test_a_transcript_that_is_gone_or_cut_off_gives_a_note(run, transcript, keep, note):
    transcript.unlink() if keep is None else transcript.write_bytes(transcript.read_bytes()[:keep])
    outcome = run("why", "squash")
    assert outcome.code == 0 and note in outcome.out and "you said" not in outcome.out


def test_memory_stays_flat_over_a_transcript_of_200_mb(ws, transcript):
    *before, last = transcript.read_text().splitlines()
    with transcript.open("w") as file:
        file.write("\n".join(before) + "\n")
        for number, size in enumerate([100_000] * 1600 + [40_000_000]):
            result = [{"type": "tool_result", "content": "x" * size}]
            file.write(line("user", f"r{number}", f"r{number - 1}" if number else "5", result) + "\n")
        file.write(last.replace('"parentUuid": "5"', '"parentUuid": "r1600"'))
    ws.scanner.scan()
    (place,) = ws.why.places("squash")
    tracemalloc.start()
    conversation, peak = ws.why.account(*place).conversation, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    transcript.unlink()
    assert conversation.said == SAID and peak < 30_000_000


def test_session_logs_are_followed_and_searched(run, write):
    footer = "<!-- id: export-format | created: 2026-08-01 | origin: 2026-08-01-090000 -->"
    log = "# Session\n\nWe weighed Parquet against Avro.\n"
    write({"memory/continuity.md": f"# Continuity\n\n## Key Decisions\n\n- Exports are CSV.\n  {footer}\n"})
    write({"memory/sessions/2026-08-01-090000.md": log})
    for words in (["show", "export-format"], ["why", "exports are"]):
        assert "memory/sessions/2026-08-01-090000.md: We weighed Parquet" in run(*words).out
    assert run("search", "avro", "--json").json == []
    (hit,) = run("search", "avro", "--logs", "--json").json
    assert (hit["path"], hit["match_line"]) == ("memory/sessions/2026-08-01-090000.md", 3)


def test_words_that_only_a_search_finds_give_their_own_sentence_of_the_line(write, run):
    write({".claude/memory/a.md": "The port is 81. Mind the **walrus tusks** here.\n"})
    (found,) = run("why", "walrus tusks here", "--json").json
    assert found["text"] == "Mind the **walrus tusks** here."


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_programs_chat_tells_what_was_said_before_the_write(run, write, root, program):
    write({"AGENTS.md": "- Sign each tag.\n"})
    program(root, "other", "2026-08-01").say("unrelated").write("AGENTS.md", "- Tabs.\n")
    program(root).say("hello").say("sign your tags").inject("x").write("AGENTS.md", "- Sign each tag.\n").say(
        "bye"
    )
    talk = run("why", "sign each tag", "--json").json[0]["conversation"]
    assert (talk["id"], talk["said"], talk["time"][:10]) == ("s1", "sign your tags", "2026-08-25")
    write({".memdesk.toml": "chats = false\n"})
    assert run("why", "sign each tag", "--json").json[0]["conversation"] is None


def test_an_entry_of_the_timeline_is_explained_by_its_versions_and_sources(run, root, ws):
    Codex(root, "session-42").say("queues lose orders, use the database")
    apply(
        ws, ws.timeline.plan_capture(Source("s", "decision", "unknown", "conversation:session-42", "Lost 3."))
    )
    entry = Entry(
        "orders", "Orders go to Postgres", "No more queue.", 1_780_000_000_000, EntryStatus.ADOPTED, ("s",)
    )
    apply(ws, ws.timeline.plan_write(entry))
    for asked in ("orders", "no more queue"):
        (found,) = run("why", asked, "--json").json
        assert (found["id"], found["entry"]["versions"]) == ("orders", 1)
        assert found["sources"] == [{"source": "s", "found": "conversation:session-42: Lost 3."}]
    assert "use the database" in run("why", "orders").out
