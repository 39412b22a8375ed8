"""What each agent starts with, and the findings that come of it."""

import pytest

from memdesk.store.files.claude import slug_folder
from tests.layers import found


def rows(run, agent, *keys):
    shown = run("context", "--agent", agent, "--json").json
    return [tuple(row[key] for key in keys or ("path", "loads")) for row in shown]


def test_claude_code_loads_the_users_files_the_projects_and_the_top_of_its_index(run, root, write, scratch):
    user, index = scratch / "claude/CLAUDE.md", slug_folder(root) / "MEMORY.md"
    write({user: "Mine.\n", index: "- a\n" * 203, "AGENTS.md": "A\n", "api/CLAUDE.md": "Sub\n"})
    write(
        {
            "CLAUDE.md": "<!-- for people -->\nSee @docs/a.md.\n",
            "docs/a.md": "Doc\n",
            "CLAUDE.local.md": "L\n",
        }
    )
    write({".claude/rules/all.md": "All\n", ".claude/rules/go.md": "---\npaths:\n  - '*.go'\n---\nGo\n"})
    assert rows(run, "claude", "path", "loads", "chars", "cut") == [
        (str(user), "always", 6, 0),
        ("CLAUDE.md", "always", 16, 0),
        ("docs/a.md", "always", 4, 0),
        (".claude/rules/all.md", "always", 4, 0),
        ("CLAUDE.local.md", "always", 2, 0),
        (str(index), "always", 812, 12),
        (".claude/rules/go.md", "glob", 3, 0),
        ("api/CLAUDE.md", "demand", 4, 0),
        ("AGENTS.md", "never", 2, 0),
    ]
    assert "832 characters in 6 files, after 12 are cut; an estimated 208 tokens" in run("context").out


def test_only_the_agents_in_use_are_shown_and_a_symlink_serves_each(run, root, write):
    write({"AGENTS.md": "Rules\n"})
    assert [row["agent"] for row in run("context", "--json").json] == ["codex"]
    assert rows(run, "claude") == [("AGENTS.md", "always")]
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    shown = [(row["agent"], row["path"]) for row in run("context", "--json").json]
    assert shown == [("claude", "CLAUDE.md"), ("codex", "AGENTS.md")]


@pytest.mark.parametrize(
    ("path", "header", "loads"),
    [
        (".cursor/rules/a.mdc", "globs: *.rs\nalwaysApply: false", "glob"),
        (".cursor/rules/a.mdc", "globs: **/*\nalwaysApply: true", "always"),
        (".cursor/rules/a.mdc", "description: Use: rarely\nglobs: []", "demand"),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', "always"),
        (".github/instructions/a.instructions.md", "applyTo: **/*.go", "glob"),
        (".windsurf/rules/a.md", "trigger: always_on", "always"),
        (".windsurf/rules/a.md", "trigger: manual\nglobs: *.ts", "demand"),
        (".kiro/steering/a.md", "title: A", "always"),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: '*.ts'", "glob"),
        (".kiro/steering/a.md", "inclusion: manual", "demand"),
        ("memory-bank/a.md", "title: A", "always"),
        (".serena/memories/a.md", "title: A", "demand"),
    ],
)
def test_a_header_says_when_a_file_loads_and_need_not_be_yaml(run, write, path, header, loads):
    write({path: f"\ufeff---\n{header}\n---\nText.\n".replace("\n", "\r\n")})
    assert [row["loads"] for row in run("context", "--json").json] == [loads]
    assert run("check", "--json").json == []


def test_codexs_files_share_their_bytes_root_first_and_an_override_hides_its_neighbour(run, write, scratch):
    write({"AGENTS.md": "é" * 16_380, "api/AGENTS.md": "x", "api/AGENTS.override.md": "- kept.\n- lost\n"})
    assert rows(run, "codex", "path", "loads", "cut") == [
        ("AGENTS.md", "always", 0),
        ("api/AGENTS.override.md", "demand", 7),
        ("api/AGENTS.md", "never", 0),
    ]
    assert found(run, "not-loaded", "line") == [2]
    write({scratch / "home/.codex/config.toml": "project_doc_max_bytes = 65536\n"})
    assert found(run, "not-loaded") == []


def test_openclaw_loses_the_middle_of_a_long_file(run, write):
    write({"MEMORY.md": "".join(f"- {n:097}\n" for n in range(203)), "memory/2026-08-01.md": "Day\n"})
    assert rows(run, "openclaw", "loads", "cut") == [("always", 300), ("demand", 0)]
    assert found(run, "not-loaded", "line") == [151, 152, 153]


def test_a_circular_missing_deep_or_unreadable_import_is_named_and_hides_nothing(run, write):
    write({"CLAUDE.md": "@gone.md\n\n@bad.md @1.md, `@code.md` @types/node me@host.md\n", "bad.md": b"\xff"})
    write({f"{n}.md": f"@{n + 1}.md @./CLAUDE.md\n" for n in range(1, 6)})
    assert rows(run, "claude") == [
        *((f"{name}.md", "always") for name in ("CLAUDE", "bad", 1, 2, 3, 4)),
        ("5.md", "never"),
    ]
    assert "1.md:1: the import of ./CLAUDE.md leads round in a circle" in run("context").err
    places = [(f["code"], f["path"], f["line"]) for f in run("check", "--json").json]
    assert {("unreadable", "bad.md", 1), ("not-loaded", "4.md", 1), ("dangling", "CLAUDE.md", 1)} <= {*places}
    assert found(run, "dangling", "line") == [1]


