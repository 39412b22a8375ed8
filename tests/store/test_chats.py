import json
import shutil
import tracemalloc

import pytest

from memdesk.core.chats.events import Said
from memdesk.store.chats import transcripts
from memdesk.store.chats.sessions import events_in
from memdesk.store.workspace import Workspace
from tests.chats import PROGRAMS, Claude, Codex, Gemini, SpecStory
from tests.support import NOW, commit, git, tree

EVERY_READER = pytest.mark.parametrize("program", [*PROGRAMS, SpecStory])
EVERY_PROGRAM = pytest.mark.parametrize("program", PROGRAMS)


@pytest.fixture(autouse=True)
def notes(write):
    write(
        {f"memory/{name}.md": f"About {name}.\n" for name in ("a", "b", "c d")}
        | {"memory/MEMORY.md": "# M\n"}
    )


def typed(ws):
    ws.scanner.scan()
    return {
        session.id: [e.text for f in session.files for e in events_in(f.path, f.format) if type(e) is Said]
        for session in ws.chats.sessions()
    }


def opened(ws):
    ws.scanner.scan()
    return ws.note_use.opened()


@EVERY_READER
def test_a_transcript_gives_what_was_typed_and_opened_and_nothing_else(program, root, ws, scratch):
    chat = program(root).say("walnut first").inject("injected words").open("memory/a.md")
    chat.reply("the agent's words").say("second\n\nline").open("memory/c d.md")
    assert typed(ws) == {"s1": ["walnut first", "second\n\nline"]}
    assert opened(ws) == {"memory/a.md": 1, "memory/c d.md": 1}
    assert ws.chats.skipped() == 0
    assert not [name for name, data in tree(scratch / "store").items() if b"walnut" in data]


@EVERY_PROGRAM
def test_a_subagent_opens_notes_for_its_session_but_is_not_the_person(program, root, ws):
    program(root).say("look").subagent("an order").open("memory/a.md")
    assert (typed(ws), opened(ws)) == ({"s1": ["look"]}, {"memory/a.md": 1})


@EVERY_PROGRAM
@pytest.mark.parametrize("other", ["project-two", "project/two", "elsewhere"])
def test_another_projects_chats_are_not_read(program, other, root, ws):
    commit(root)
    (root.parent / other / ".git").mkdir(parents=True)
    program(root.parent / other, "theirs").say("theirs")
    program(root, "ours").say("ours")
    assert list(typed(ws)) == ["ours"]


def test_a_project_with_the_same_slug_is_another_project(root):
    ours, theirs = root / "a-b", root / "a/b"
    ours.mkdir()
    Claude(theirs, "theirs").say("theirs")
    assert typed(Workspace(ours)) == {}


@EVERY_PROGRAM
def test_chats_in_a_subfolder_or_a_linked_work_tree_are_the_projects(program, root, ws):
    commit(root)
    git(root, "worktree", "add", "-q", root.parent / "branch")
    program(root / "memory", "below").say("x").open("a.md")
    program(root.parent / "branch", "linked").say("y").open("memory/a.md")
    assert opened(ws) == {"memory/a.md": 2}


@EVERY_PROGRAM
def test_a_note_that_is_opened_to_be_rewritten_is_not_used(program, root, ws):
    program(root).say("x").open("memory/a.md").write("memory/a.md", "New.").open("memory/b.md")
    assert opened(ws) == {"memory/b.md": 1}


@pytest.mark.parametrize(
    ("command", "used"),
    [
        ("cd memory && head -5 a.md b.md | grep x", ["a", "b"]),
        ("nl -ba memory/a.md;cat 'memory/c d.md'", ["a", "c d"]),
        ("ls memory/a.md; git add memory/b.md; echo cat memory/a.md", []),
        ("cat memory/a.md >> memory/b.md", ["a"]),
        ("cat memory/a.md; sed -i s/x/y/ memory/a.md", []),
        ("cat > memory/b.md <<'END'\ncat memory/a.md, isn't it\nEND\ncat 'memory/c d.md'", ["c d"]),
        ("cat 'memory/a.md", []),
    ],
)
def test_a_shell_command_opens_the_notes_that_it_prints(root, ws, command, used):
    Codex(root).say("x").shell(command)
    assert sorted(opened(ws)) == [f"memory/{name}.md" for name in used]


def test_a_read_that_was_refused_opened_nothing(root, ws):
    Claude(root).say("x").tool("Read", failed=True, file_path=str(root / "memory/a.md"))
    Gemini(root, "s2").say("y").tool("read_file", "error", file_path="memory/b.md")
    assert opened(ws) == {}


def test_commands_mentions_and_messages_during_a_turn_are_as_they_were_typed(root, ws):
    chat = Claude(root).say(
        "<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>it</command-args>"
    )
    chat.row(
        "attachment", attachment={"type": "queued_command", "prompt": "not that", "commandMode": "prompt"}
    )
    chat.row(
        "attachment",
        attachment={"type": "queued_command", "prompt": "done", "commandMode": "task-notification"},
    )
    chat.row("attachment", attachment={"type": "nested_memory", "path": str(root / "memory/a.md")})
    parts = [
        "see @memory/b.md",
        "\n--- Content from referenced files ---",
        "\nContent from @memory/b.md:\n",
        "B",
    ]
    Gemini(root, "s2", "2026-08-26").row("user", [{"text": part} for part in parts])
    Codex(root, "s3", "2026-08-27").say(
        "# Context from my IDE setup:\n\na.py\n\n## My request for Codex:\nfix it"
    )
    assert typed(ws) == {"s1": ["/ship it", "not that"], "s2": ["see @memory/b.md"], "s3": ["fix it"]}
    assert opened(ws) == {"memory/a.md": 1, "memory/b.md": 1}


