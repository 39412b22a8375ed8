"""Files that are meant to load and do not, and headers that change when a rule loads."""

import pytest

from tests.layers import found
from tests.support import commit, git, tree

RULES = "# Rules\n\n- Lint first.\n- Sign tags.\n- Write docs.\n- Use npm.\n- Squash.\n"
SKILL = "---\nname: ship\ndescription: Use before a release.\n---\nTag it.\n"


def header(text, body=RULES):
    return f"---\n{text}\n---\n{body}"


def loads(run, agent):
    return {row["path"]: row["loads"] for row in run("context", "--agent", agent, "--json").json}


def mended(run, root, code="never-loads"):
    """The files that the usual fix changed. It leaves no such finding, and can be undone."""
    before = tree(root)
    assert run("fix", code).code == 0
    assert found(run, "never-loads") == found(run, "bad-header") == []
    after = tree(root)
    run("undo")
    assert tree(root) == before
    return {
        path: after.get(path, b"").decode()
        for path in {*before, *after}
        if before.get(path) != after.get(path)
    }


@pytest.mark.parametrize(
    ("files", "changed"),
    [
        ({"CLAUDE.md": "See AGENTS.md.\n"}, {"CLAUDE.md": "@AGENTS.md\n\nSee AGENTS.md.\n"}),
        (
            {"CLAUDE.md": "# Us\r\nBe brief.\r\n"},
            {"CLAUDE.md": "# Us\r\n\r\n@AGENTS.md\r\n\r\nBe brief.\r\n"},
        ),
        ({".claude/CLAUDE.md": "Be brief.\n"}, {".claude/CLAUDE.md": "@../AGENTS.md\n\nBe brief.\n"}),
        (
            {"CLAUDE.md": "@AGENTS.md, @a.json.\n", "a.json": "{}"},
            {"CLAUDE.md": "@AGENTS.md, @a.json .\n"},
        ),
        ({"GEMINI.md": "Read AGENTS.md.\n"}, {"GEMINI.md": "@AGENTS.md\n\nRead AGENTS.md.\n"}),
        ({"GEMINI.md": "- @AGENTS.md: ours\n"}, {"GEMINI.md": "- @AGENTS.md : ours\n"}),
        ({"GEMINI.md": "Obey **@AGENTS.md**.\n"}, {"GEMINI.md": "Obey @AGENTS.md .\n"}),
        ({"CLAUDE.md": "<a>\n@AGENTS.md\n</a>\n"}, {"CLAUDE.md": "<a>\n\n@AGENTS.md\n</a>\n"}),
        (
            {"CLAUDE.md": "@AGENTS.md\n\n@my docs/a b.md\n", "my docs/a b.md": "Be kind.\n"},
            {"CLAUDE.md": "@AGENTS.md\n\n@my\\ docs/a\\ b.md\n"},
        ),
        (
            {"AGENTS.md": "@CLAUDE.md\n", "CLAUDE.md": RULES},
            {"AGENTS.md": RULES, "CLAUDE.md": "@AGENTS.md\n"},
        ),
        ({"AGENTS.md": "[Rules](docs/a.md)\n", "docs/a.md": RULES}, {"AGENTS.md": RULES}),
    ],
)
def test_a_hidden_file_a_pointer_and_a_misspelt_import_get_a_form_that_works(
    run, root, write, files, changed
):
    write({"AGENTS.md": RULES} | files)
    assert found(run, "never-loads", "path") == [next(iter(changed))]
    assert found(run, "dangling") == []
    assert mended(run, root) == changed


@pytest.mark.parametrize(
    ("old", "text", "new", "becomes"),
    [
        (".cursor/rules/a.md", header("globs: *.ts"), ".cursor/rules/a.mdc", None),
        (".cursor/rules/a.md", RULES, ".cursor/rules/a.mdc", header("alwaysApply: true")),
        (".claude/rules/a.mdc", header("globs: *.ts"), ".claude/rules/a.md", header('paths:\n  - "*.ts"')),
        (".github/instructions/a.md", RULES, ".github/instructions/a.instructions.md", None),
        (".gemini/GEMINI.md", RULES, "GEMINI.md", None),
        ("claude.md", RULES, "CLAUDE.md", None),
        (".claude/skills/ship.md", SKILL, ".claude/skills/ship/SKILL.md", None),
        (".claude/skills/ship/skill.md", SKILL, ".claude/skills/ship/SKILL.md", None),
        (".claude/skills/ops/ship/SKILL.md", SKILL, ".claude/skills/ship/SKILL.md", None),
    ],
)
def test_a_file_where_its_agent_does_not_look_is_renamed(run, root, write, old, text, new, becomes):
    write({old: text})
    assert found(run, "never-loads", "path") == [old]
    assert mended(run, root) == {old: "", new: becomes or text}


