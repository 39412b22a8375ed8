import pytest

from tests.chats import Claude, Codex
from tests.support import commit, tree

HEADER = "---\nname: {}\nwritten_at: {}\n---\nAbout it.\r\n"
RULE = "---\npaths:\n  - '**/*.py'\n---\n- Type everything.\n"


@pytest.fixture
def project(write, root):
    days = {"busy": "2026-07-01", "idle": "2026-07-01", "never": "2026-07-01", "new": "2026-08-10"}
    write({f"memory/{name}.md": HEADER.format(name, day) for name, day in days.items()})
    write({"memory/MEMORY.md": "# M\n", "CLAUDE.md": "- Tabs.\n", ".claude/rules/py.md": RULE})
    for day in range(1, 13):
        chat = (Claude, Codex)[day % 2](root, f"s{day}", f"2026-08-{day:02}").say("go").open("CLAUDE.md")
        for name in {2: ["idle", "busy"], 11: ["busy", "new"]}.get(day, ()):
            chat.open(f"memory/{name}.md").open(f"memory/{name}.md")


def notes(run, *more):
    return {row["path"]: row for row in run("refresh", "--notes", "--dry-run", "--json", *more).json}


def test_each_note_has_its_uses_and_the_tier_that_a_fact_would_have(project, run, root):
    before, found = tree(root), notes(run)
    assert {
        path: [row[key] for key in ("uses", "last_used", "tier", "sessions")] for path, row in found.items()
    } == {
        ".claude/rules/py.md": [0, None, "working", 0],
        "memory/busy.md": [2, "2026-08-11", "active", 12],
        "memory/idle.md": [1, "2026-08-02", "archive-candidate", 12],
        "memory/never.md": [0, None, "archive-candidate", 12],
        "memory/new.md": [1, "2026-08-11", "working", 2],
    }
    said = run("refresh", "--notes").out
    assert "not opened in 12 sessions" in said and "unused" not in said and tree(root) == before


def test_a_rule_is_not_judged_by_the_sessions_of_an_agent_that_cannot_load_it(project, run, root):
    commit(root)
    assert notes(run)[".claude/rules/py.md"]["sessions"] == 6


def test_a_skill_is_used_when_it_is_invoked_and_a_rule_when_its_glob_brings_it(project, run, root, write):
    skill = ".claude/skills/ship/SKILL.md"
    write({skill: "---\nname: ship\ndescription: Ships it\n---\nRun the script.\n"})
    chat = Claude(root, "s13", "2026-08-13").say("go")
    chat.row(
        "user", f"Base directory for this skill: {(root / skill).parent}\n\nRun the script.", isMeta=True
    )
    chat.row("attachment", attachment={"type": "nested_memory", "path": str(root / ".claude/rules/py.md")})
    assert [notes(run)[path]["uses"] for path in (skill, ".claude/rules/py.md")] == [1, 1]
    before = run("list", "--json").json
    assert run("refresh", "--notes", skill, ".claude/rules/py.md").code == 0
    assert [memory["text"] for memory in run("list", "--json").json] == [memory["text"] for memory in before]


def test_with_no_chats_nothing_is_claimed(write, run):
    write({"memory/MEMORY.md": "# M\n", "memory/a.md": "A\n"})
    assert notes(run) == {} and "no chats" in run("refresh", "--notes").out
    assert run("refresh", "--notes", "memory/a.md").code == 1


def test_a_footer_goes_only_where_the_person_chooses_and_is_then_kept_up(project, run, root):
    before, text = tree(root), run("show", "memory/busy.md", "--json").json["text"]
    assert run("refresh", "--notes", "memory/busy.md").code == 0
    (changed,) = (name for name, data in tree(root).items() if data != before[name])
    assert tree(root)[changed].startswith(before[changed])
    assert b"<!-- last_used: 2026-08-11 | uses: 2 | tier: active -->" in tree(root)[changed]
    assert run("show", "memory/busy.md", "--json").json["text"] == text
    Claude(root, "s13", "2026-08-13").say("go").open("memory/busy.md")
    assert (run("refresh", "--check").code, run("refresh", "--notes", "--check").code) == (0, 1)
    run("refresh", "--notes")
    assert tree(root)[changed].count(b"<!--") == 1 and b"2026-08-13 | uses: 3" in tree(root)[changed]
    run("undo"), run("undo")
    assert tree(root) == before


def test_text_that_loads_at_the_start_gets_no_footer(project, run):
    outcome = run("refresh", "--notes", "CLAUDE.md")
    assert outcome.code == 1 and "loads at the start" in outcome.err


@pytest.mark.parametrize("committed", [True, False])
def test_only_a_footer_that_git_does_not_take_goes_down(project, run, root, write, committed):
    footer = "<!-- last_used: 2026-08-20 | uses: 9 | tier: active -->\n"
    write(
        {
            "memory/idle.md": HEADER.format("idle", "2026-07-01") + footer,
            ".gitignore": "" if committed else "memory",
        }
    )
    commit(root)
    run("refresh", "--notes")
    assert (footer in (root / "memory/idle.md").read_text()) == committed


def test_forget_reaches_a_notes_counts(project, run, scratch):
    notes(run)
    assert run("forget", "memory/idle.md", "--yes").code == 0
    assert "memory/idle.md" not in notes(run)
    assert not [name for name, data in tree(scratch / "store").items() if b"idle.md" in data]