@EVERY_READER
def test_a_copy_under_another_name_is_the_same_session(program, root, ws):
    chat = program(root).say("x").open("memory/a.md")
    text = chat.path.read_text().replace('"s1"', '"s9"').replace("A chat", "Retitled")
    chat.path.with_name(chat.path.name.replace("s1", "s9")).write_text(text)
    program(root, "s2", "2026-08-26").say("x").open("memory/a.md")
    assert (list(typed(ws)), opened(ws)) == (["s1", "s2"], {"memory/a.md": 2})


def test_forks_continuations_and_specstorys_copy_of_a_session_are_that_session(root, ws):
    Codex(root, "first").say("x")
    Codex(root, "fork", "2026-08-26", forked_from_id="first").say("y")
    SpecStory(root, "long", "2026-08-27").say("begin").reply("ok").say("now sort the imports").reply("ok")
    SpecStory(root, "continued", "2026-08-28").say("now sort the imports").reply("sorted")
    Claude(root, "abc-1", "2026-08-29").say("z")
    SpecStory(root, "saved", "2026-08-29").raw(
        "<!-- Claude Code Session abc-1 (2026-08-29 09:00Z) -->\n\n"
    ).say("z")
    assert list(typed(ws)) == ["first", "long", "abc-1"]


def test_a_fence_that_the_agent_left_open_hides_no_later_message(root, ws):
    SpecStory(root).say("one").reply("```js\nx").say("two").reply("```js\ny\n```").say("three")
    assert typed(ws) == {"s1": ["one", "two", "three"]}


@EVERY_PROGRAM
def test_odd_rows_are_counted_and_stop_nothing(program, root, ws, monkeypatch):
    monkeypatch.setattr(transcripts, "LONGEST_ROW", 100_000)
    wrong_shapes = (
        {"type": kind, "message": 1, "payload": {"item": []}, "content": 3} for kind in ("user", "gemini")
    )
    chat = program(root).say("before").raw('{"type": "user", "mess\n[1]\n{"type": "new-kind"}\n\n')
    chat.raw(json.dumps({"type": "user", "content": "x" * 5_000_000}) + "\n" + "[" * 50_000 + "\n")
    chat.say("after").raw('{"type": "user", "still being wri')
    ws.scanner.scan()
    tracemalloc.start()
    assert ws.chats.sessions() and tracemalloc.get_traced_memory()[1] < 4_000_000
    tracemalloc.stop()
    assert ws.chats.skipped() == 5
    chat.raw("\n" + "".join(json.dumps(row) + "\n" for row in wrong_shapes)).say("last")
    assert typed(ws) == {"s1": ["before", "after", "last"]}


@EVERY_READER
def test_a_second_look_reads_only_what_was_appended(program, root, ws):
    chat = (
        program(root)
        .say("x" * 300)
        .reply("y")
        .say("again")
        .open("memory/a.md")
        .reply("y" * 300)
        .say("z" * 600)
    )
    assert opened(ws) == {"memory/a.md": 1}
    chat.path.write_bytes(chat.path.read_bytes().replace(b"memory/a.md", b"memory/b.md"))
    chat.open("memory/c d.md")
    assert opened(ws) == {"memory/a.md": 1, "memory/c d.md": 1}


def test_a_row_that_was_half_written_is_read_once_it_is_whole(root, ws):
    chat = Claude(root).say("x").open("memory/a.md")
    whole = chat.path.read_bytes()
    chat.path.write_bytes(whole[: whole.index(b"memory/a.md")])
    assert opened(ws) == {}
    chat.path.write_bytes(whole)
    assert (opened(ws), ws.chats.skipped()) == ({"memory/a.md": 1}, 0)


def test_a_transcript_that_was_rewritten_is_read_anew(root, ws):
    chat = Claude(root).say("x" * 900)
    assert opened(ws) == {}
    chat.path.unlink()
    Claude(root).say("y").open("memory/a.md").say("z" * 900)
    assert opened(ws) == {"memory/a.md": 1}


def test_counts_outlive_the_transcripts_the_index_and_a_rename(root, scratch, run):
    chat = Claude(root).say("x").open("memory/a.md")
    run("refresh", "--notes")
    chat.path.unlink()
    shutil.rmtree(scratch / "store/cache")
    run("rename", "memory/a.md", "z")
    assert opened(Workspace(root, clock=lambda: NOW)) == {"memory/z.md": 1}


def test_the_setting_turns_all_reading_off(root, write, monkeypatch):
    Claude(root).say("x").open("memory/a.md")
    write({".memdesk.toml": "chats = false\n"})
    monkeypatch.delattr(transcripts.Transcript, "start")
    assert (typed(Workspace(root)), opened(Workspace(root))) == ({}, {})


def test_a_link_in_a_cloned_history_folder_is_not_followed_out(root, ws, scratch):
    outside = SpecStory(scratch / "private").say("theirs")
    (root / ".specstory/history").mkdir(parents=True)
    (root / ".specstory/history/link.md").symlink_to(outside.path)
    assert typed(ws) == {}