@pytest.mark.parametrize(
    ("path", "text", "becomes"),
    [
        (
            ".claude/skills/a/SKILL.md",
            "# A\n\nTag it.\n",
            "---\nname: a\ndescription: Tag it.\n---\n\n# A",
        ),
        (".agents/skills/a/SKILL.md", f"\ufeff{SKILL}", SKILL),
        (".gemini/skills/a/SKILL.md", f"\n{SKILL}", SKILL),
        (".claude/agents/a.md", header("description: Reviews."), "---\ndescription: Reviews.\nname: a\n"),
        (
            ".claude/agents/a.md",
            header("name: a\ndescription: Reviews.\n<example>\nuser: hi\n</example>\nmodel: opus"),
            "---\nname: a\ndescription: |2\n  Reviews.\n  <example>\n  user: hi\n  </example>\nmodel: opus\n",
        ),
        (".claude/rules/a.md", header('paths: ["./src/**"]'), '---\npaths:\n  - "src/**"\n---\n'),
        (".github/instructions/a.instructions.md", header("globs: *.go"), '---\napplyTo: "*.go"\n---\n'),
    ],
)
def test_a_header_that_its_agent_rejects_is_rewritten(run, root, write, path, text, becomes):
    write({path: text})
    assert found(run, "never-loads", "path") == [path]
    assert mended(run, root)[path].startswith(becomes)


@pytest.mark.parametrize(
    ("path", "text", "was"),
    [
        (".claude/rules/a.md", header("paths:\n  - **/*.ts\n  - {a,b}/**"), "always"),
        (".claude/rules/a.md", header("globs: src/**/*.ts"), "always"),
        (".claude/rules/a.md", "# Web\n" + header("paths: src/**"), "always"),
        (".clinerules/a.md", header('paths: "**/*.ts"'), "always"),
        (".cursor/rules/a.mdc", header("globs: *.ts\nalwaysApply: true"), "always"),
        (".cursor/rules/a.mdc", header('alwaysApply: "true"'), "demand"),
        (".kiro/steering/a.md", header("fileMatchPattern: '*.ts'"), "always"),
    ],
)
def test_a_header_that_changes_a_rules_scope_is_a_warning(run, root, write, path, text, was):
    write({path: text})
    assert found(run, "bad-header", "level") == ["warning"]
    assert [row["loads"] for row in run("context", "--json").json] == [was]
    write(mended(run, root, "bad-header"))
    assert [row["loads"] for row in run("context", "--json").json] == [
        "glob" if was == "always" else "always"
    ]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".cursor/rules/a.mdc", header('globs: "[open"'), "the pattern [open cannot be parsed"),
        (".kiro/steering/a.md", header("inclusion: fileMatch"), "has no fileMatchPattern"),
        ("CLAUDE.md", "@a.mdc\n", "does not import a .mdc file"),
        (".codex/agents/a.toml", "name = ", "it is not valid TOML"),
    ],
)
def test_a_cause_that_only_a_person_can_mend_is_named_with_its_file(run, write, path, text, cause):
    write({path: text, "a.mdc": RULES})
    ((where, message),) = zip(
        found(run, "never-loads", "path"), found(run, "never-loads", "message"), strict=True
    )
    assert where == path and cause in message


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": RULES},
        {".claude/skills/GETTING_STARTED.md": RULES},
        {"AGENTS.md": RULES, "CLAUDE.md": f"{RULES}- Be brief.\n"},
        {"AGENTS.md": RULES, "CLAUDE.md": "Follow @AGENTS.md: it has all.\n"},
        {"AGENTS.md": "Read CLAUDE.md before you start.\n", "CLAUDE.md": RULES},
        {"AGENTS.md": RULES, "AGENTS.override.md": "Be brief.\n"},
        {"CLAUDE.md": "`@a.md`\n\n<!-- @a.md -->\n\nme@a.md\n", "a.md": RULES},
        {".cursor/rules/README.md": RULES, ".cursor/rules/a.md": RULES, ".cursorrules": RULES},
        {".claude/skills/a/SKILL.md": SKILL, ".claude/skills/a/b/SKILL.md": header("name: b")},
        {
            ".claude/agents/README.md": RULES,
            ".claude/agents/lore/a.md": RULES,
            ".claude/commands/a.md": RULES,
        },
        {
            ".claude/skills/a/SKILL.md": f"\ufeff{SKILL}",
            ".agents/skills/a/LICENSE": "",
            ".agents/skills/a/SKILL.md": f"\ufeff{SKILL}",
        },
    ],
)
def test_what_loads_or_is_meant_not_to_raises_nothing_and_an_unused_agent_neither(run, write, files):
    write(files)
    assert found(run, "never-loads") == []


def test_globs_follow_the_files_that_git_saw_renamed(run, root, write):
    rule = header('description: For src/api/**\npaths:\n  - "src/api/**/*.js"\n  - "gone/**"')
    write({".claude/rules/api.md": rule, "src/api/v1/a.js": "let a = 1\n", "src/api/b.js": "let b = 2\n"})
    write(
        {".claude/rules/go.md": header("paths: '**/*.go'"), ".claude/rules/out.md": header("paths: out/**")}
    )
    write({".gitignore": "out/\n", ".cursor/rules/old.mdc": header("globs: legacy/**"), "src/c.js": ""})
    commit(root)
    assert found(run, "never-loads", "path") == [".cursor/rules/old.mdc"]
    (root / ".cursor/rules/old.mdc").unlink()
    git(root, "mv", "src/api", "server")
    (root / "src/api").mkdir()
    commit(root)
    assert mended(run, root) == {".claude/rules/api.md": rule.replace('"src/api/', '"server/')}
