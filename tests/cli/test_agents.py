"""Other agents' files: what is found, and what an edit does to them."""

import json
from datetime import UTC, datetime, timedelta

import bracex
import pytest

from memdesk.core.formats.layouts import LAYOUTS
from memdesk.core.formats.registry import traits
from memdesk.store.workspace import Workspace
from tests.layers import found
from tests.support import commit, tree

RULE = "- Indent with tabs.\n"
EVERY_LAYOUT = {
    "CLAUDE.md": "claude",
    ".claude/CLAUDE.md": "claude",
    "CLAUDE.local.md": "claude",
    ".claude/rules/web/css.md": "claude",
    "api/CLAUDE.md": "claude",
    "AGENTS.md": "codex",
    "api/AGENTS.override.md": "codex",
    "GEMINI.md": "gemini",
    ".gemini/GEMINI.md": "gemini",
    ".github/copilot-instructions.md": "copilot",
    ".github/instructions/go/a.instructions.md": "copilot",
    ".cursorrules": "cursor",
    ".cursor/rules/web/a.mdc": "cursor",
    ".windsurfrules": "windsurf",
    ".windsurf/rules/a.md": "windsurf",
    ".kiro/steering/a.md": "kiro",
    ".clinerules": "cline",
    "api/.clinerules/a.md": "cline",
    ".serena/memories/topic/a.md": "serena",
    "memory-bank/progress.md": "cline",
    ".kilocode/rules/memory-bank/brief.md": "kilo",
    ".basic-memory/notes/a.md": "basic-memory",
    ".claude/memory/a.md": None,
    "memory/2026-08-01-trip.md": "openclaw",
}


def listed(run, *args, **options):
    return run("list", "--instructions", "--json", *args, **options).json


def agents(run, *args, **options):
    return {memory["path"]: memory["agent"] for memory in listed(run, *args, **options)}


def test_every_layout_is_found_with_its_agent_and_no_fixture_template_or_vendored_file(run, root, write):
    write(dict.fromkeys(EVERY_LAYOUT, RULE) | {".gitignore": "/fetched\nCLAUDE.local.md\n"})
    folders = (
        "tests/fixtures/a templates vendor/x node_modules/x .claude/skills/x {{name}} fetched/lib nested"
    )
    write({f"{folder}/{name}": RULE for folder in folders.split() for name in ("AGENTS.md", ".cursorrules")})
    write({"docs/agents.md": RULE, ".cursor/rules/README.md": RULE, "testdata/memory-bank/a.md": RULE})
    write({".clinerules-x/a.md": RULE, "api/.clinerules/hooks/a.md": RULE})
    commit(root / "nested")
    commit(root)
    assert agents(run) == EVERY_LAYOUT


def test_each_project_of_the_corpus_opens_whole_with_no_warning(run, shared, scratch):
    for source in sorted(shared.glob("corpus/agents/*/files.json")):
        project, root = json.loads(source.read_bytes()), scratch / source.parent.name
        for name in project["files"] | project["symlinks"]:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            if name in project["files"]:
                (root / name).write_bytes(project["files"][name].encode())
            else:
                (root / name).symlink_to(project["symlinks"][name])
        owners = agents(run, at=root)
        assert owners.keys() == project["files"].keys()
        assert all(owners.values())


def test_list_leaves_instructions_out_unless_asked_and_search_does_not(run, write):
    write({"CLAUDE.md": "# Rules\n\nRead this first.\n\n1. Lint.\n2. Test.\n\n- Push.\n  - Then rest.\n"})
    assert run("list", "--json").json == []
    assert [(m["format"], m["line"]) for m in sorted(listed(run), key=lambda m: m["line"])] == [
        ("instruction", line) for line in (3, 5, 6, 8)
    ]
    assert [memory["text"] for memory in run("search", "lint", "--json").json] == ["Lint."]
    assert run("check", "--json").json == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "\ufeff# Rules\r\n\r\n1. First.\r\n2. Indent with tabs.\r\n3. Last."),
        (".cursor/rules/a.mdc", "---\nglobs: *.rs\n---\n\nIndent with tabs.\n\n- Last.\n"),
        ("GEMINI.md", "Be brief.\n\n## Gemini Added Memories\n- Indent with tabs.\n- Last.\n"),
        (".serena/memories/a.md", "Indent with tabs.\n"),
        ("memory-bank/a.md", "Indent with tabs.\n"),
        ("memory/2026-08-01.md", "Indent with tabs.\n"),
        ("USER.md", "First,\non two lines.\n§\nIndent with tabs.\n§\nLast."),
    ],
)
def test_an_edit_changes_only_its_own_bytes_and_can_be_restored_and_undone(run, root, write, path, text):
    write({path: text})
    (memory,) = run("search", "tabs", "--json").json
    edited = run("edit", memory["id"], "--text", "Indent with spaces.", "--json").json
    assert tree(root) == {path: text.replace("tabs", "spaces").encode()}
    first = run("history", edited["id"], "--json").json[0]
    run("restore", edited["id"], "--revision", first["revision"])
    assert tree(root) == {path: text.encode()}
    run("undo")
    assert b"spaces" in tree(root)[path]


