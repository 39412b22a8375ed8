import pytest

from memdesk.store.files.claude import slug_folder
from tests.support import commit, git, tree

RULE = "Use pnpm, never npm."
INDEX = "- [A](a.md) — a\n"
SEVERAL = {
    f"{top}/memory/{n}": t for top in ("api", "web") for n, t in (("MEMORY.md", INDEX), ("a.md", "A\n"))
}


def stage_twice(run, text=RULE, type="correction"):
    staged = [run("staging", "add", text, "--type", type, "--session", s, "--json").json for s in "ab"]
    return staged[-1]


@pytest.mark.parametrize("files", [SEVERAL, {"memory/MEMORY.md": INDEX}, {"AGENTS.md": "- Tabs.\n"}, {}])
def test_a_new_queue_lies_where_git_does_not_take_it(run, write, root, files):
    write(files)
    commit(root)
    assert stage_twice(run)["state"] == "eligible"
    assert git(root, "status", "--porcelain", "--ignored") == ""
    assert [each["content"] for each in run("staging", "list", "--json").json] == [RULE]


def test_of_several_queues_the_one_that_holds_the_words_counts_them(run, write):
    line = f"- [1×] [correction] {RULE} :: 2026-08-30 → 2026-08-30\n"
    write({"staging.md": "# Memory Staging\n", "web/staging.md": line})
    assert stage_twice(run)["path"] == "web/staging.md"
    assert stage_twice(run, "Be brief")["path"] == "staging.md"


@pytest.mark.parametrize(
    ("files", "changed", "told"),
    [
        (SEVERAL | {"CLAUDE.md": "- Tabs.\n"}, ["CLAUDE.md"], "Claude Code will see it"),
        (SEVERAL, ["AGENTS.md"], "Codex will see it"),
        (
            {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "- Tabs.\n"},
            ["AGENTS.md"],
            "Claude Code and Codex will",
        ),
        ({"GEMINI.md": "- Tabs.\n", "AGENTS.md": "- Tabs.\n"}, ["AGENTS.md", "GEMINI.md"], "Gemini CLI will"),
        ({".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nTabs.\n"}, ["AGENTS.md"], "Cursor will see"),
        ({"CLAUDE.md": "- Tabs.\n", "staging.md": "# Memory Staging\n"}, ["CLAUDE.md"], "Claude Code will"),
    ],
)
def test_a_correction_goes_where_the_agents_load_it(run, write, root, files, changed, told):
    write(files)
    commit(root)
    id, before = stage_twice(run)["id"], tree(root)
    preview = run("staging", "promote", id, "--dry-run")
    assert told in preview.err and "teammates see it too" in preview.err
    assert run("staging", "promote", id).code == 0
    assert sorted(name for name, data in tree(root).items() if RULE.encode() in data) == changed
    run("undo")
    assert tree(root) == before


def test_a_rule_does_not_land_under_a_heading_about_something_else(run, write, root):
    write({"CLAUDE.md": "# Shop\n\n## On Windows only\n\n- Use WSL.\n"})
    for text in (RULE, "Be brief."):
        run("staging", "promote", stage_twice(run, text)["id"])
    assert (root / "CLAUDE.md").read_text().endswith(f"WSL.\n\n## Lessons\n\n- {RULE}\n- Be brief.\n")


def test_what_is_about_the_person_stays_in_claude_codes_own_folder(run, write, root):
    write({"CLAUDE.md": "- Tabs.\n"})
    commit(root)
    slug_folder(root).parent.mkdir(parents=True)
    outcome = run("staging", "promote", stage_twice(run, "Works nights", "persona")["id"])
    assert "git does not take the file" in outcome.err and git(root, "status", "--porcelain") == ""
    assert "Works nights" in (slug_folder(root) / "MEMORY.md").read_text()


def test_the_person_may_name_the_place_and_hears_that_no_agent_loads_it(run, write, root):
    write(SEVERAL | {"CLAUDE.md": "- Tabs.\n"})
    outcome = run("staging", "promote", stage_twice(run)["id"], "--into", "web/memory")
    assert "no agent" in outcome.err and RULE in (root / "web/memory/MEMORY.md").read_text()


def test_the_private_queue_follows_a_moved_project(run, write, root):
    write({"AGENTS.md": "- Tabs.\n"})
    commit(root)
    stage_twice(run)
    new = root.rename(root.with_name("renamed"))
    assert run("move", root, at=new).code == 0
    assert [each["count"] for each in run("staging", "list", "--json", at=new).json] == [2]