@pytest.mark.parametrize("written", ["../shared.md", "link.md"])
def test_an_import_that_leaves_the_root_is_read_only_once_trusted(run, root, write, scratch, written):
    write({"CLAUDE.md": f"@{written}\n", scratch / "shared.md": "Zebras.\n"})
    (root / "link.md").symlink_to(scratch / "shared.md")
    shut = run("search", "zebras", "--json")
    assert shut.json == []
    assert "memdesk trust" in shut.err
    assert len(rows(run, "claude")) == 1
    run("trust", scratch / "shared.md")
    assert [memory["agent"] for memory in run("search", "zebras", "--json").json] == ["claude"]
    assert len(rows(run, "claude")) == 2


def test_kiros_references_and_serenas_links_dangle_only_where_they_name_nothing(run, write):
    write({".kiro/steering/a.md": "#[[file:api.yaml]]\n\n#[[file:gone.yaml]]\n", "api.yaml": "a: 1\n"})
    write(
        {".serena/memories/t/a.md": "See `mem:t/a`.\nAnd `mem:t/gone`, `mem:<name>`.\nLink, e.g. `mem:x`.\n"}
    )
    assert rows(run, "kiro") == [(".kiro/steering/a.md", "always"), ("api.yaml", "always")]
    assert found(run, "dangling", "line") == [3, 2]


def test_copies_are_reported_once_they_differ_in_more_than_the_agents_name(run, write):
    rules = "- Lint first.\n- Sign tags.\n- Write docs.\n- Use npm.\n"
    write(
        {
            "CLAUDE.md": f"For Claude.\n\n{rules}",
            "AGENTS.md": f"For Codex.\n\n{rules.replace('npm.', '`npm`')}",
        }
    )
    assert found(run, "copies-differ") == []
    write({"AGENTS.md": rules.replace("npm", "pnpm")})
    assert found(run, "copies-differ", "line") == [4]


def test_a_dead_import_says_where_it_leads_if_that_is_not_as_written(run, write):
    write({".claude/CLAUDE.md": "@.claude/a.md\n", ".claude/a.md": "Lint.\n", "GEMINI.md": "@./gone.md\n"})
    assert found(run, "dangling", "message") == [
        "it imports .claude/a.md, which is not there; from this file that means .claude/.claude/a.md; "
        "did it mean a.md?",
        "it imports ./gone.md, which is not there",
    ]


@pytest.mark.parametrize(
    ("line", "sure"),
    [
        ("@docs/a.md", True),
        ("- @docs/a.md", True),
        ("See @docs/a.md too.", False),
        ("[@docs/a.md](a.md)", False),
    ],
)
def test_an_import_among_other_words_is_not_mended_unasked(ws, write, line, sure):
    write({"CLAUDE.md": "@docs/b.md\n", "docs/b.md": f"Test.\r\n\r\n{line}\r\n", "docs/a.md": "Lint.\n"})
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("dangling")] == [sure]


@pytest.mark.parametrize(
    ("target", "more", "sure"),
    [
        ("docs/a.md", "", True),
        ("docs/a.md", "@docs/a.md", False),
        ("docs/a.md", "@.claude/docs/nowhere.md", False),
        ("rules/always.md", "", False),
        ("rules/scoped.md", "", False),
    ],
)
def test_an_import_that_may_mean_a_namesake_is_not_mended_unasked(ws, write, target, more, sure):
    write({".claude/CLAUDE.md": f"@.claude/{target}\n\n{more}\n", ".claude/docs/a.md": "Lint.\n"})
    write(
        {".claude/rules/always.md": "Test.\n", ".claude/rules/scoped.md": "---\npaths: '*.md'\n---\nWrap.\n"}
    )
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("dangling") if finding.line == 1] == [sure]


@pytest.mark.parametrize("names", [["CLAUDE.md"], ["CLAUDE.md", "GEMINI.md"]])
def test_an_import_is_mended_in_the_file_that_a_symlink_leads_to(run, write, root, names):
    write({"CLAUDE.md": "Test.\n", "web/AGENTS.md": "@docs/a.md\n", "docs/a.md": "Lint.\n"})
    for name in names:
        (root / "web" / name).symlink_to("AGENTS.md")
    assert run("inbox", "apply", "--sure").code == 0
    assert (root / "web/AGENTS.md").read_text() == "@../docs/a.md\n"
    assert all((root / "web" / name).is_symlink() for name in names)


def test_a_file_loads_as_the_most_that_any_agent_has_and_a_source_file_finds_its_rules(ws, write):
    write({"CLAUDE.md": "Lint.\n", "AGENTS.md": "Test.\n", ".serena/memories/a.md": "A.\n"})
    write({".claude/rules/web.md": "---\npaths:\n  - '*.{ts,tsx}'\n  - api/**\n---\nWeb.\n"})
    write({"app/.cursor/rules/go.mdc": "---\nglobs: cmd/**/*.go\n---\nGo.\n"})
    ws.scanner.scan()
    loadings = ws.contexts.loadings()
    assert loadings.of("AGENTS.md") == ("always", ("codex", "cursor"))
    assert loadings.of(".claude/rules/web.md") == ("glob", ("claude",))
    assert loadings.of(".serena/memories/a.md") == ("demand", ("serena",))
    paths = "src/a.tsx", "api/x/y.py", "app/cmd/a.go", "cmd/a.go"
    agents = [[rule.agent for rule in loadings.rules_for(path)] for path in paths]
    assert agents == [["claude"], ["claude"], ["cursor"], []]