def test_an_instruction_conflicts_with_a_note_is_never_the_suggested_loser_and_leaves_no_file(
    run, root, write
):
    before = "- Never squash commits. `[written_at: 2020-01-01]`\n- Sign each tag.\n"
    write({"CLAUDE.md": before, "memory/MEMORY.md": "- [a](a.md)\n"})
    write({"memory/a.md": "---\nwritten_at: 2026-01-01\n---\nAlways squash commits.\n"})
    (pair,) = run("conflicts", "list", "--json").json
    assert (pair["kind"], pair["suggest"]) == ("conflict", None)
    assert run("conflicts", "resolve", pair["id"], "--keep", "memory/a.md").code == 0
    assert tree(root).keys() == {"CLAUDE.md", "memory/MEMORY.md", "memory/a.md"}
    assert (root / "CLAUDE.md").read_text() == "- Sign each tag.\n"
    run("restore", pair["a"])
    assert (root / "CLAUDE.md").read_text() == before


def test_symlinked_files_are_one_and_copies_for_two_agents_are_no_duplicates(run, root, write):
    write({"AGENTS.md": RULE, "GEMINI.md": RULE, "shared/a.md": "- Shared.\n", ".claude/settings.json": "{}"})
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    (root / ".claude/rules").symlink_to("../shared")
    assert agents(run) == {"AGENTS.md": "codex", "GEMINI.md": "gemini", ".claude/rules/a.md": "claude"}
    assert run("conflicts", "list", "--json").json == []


def test_the_users_own_instructions_join_a_project_but_do_not_make_one(run, write, scratch):
    for path in ("claude/CLAUDE.md", "home/.codex/AGENTS.md"):
        (scratch / path).parent.mkdir()
        (scratch / path).write_text(RULE)
    assert run("list").code == 2
    write({"AGENTS.md": RULE})
    assert sorted(agents(run).values()) == ["claude", "codex", "codex"]


def test_instructions_that_an_earlier_look_passed_by_are_not_listed_as_added(root, write):
    write({"CLAUDE.md": RULE, "docs/style.md": "- Be brief.\n- Be kind.\n"})
    ws = Workspace(root, clock=lambda: datetime.now(UTC) + timedelta(minutes=1))
    ws.scanner.scan()
    write({"CLAUDE.md": RULE + "- Follow @docs/style.md\n"})
    ws.scanner.scan()
    assert (ws.memories.count(), ws.changes.count()) == (4, 1)
    ws.close()


def test_entries_of_other_layouts_are_still_stamped_and_kept_when_archived(run, root, write):
    write({"staging.md": "# Memory Staging\n", "memory.md": "- First.\n"})
    run("archive", run("add", "Rye", "--source", "task:7", "--json").json["id"])
    assert "source_event: task:7" in (root / "superseded.md").read_text()


def test_add_prefers_an_index_and_takes_another_layout_only_alone_or_by_name(run, root, write):
    write({".serena/memories/a.md": "A.\n", "CLAUDE.md": RULE})
    add = ("add", "Ship on Fridays.", "--source", "guess", "--json")
    assert run(*add).json["path"] == ".serena/memories/ship-on-fridays.md"
    write({"m/MEMORY.md": ""})
    assert run(*add).json["path"] == "m/project_ship_on_fridays.md"
    run(*add, "--into", "CLAUDE.md")
    assert (root / "CLAUDE.md").read_text() == RULE + "- Ship on Fridays.\n"


def test_an_index_outside_git_leaves_another_agents_folder_below_it_alone(run, write):
    write({"MEMORY.md": RULE, ".serena/memories/a.md": "A.\n", "memory-bank/MEMORY.md": RULE})
    assert agents(run) == {
        "MEMORY.md": "claude",
        ".serena/memories/a.md": "serena",
        "memory-bank/MEMORY.md": "claude",
    }
    assert found(run, "orphan") == []


