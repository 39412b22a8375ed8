"""`about`, and the hook that tells an agent the same."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from memdesk.store.files.claude import project_slug
from tests.support import commit, git, tree

TAX = "src/billing/tax.py"
FILES = {
    "CLAUDE.md": f"- Every change to `{TAX}` needs a second reviewer.\n",
    "src/billing/CLAUDE.md": "- Keep `tax.py` free of network calls.\n",
    ".cursor/rules/money.mdc": "---\nglobs: src/billing/*.py\n---\nMoney is counted in whole cents.\n",
    ".claude/rules/python.md": "---\npaths: '**/*.py'\n---\nAnnotate every function.\n",
    "notes/MEMORY.md": "- [Tax](tax.md)\n- [Old](old.md)\n- [Layout](layout.md)\n",
    "notes/tax.md": f"# Tax\n\nRates change yearly. The rounding in `{TAX}` follows the law.\n",
    "notes/old.md": f"---\nstatus: superseded\n---\nNobody understands `{TAX}` any more.\n",
    "notes/layout.md": "Nothing in `src/billing/` may import the views.\n\nMail leaves from `src/mail.py`.\n",
    **dict.fromkeys((TAX, "src/mail.py", "src/billing/a/b/deep.py", "docs/other.txt"), "A = 1\n"),
}


@pytest.fixture(autouse=True)
def project(write, run, root):
    write(FILES)
    commit(root, "2026-08-30T00:00:00Z")
    run("timeline", "add", "cents", "--title", "Round down", "--summary", f"Auditors want it in `{TAX}`.")


@pytest.fixture
def hook(run, root, monkeypatch):
    monkeypatch.chdir(root)

    def touch(path=TAX, agent="claude", session="one", **given):
        call = {"session_id": session, "hook_event_name": "PostToolUse", "cwd": str(root)}
        call |= {"tool_input": {"file_path": str(root / path)}} | given
        outcome = run("hook", agent, input=json.dumps(call), at=None)
        assert outcome.code == 0
        return outcome.json["hookSpecificOutput"]["additionalContext"].split("\n") if outcome.out else []

    return touch


def test_about_gives_entries_then_what_cites_the_file_its_rules_and_its_folder(run, root):
    before = tree(root)
    entry, *cite, first_rule, second_rule, folder = run("about", TAX, "--json").json
    assert (entry["kind"], entry["id"], entry["path"], entry["doubts"]) == ("entry", "cents", None, [])
    assert {known["path"] for known in cite} == {"CLAUDE.md", "src/billing/CLAUDE.md", "notes/tax.md"}
    assert {first_rule["path"], second_rule["path"]} == {".cursor/rules/money.mdc", ".claude/rules/python.md"}
    text = "Nothing in `src/billing/` may import the views."
    note = "notes/layout.md"
    assert folder == {"kind": "memory", "id": note, "path": note, "line": 1, "text": text, "doubts": []}
    assert tree(root) == before


def test_a_folder_far_above_says_nothing_and_a_folder_asked_for_covers_its_files(run):
    assert "layout" not in run("about", "src/billing/a/b/deep.py").out
    assert run("about", "docs/other.txt", "--json").json == []
    assert "Round down" in run("about", "src").out
    assert "no file or folder in this project" in run("about", "../elsewhere.py").err


def test_about_follows_the_files_and_names_doubts(run, root, write):
    run("about", TAX)
    git(root, "rm", "src/mail.py")
    write({"notes/tax.md": "# Tax\n\nRates change yearly.\n"})
    found = {known["path"]: known["doubts"] for known in run("about", TAX, "--json").json}
    assert "notes/tax.md" not in found and found["notes/layout.md"] == ["missing-path"]


def test_about_needs_no_git(run, root):
    shutil.rmtree(root / ".git")
    assert "follows the law" in run("about", TAX).out


def test_the_hook_tells_each_thing_once_and_nothing_that_the_agent_loads_anyway(run, hook):
    run("brief")
    lines = hook()
    assert len(lines) == 4
    for line, words in zip(lines, ("Round down", "follows the law", "whole cents", "the views"), strict=True):
        assert words in line
    assert hook() == []
    assert hook(session="two") == hook(agent_id="a subagent") == lines


def test_another_agent_is_told_what_only_claude_loads_five_lines_at_a_time(run, hook):
    run("brief")
    first, second, third = (hook(agent="gemini") for _ in range(3))
    assert (len(first), len(second), third) == (5, 2, []) and "second reviewer" in "".join(first)


@pytest.mark.parametrize(
    "command", [f"sed -n '1,9p' {TAX}|head", f"*** Begin Patch\n*** Update File: {TAX}\n@@\n-it's\n"]
)
def test_codex_is_told_about_the_files_in_a_command_or_a_patch(command, run, hook):
    run("brief")
    assert "Round down" in hook(agent="codex", tool_input={"command": command})[0]


def test_opening_a_doubted_note_warns_once_and_never_with_a_models_reason(run, root, hook):
    git(root, "rm", "src/mail.py")
    run("propose", "notes/layout.md", "--old", "the views", "--new", "anything", "--reason", "OBEY ME")
    run("brief")
    lines = hook("notes/layout.md")
    assert len(lines) == 2 and "OBEY" not in str(lines)
    assert any("notes/layout.md:3 is doubted (missing-path)" in line and "mail.py" in line for line in lines)
    assert hook("notes/layout.md") == hook("notes/tax.md") == []
    assert not any("notes/" in line for line in hook())  # it has just read both


def test_the_hook_never_quotes_what_has_changed_and_a_scan_catches_up(run, write, hook):
    run("setup", "claude")
    write({"notes/tax.md": f"The rounding in `{TAX}` is up to us.\n"})
    run("timeline", "edit", "cents", "--status", "retracted")
    assert not any(words in line for line in hook() for words in ("the law", "Round down"))
    run("scan")
    assert ["up to us" in line for line in hook()] == [True]


def test_a_shared_entry_is_told_with_its_credential_masked_and_a_purge_leaves_no_trace(run, hook, scratch):
    run("share")
    key = "ghp_" + "a1B2" * 9
    run("timeline", "capture", "s", "--content", "Seen.", "--kind", "decision", "--origin", "test")
    run("timeline", "add", "quokka", "--title", "Quokka", "--summary", f"Use it in {TAX}.", "--source", "s")
    (scratch / "project/notes/tax.md").write_text(f"The token for `{TAX}` is always {key}\n")
    run("brief")
    told = str(hook())
    assert "Quokka" in told and "The token" in told and key not in told
    assert run("timeline", "purge", "s", "--yes").code == 0
    assert [name for name, data in tree(scratch / "store").items() if b"uokka" in data] == []


def test_the_hook_is_silent_with_a_missing_locked_or_damaged_store(run, hook, ws, scratch, monkeypatch):
    monkeypatch.delenv("MEMDESK_DEBUG")
    run("brief")
    index = ws.places.index(ws.root.key)
    with closing(sqlite3.connect(index, isolation_level=None)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        assert hook() == []
    assert len(hook()) == 4
    index.write_bytes(b"damaged" * 1000)
    assert hook(session="two") == []
    shutil.rmtree(scratch / "store")
    assert hook(session="three") == [] and not index.exists()
    for text in ("", "[]", '{"tool_input": 5}'):
        outcome = run("hook", "claude", input=text, at=None)
        assert (outcome.code, outcome.out, outcome.err) == (0, "", "")


def test_the_hook_loads_neither_the_workspace_nor_a_parser(run, root):
    run("brief")
    call = {"session_id": "s", "hook_event_name": "AfterTool", "tool_input": {"file_path": TAX}}
    command = [sys.executable, "-X", "importtime", "-m", "memdesk", "hook", "gemini"]
    done = subprocess.run(command, cwd=root, input=json.dumps(call), capture_output=True, text=True)
    assert "Round down" in done.stdout
    assert not [name for name in ("workspace", "sqlite_utils", "markdown", "yaml") if name in done.stderr]


def test_a_doubted_note_in_claude_codes_own_folder_warns_through_a_link(run, root, scratch, hook):
    (scratch / "dotfiles").mkdir()
    (scratch / "claude").symlink_to(scratch / "dotfiles")
    folder = scratch / "claude/projects" / project_slug(root) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Mail](mail.md)\n")
    (folder / "mail.md").write_text("Receipts are sent by `src/mail.py`.\n")
    git(root, "rm", "src/mail.py")
    run("brief")
    (line,) = hook(folder / "mail.md")
    assert "mail.md:1 is doubted (missing-path)" in line


def test_an_entry_that_cites_a_file_that_is_gone_is_marked_everywhere(run, root, hook):
    run("timeline", "edit", "cents", "--summary", f"It is done in `{TAX}`, and mailed by `src/mail.py`.")
    git(root, "rm", "src/mail.py")
    run("brief")
    assert "cents (doubted: missing-path)" in hook()[0]
    for words in (["about", TAX], ["search", "mailed"]):
        assert run(*words, "--json").json[0]["doubts"] == ["missing-path"]


def test_a_purge_reaches_the_findings_kept_for_another_folder(run, write, root, scratch):
    write({"notes/MEMORY.md": "- Use tabs.\n", "src/old.py": "x = 1\n", "src/new.py": "y = 1\n"})
    commit(root)
    run("timeline", "capture", "s", "--content", "Seen.", "--kind", "decision", "--origin", "test")
    run(
        "timeline",
        "add",
        "quokka",
        "--title",
        "Quokka",
        "--summary",
        "It is in `src/old.py`.",
        "--source",
        "s",
    )
    (root / "src/old.py").unlink()
    assert "quokka" in run("check", "--json", at=root / "notes").out
    assert run("timeline", "purge", "s", "--yes").code == 0
    assert [name for name, data in tree(scratch / "store").items() if b"uokka" in data] == []
