"""Skills, subagents and commands, and the agents that are known from their docs alone."""

import json

import pytest

from tests.layers import found
from tests.support import commit


def skill(name, body="Tag it.\n", more=""):
    return f"---\nname: {name}\ndescription: Use before a release.\n{more}---\n{body}"


def rows(run, agent):
    return {row["path"]: row for row in run("context", "--agent", agent, "--json").json}


def test_a_skill_is_searched_and_edited_and_only_its_listing_counts_at_the_start(run, root, write):
    path = ".claude/skills/ship/SKILL.md"
    write({path: skill("ship"), ".claude/skills/ship/notes.md": "Tag it.\n"})
    write({".claude/skills/x/SKILL.md": "---\ndescription: X\ndisable-model-invocation: true\n---\n"})
    listing = len("- ship: Use before a release.\n")
    assert {name: (row["loads"], row["listed"]) for name, row in rows(run, "claude").items()} == {
        ".claude/skills/": ("always", 0),
        path: ("demand", listing),
        ".claude/skills/x/SKILL.md": ("demand", 0),
    }
    assert rows(run, "claude")[".claude/skills/"]["chars"] == listing
    (body,), (about,) = (run("search", word, "--json").json for word in ("tag", "release"))
    run("edit", body["id"], "--text", "Sign it.")
    assert (root / path).read_text() == skill("ship", "Sign it.\n") and about["line"] == 3


def test_the_list_of_skills_has_a_limit_and_the_users_skill_wins_a_name(run, write, scratch):
    write({f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {'word ' * 200}\n---\n" for n in range(30)})
    write({scratch / "claude/skills/s0/SKILL.md": skill("s0")})
    shown = rows(run, "claude")
    assert shown[".claude/skills/s0/SKILL.md"]["loads"] == "never"
    assert 22_000 < sum(row["listed"] for row in shown.values()) <= 23_400


@pytest.mark.parametrize("lock", ["skills-lock.json", "other.json"])
def test_a_hundred_installed_skills_give_no_flood_and_no_agent(run, root, write, lock):
    names = [f"tool{n}" for n in range(100)]
    body = "- The port is {0}.\n- Never squash commits.\n- See `src/old.py`.\n"
    write({f".agents/skills/{name}/SKILL.md": skill(name, body.format(n)) for n, name in enumerate(names)})
    write({lock: json.dumps({"skills": dict.fromkeys(names, 1)}), "src/old.py": "a = 1\n"})
    write({"CLAUDE.md": "- Be brief.\n"})
    for top in (".claude", ".windsurf"):
        (root / top).mkdir()
        (root / top / "skills").symlink_to("../.agents/skills")
    commit(root)
    (root / "src/old.py").unlink()
    commit(root)
    assert run("check", "--json").json == []
    assert run("search", "port 73", "--json").json[0]["path"].endswith("73/SKILL.md")
    shown = run("context", "--json").json
    assert {row["agent"] for row in shown} == {"claude"} and sum(bool(row["listed"]) for row in shown) == 100


def test_a_skill_of_the_projects_own_is_checked_against_its_code(run, root, write):
    write({".claude/skills/a/SKILL.md": skill("a", "Run `src/old.py` first.\n"), "src/old.py": "a = 1\n"})
    commit(root)
    (root / "src/old.py").unlink()
    commit(root)
    assert found(run, "missing-path", "line") == [5]


@pytest.mark.parametrize(
    ("agent", "path", "loads"),
    [
        *(
            (agent, "AGENTS.md", "always")
            for agent in ("copilot", "windsurf", "cline", "cursor", "kiro", "roo")
        ),
        *(("cline", path, "always") for path in (".clinerules/a.txt", ".cursorrules", ".windsurfrules")),
        *(("roo", path, "always") for path in (".roo/rules/a.md", ".roorules")),
        ("roo", ".roo/rules-code/a.md", "demand"),
        ("windsurf", ".devin/rules/a.md", "always"),
        ("windsurf", "../home/.codeium/windsurf/memories/global_rules.md", "always"),
        ("cline", "../home/Documents/Cline/Rules/a.md", "always"),
        ("copilot", ".github/instructions/a.instructions.md", "always"),
        ("copilot", ".github/prompts/a.prompt.md", "demand"),
        ("gemini", ".gemini/commands/a.toml", "demand"),
    ],
)
def test_an_agent_loads_what_its_docs_say(run, root, write, agent, path, loads):
    write({path: '---\ntrigger: always_on\napplyTo: "**/*.ts,**"\n---\nLint.\n', "CLAUDE.md": "Test.\n"})
    shown = {(root / name).resolve(): row["loads"] for name, row in rows(run, agent).items()}
    assert shown == {(root / path).resolve(): loads}


def test_openclaw_cuts_its_other_start_up_files_too(run, write):
    write({"MEMORY.md": "- Tea.\n", "SOUL.md": "x" * 20_100, "AGENTS.md": "Lint.\n"})
    starting = {path: row["cut"] for path, row in rows(run, "openclaw").items() if row["loads"] == "always"}
    assert starting == {"AGENTS.md": 0, "SOUL.md": 100, "MEMORY.md": 0}


def test_settings_name_more_files_but_none_outside_the_project(run, write):
    names = ["TEAM.md", "../secret.md", ".env"]
    write({".gemini/settings.json": f'// ours\n{{"context": {{"fileName": {json.dumps(names)}}}}}'})
    write(dict.fromkeys(names, "Zebras.\n"))
    assert [memory["path"] for memory in run("search", "zebras", "--json").json] == ["TEAM.md"]
    assert list(rows(run, "gemini")) == ["TEAM.md", ".env"]


@pytest.mark.parametrize("name", [".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"])
def test_settings_that_cannot_be_read_and_a_link_loop_are_named_and_hide_nothing(run, root, write, name):
    write({name: "// mine\n{", "AGENTS.md": "Lint.\n", ".claude/rules/a.md": "Test.\n"})
    (root / ".claude/rules/loop.md").symlink_to("loop.md")
    (root / ".claude/skills").symlink_to("skills")
    said = run("context", "--agent", "claude", "--json")
    assert [row["path"] for row in said.json] == [".claude/rules/a.md", "AGENTS.md"]
    assert all(said.err.count(path) == 1 for path in (name, ".claude/rules/loop.md", ".claude/skills"))