def test_a_named_folder_of_markdown_is_plain_notes_unless_it_is_a_projects_root(run, root, write):
    write({"notes/a.md": "A.\n", "pyproject.toml": ""})
    assert agents(run, at=root / "notes") == {"a.md": None}
    assert run("list").code == 2


@pytest.mark.parametrize("gone", [0, 1, 2])
def test_entries_between_section_signs_keep_their_separators(run, root, write, gone):
    entries = ["- Likes tea.", "# Works late", "Lives in Oslo."]
    write({"MEMORY.md": "\n§\n".join(entries)})
    memories = sorted(run("list", "--json").json, key=lambda memory: memory["line"])
    assert [(m["text"], m["format"], m["agent"]) for m in memories] == [
        (e, "entry", "hermes") for e in entries
    ]
    assert run("edit", memories[gone]["id"], "--text", "a\n§\nb").code == 1
    run("archive", memories[gone]["id"])
    assert tree(root) == {"MEMORY.md": "\n§\n".join(entries[:gone] + entries[gone + 1 :]).encode()}
    run("restore", memories[gone]["id"])
    assert "past its limit of 2,200" in run("add", "x" * 2200, "--source", "guess").err
    assert (root / "MEMORY.md").read_text() == "\n§\n".join([*entries, "x" * 2200])


def test_a_daily_note_is_dated_by_its_name_and_is_no_orphan_nor_has_claude_codes_limit(run, write):
    write({"MEMORY.md": "".join(f"- Item {n}\n" for n in range(210)), "memory/2026-12-01.md": "Flew home.\n"})
    assert run("show", "memory/2026-12-01.md", "--json").json["written"] == "2026-12-01"
    assert found(run, "orphan") == found(run, "not-loaded") == []


def test_a_second_index_among_daily_notes_is_the_workspaces_and_loads_on_request(run, write):
    write({"MEMORY.md": RULE, "memory/MEMORY.md": "- Likes tea.\n", "memory/2026-08-01.md": "Sent it.\n"})
    assert set(agents(run).values()) == {"openclaw"} and found(run, "orphan") == []
    loaded = [part["path"] for part in run("context", "--json").json if part["loads"] == "always"]
    assert loaded == ["MEMORY.md"]


def test_a_workspace_without_daily_notes_is_known_by_its_persona_file(run, write):
    write({"agents/neo/MEMORY.md": RULE, "agents/neo/SOUL.md": "Be brief.\n"})
    assert set(agents(run).values()) == {"openclaw"} and found(run, "orphan") == []


def test_an_openclaw_workspace_keeps_its_index_lines_true(run, root, write):
    write({"MEMORY.md": "- [Gone](gone.md)\n", "memory/2026-08-01.md": "Sent [[reply_to_current]].\n"})
    added = run("add", "Likes tea.", "--source", "guess", "--json").json
    assert (added["path"], added["agent"]) == ("project_likes_tea.md", "openclaw")
    assert "(project_likes_tea.md)" in (root / "MEMORY.md").read_text()
    assert found(run, "dangling", "path") == ["MEMORY.md"]
    run("archive", added["id"])
    run("fix", "dangling")
    assert (root / "MEMORY.md").read_text() == ""


def test_codexs_memory_is_offered_and_searched_but_refuses_a_write(run, scratch):
    folder = scratch / "home/.codex/memories"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text(RULE)
    assert run("--all", "--json", at=None).json == [{"path": str(folder)}]
    assert agents(run, "--all") == {str(folder / "MEMORY.md"): "codex"}
    (folder / "MEMORY.md").write_text("- Changed.\n")
    for write in (("edit", "MEMORY.md", "--text", "x"), ("archive", "MEMORY.md")):
        refusal = run(*write, at=folder)
        assert refusal.code == 1
        assert "Codex regenerates" in refusal.err
    assert "Codex regenerates" in run("restore", "MEMORY.md", at=folder).err


def test_each_row_of_the_table_finds_its_files_with_no_other_edit(ws, write):
    rows = [row for row in LAYOUTS if not (row.home or row.setting)]
    globs = (next(iter(bracex.expand(row.glob))).replace("**", "x") for row in rows)
    paths = {glob.replace("*", "a"): row.agent for glob, row in zip(globs, rows, strict=True)}
    del paths[".clinerules"]  # a file, or the folder of the other rows
    write(dict.fromkeys(paths, RULE))
    assert {path: traits(file).agent for path, file in ws.discovery.files().items()} == paths
