"""Claims that the repository as it is now contradicts, and what only looks like one."""

import json

import pytest

from memdesk.core.past import HISTORY_MARK
from tests.layers import text
from tests.support import commit, git, tree

PACKAGE = {
    "scripts": {"dev": "vite", "type-check": "tsc"},
    "dependencies": {"react": "^18.2.0", "react-scripts": "5.0.1"},
}
CODE = {
    "package.json": json.dumps(PACKAGE, indent=2),
    "pnpm-lock.yaml": "lockfileVersion: 9\npackages:\n  jest@27.5.1: {}\n",
    "web/package.json": '{"scripts": {"serve": "x"}}',
    ".nvmrc": "v20.11.0\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["fastapi>=0.115"]\n',
    "uv.lock": "version = 1\n",
    "go.mod": "module x\n\ngo 1.24\n\nrequire example.com/sdk/gateway v1.39.3\n",
    "Cargo.toml": '[package]\n# rust-version = "1.88" is needed\nrust-version = "1.88"\nedition = "2021"\n',
    "Makefile": "build lint: a\n\ttrue\ntest-%:\n\ttrue\n",
    "justfile": "seed rows:\n  true\n",
    "app/core/auth.py": "def sign_in(): ...\n",
    "app/core/rows.py": "def read_row(): ...\n",
    "backend/core/config.py": "DEBUG = 1\n",
    "src/lib/bar.ts": "export const Bar = 1\n",
    "src/lib/index.ts": "export * from './bar'\n",
    "src/lib/pay.ts": "pay()\n",
    "src/main.ts": "import { Bar } from './lib/bar.js'\n",
    "src/a.rs": "",
    "test/python/test_python.py": "",
    "crates/a/a.rs": "",
    "crates/b/b.rs": "",
    "crates/c/c.rs": "",
    ".gitignore": "local/\n",
}
# The words, the code, what they cite, the proof, and the words after the fix.
WRONG = [
    ("See `app/auth.py`.", "unknown-path", "app/auth.py", "app/core/auth.py:1", "See `app/core/auth.py`."),
    ("See src/lib/pay.js.", "unknown-path", "src/lib/pay.js", "src/lib/pay.ts:1", "See src/lib/pay.ts."),
    ("Read [it](docs/guide.md).", "unknown-path", "docs/guide.md", None, None),
    ("Run `npm run verify`.", "unknown-script", "npm run verify", "package.json:2", None),
    ("Run `pnpm typecheck`.", "unknown-script", "pnpm typecheck", "package.json:4", "Run `pnpm type-check`."),
    ("Run `make docs`.", "unknown-script", "make docs", "Makefile:1", None),
    ("If you add a page, run npm run pages.", "unknown-script", "npm run pages", "package.json:2", None),
    ("Node 16 is required.", "wrong-version", "Node 16", ".nvmrc:1", "Node 20.11.0 is required."),
    ("We support Go 1.20+.", "wrong-version", "Go 1.20+", "go.mod:3", "We support Go 1.24+."),
    ("Install with `npm ci`.", "wrong-tool", "npm ci", "pnpm-lock.yaml:1", "Install with `pnpm install`."),
    ("Use `react-select` here.", "unknown-library", "react-select", "package.json:6", None),
    ("Run `just ci`.", "unknown-script", "just ci", "justfile:1", None),
    ("It runs on Node 16.", "wrong-version", "Node 16", ".nvmrc:1", "It runs on Node 20.11.0."),
    ("Python 3.9+", "wrong-version", "Python 3.9+", "pyproject.toml:2", "Python 3.11+"),
    ("**React** 17, with hooks", "wrong-version", "React** 17", "package.json:7", "**React** 18, with hooks"),
    ("`fastapi >= 0.104`", "wrong-version", "fastapi >= 0.104", "pyproject.toml:3", "`fastapi >= 0.115`"),
    ("Go 1.21", "wrong-version", "Go 1.21", "go.mod:3", "Go 1.24"),
    ("Edition 2021, MSRV 1.85", "wrong-version", "MSRV 1.85", "Cargo.toml:3", "Edition 2021, MSRV 1.88"),
    ("We use Poetry.", "wrong-tool", "Poetry", "uv.lock:1", "We use uv."),
    ("Run `poetry install`.", "wrong-tool", "poetry install", "uv.lock:1", "Run `uv sync`."),
    ("Package manager: npm", "wrong-tool", "npm", "pnpm-lock.yaml:1", "Package manager: pnpm"),
    ("Use `swr` for data.", "unknown-library", "swr", "package.json:6", None),
    ("Parse with the `qux` library.", "unknown-library", "qux", "Cargo.toml:1", None),
    ("`import { Foo, Bar } from '@/lib/bar'`", "unknown-name", "Foo", "src/lib/bar.ts:1", None),
    ("`from app.core.auth import log_in`", "unknown-name", "log_in", "app/core/auth.py:1", None),
    (
        "Call `read_row()` in `app/core/auth.py`.",
        "unknown-name",
        "app/core/auth.py",
        "app/core/rows.py:1",
        "Call `read_row()` in `app/core/rows.py`.",
    ),
    ("Two crates in `crates/`.", "wrong-count", "Two crates", None, None),
    ("No `go.mod` exists yet.", "exists-now", "go.mod", "go.mod:1", None),
]
QUIET = [
    "Add `test/new_language/test_new_language.py` and `src/{name}.rs`.",
    "Tests are in `test/new_language/test_new_language.py`.",
    "`backend/`\n  - `core/config.py` holds the settings",
    "Keys are in [it](local/keys.md).",
    "See `docs/private/notes.txt`.",
    "We will move it to `app/auth.py`.",
    "A handler, e.g. `app/auth.py`.",
    "Upstream has `app/auth.py`.",
    "Login was in `app/auth.py`.",
    "Run `npm run serve`, `make lint`, `make test-fast`, `just seed 3` and `pnpm tsc`.",
    "Run `npm run <script>`, and make sure of it. Run `cd ../other && make docs`.",
    "Never run `npm run verify`.",
    "Node 20, Python 3.12, Python 3.11+, React 18, React 16+, Go 1.24+ and Rust 2021.",
    "CI also tests Node 18. Since Python 3.8 it is so. Go 1.22+ routing is used. Go 2 steps back.",
    "Use pnpm, not npm. Run `npm run dev`, `npm install -g pnpm` and `uv sync`.",
    "`react ^18.0.0`",
    "FastAPI: a framework for building APIs with Python 3.7+.",
    "Use Jest for tests.",
    "Use `rg` to search, and never use `swr`.",
    "`import { Foo } from '@/lib'`, `import { Foo } from 'lib/bar'`",
    "Three crates in `crates/`.",
    "If `go.mod` does not exist, stop.",
    "Set up a package manager (npm, pip, etc.).",
    "Use Bun for the container.",
    "Use Go 1.22+'s loops.",
    "See [React 17 Modern Features](CLAUDE.md).",
    "**React 17 projects** need a shim. Node 16 users must upgrade.",
    "Use exception groups (Python 3.9+).",
    "Go 1.22+",
    "Pages are in React (9 chart components).",
    "Run `npm install left-pad`.",
    "| Lint | ESLint + react | ^9.39.4 |",
    "Python 3.12+",
    "Requires Python >= 3.12.",
    "Requires Go ≥ 1.22.",
    "Import `./lib/bar.js`.",
    "`from app.core.auth import SomeError`",
    "Read [it](src/[milestone]/tasks.md).",
    "Keep the Gateway v2 scanner small.",
    "Read [it](shop.wiki/Home.md).",
    "The former smoke test (which sent a message to each of the engines in turn and then waited, "
    "`npm run smoke`) and its many helpers for seeding, tracing and cleaning up were deleted.",
    "Build with React + react-scripts | ^18.2.0 / ^5.0.1",
    "One plugin pulls FastAPI 0.104, while we have FastAPI 0.115.",
]


def warnings(run):
    return [f for f in run("check", "--json").json if f["level"] == "warning"]


def listed(lines):
    return "# Project\n\n" + "".join(f"- {line}\n" for line in lines)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_false_claim_is_found_with_its_proof_and_corrected_where_the_value_is_known(
    end, write, run, root
):
    write({path: content.replace("\n", end) for path, content in CODE.items()})
    write({"CLAUDE.md": listed(words for words, *_ in WRONG).replace("\n", end)})
    commit(root)
    found = sorted(warnings(run), key=lambda finding: finding["line"])
    proofs = ["{path}:{line}".format(**f["proof"]) if "proof" in f else None for f in found]
    assert [(f["code"], f["ref"], p) for f, p in zip(found, proofs, strict=True)] == [
        row[1:4] for row in WRONG
    ]
    assert all(f["proof"]["quote"] in CODE[f["proof"]["path"]] for f in found if "proof" in f)
    before = tree(root)
    run("fix", *{finding["code"] for finding in found})
    assert text(root, "CLAUDE.md") == listed(new or old for old, *_, new in WRONG).replace("\n", end)
    assert len(warnings(run)) == sum(not new for *_, new in WRONG)
    run("undo")
    assert tree(root) == before


def test_what_is_true_or_is_no_claim_about_this_code_raises_nothing(write, run, root):
    write(CODE | {"CLAUDE.md": listed(QUIET) + "\n## Roadmap\n\n- Node 22, and `npm run verify`\n"})
    write({".claude/CLAUDE.md": "## Forbidden tools\n\n- Fetching with the `swr` library\n"})
    commit(root)
    assert [finding["message"] for finding in warnings(run)] == []


def test_a_list_of_files_that_are_mostly_absent_is_reported(write, run, root):
    names = "src/lib/pay.ts", "src/cart.ts", "src/orders.ts", "src/users.ts"
    write(CODE | {"CLAUDE.md": listed(f"`{name}`: logic" for name in names)})
    commit(root)
    assert [finding["ref"] for finding in warnings(run)] == list(names[1:])


def test_a_manifest_that_cannot_be_parsed_proves_nothing_and_hides_no_other(write, run, root):
    write(
        {"package.json": '{"scripts": {', "Makefile": "a:\n", "CLAUDE.md": "- `npm run dev`, `make docs`\n"}
    )
    commit(root)
    assert [finding["ref"] for finding in warnings(run)] == ["make docs"]


def test_places_with_several_versions_are_one_decision_and_each_keeps_its_statement(write, run, ws, root):
    notes = {
        f"memory/{name}.md": f"It runs on Python {minor}, with uv.\n"
        for name, minor in [("a", 3.11), ("b", 3.12)]
    }
    index = "- [A](memory/a.md) — Python 3.11\n- [B](memory/b.md)\n"
    write(
        notes
        | {
            "MEMORY.md": index,
            "CLAUDE.md": "- Python 3.10\n- Python 3.13\n",
            ".tool-versions": "python 3.13.1\n",
        }
    )
    commit(root)
    ws.scanner.scan()
    assert len({finding.cause for finding in ws.health.all("wrong-version")}) == 1
    assert sorted(each.holds for each in ws.drift.stated()) == [False] * 4 + [True]
    assert run("fix", "wrong-version").out == "Correct 4 claims\n"
    assert text(root, "memory/b.md") == "It runs on Python 3.13.1, with uv.\n"
    assert text(root, "CLAUDE.md") == "- Python 3.13.1\n- Python 3.13\n"


def test_a_change_to_the_requirements_counts_before_it_is_committed(write, run, root):
    write({"requirements.txt": "django==4.2\n", "CLAUDE.md": "- Django 4.2\n"})
    commit(root)
    assert warnings(run) == []
    write({"requirements.txt": "django==5.1.2\n"})
    assert [finding["code"] for finding in warnings(run)] == ["wrong-version"]


def test_a_route_an_output_and_an_unrelated_constant_are_not_taken_for_what_was_removed(write, run, root):
    old = {
        "tasks/a.py": "a = 1\n",
        "src/common.ts": "b\n",
        "backfill.py": "BATCH_SIZE = 5\n",
        "core/config.py": "c\n",
    }
    lines = (
        "`GET /tasks/{id}` gives one",
        "It generates `common.ts`",
        "Keep `BATCH_SIZE` low",
        "`backend/`\n  - `core/config.py`",
    )
    write(old | {"CLAUDE.md": listed(lines) + "\n## Backfill\n\n- Keep `BATCH_SIZE` high\n"})
    commit(root)
    git(root, "mv", "src/common.ts", "src/common.mts")
    git(root, "rm", "-r", "tasks", "backfill.py", "core")
    write({"backend/core/config.py": "c\n"})
    commit(root)
    assert [(finding["line"], finding["ref"]) for finding in warnings(run)] == [(11, "BATCH_SIZE")]


def test_a_name_that_lives_on_only_in_tests_comments_or_as_another_kind_is_gone(write, run, root):
    names = "in_tests", "in_comment", "in_string", "in_longer", "in_code"
    write(
        {
            "a.py": "".join(f"def {n}(): ...\n" for n in names),
            "CLAUDE.md": listed(f"Call `{n}()`" for n in names),
        }
    )
    commit(root)
    left = "# in_comment()\nlog('in_string')\nin_longer_name()\nfrom b import in_code\n"
    write({"a.py": left, "tests/test_a.py": "in_tests()\n"})
    commit(root)
    assert sorted(finding["ref"] for finding in warnings(run)) == sorted(names[:-1])


def test_a_programs_own_option_and_subcommand_are_missing_but_not_anothers(write, run, root):
    source = 'p.add_argument("--stat")\ns.add_parser("auth")\n'
    lines = "Run `tool --stat`", "Run `tool auth`", "Run `git diff --stat` and `gh auth`"
    write({"tool.py": source, "CLAUDE.md": listed(lines)})
    commit(root)
    write({"tool.py": "\n"})
    commit(root)
    assert sorted((finding["line"], finding["ref"]) for finding in warnings(run)) == [
        (3, "--stat"),
        (4, "auth"),
    ]


RULE = "- Always go through `read_a()`, `read_b()` and `read_c()`. They take the lock.\n"


def lose(write, root, memory, *names):
    source = [f"def read_{letter}(): ...\n" for letter in "abcdef"]
    write({"a.py": "".join(source)} | memory)
    commit(root)
    write({"a.py": "".join(line for line in source if line[9] not in names)})
    commit(root)


def test_a_dead_name_leaves_its_list_and_the_rule_stays(write, run, root):
    lose(write, root, {"CLAUDE.md": RULE + "- `read_b()`: reads a b\n"}, "b")
    assert [finding["fixes"][0] for finding in warnings(run)] == ["trim", "trim"]
    run("fix", "missing-name", "--with", "trim")
    assert text(root, "CLAUDE.md") == RULE.replace(", `read_b()`", "")


def test_removing_a_passage_says_what_else_goes(write, run, root):
    lose(write, root, {"CLAUDE.md": RULE}, "b")
    outcome = run("fix", "missing-name", "--with", "remove-passage", "--dry-run")
    assert "also removes what it says of read_a(), read_c()" in outcome.out + outcome.err


ACCOUNT = """---
name: importer
---
# The importer

Rows came in twice, and we traced it to `read_a`.

## The fix

It turned out that `read_b` and `read_c` shared a cursor. We patched `read_d`.
"""


def test_an_account_of_finished_work_is_one_decision_and_stays_history_in_a_clone(write, run, root, tmp_path):
    lose(write, root, {"MEMORY.md": "- [A](memory/a.md)\n", "memory/a.md": ACCOUNT}, *"abcd")
    (item,) = run("inbox", "--json").json
    assert (item["title"], item["actions"][0]["name"]) == (
        "a.md reads as history: 4 dead citations",
        "keep-as-history",
    )
    assert len(warnings(run)) == 1
    run("inbox", "apply", item["id"])
    assert text(root, "memory/a.md") == ACCOUNT.replace("importer\n\n", f"importer\n\n{HISTORY_MARK}\n\n")
    commit(root)
    git(tmp_path, "clone", root, "clone")
    assert run("check", "--json", "--code", "missing-name", at=tmp_path / "clone").json == []


def test_a_section_kept_as_history_leaves_the_others_checked(write, run, root):
    lose(write, root, {"CLAUDE.md": "# P\n\n## One\nUse `read_a`.\n\n## Two\n\nUse `read_b`.\n"}, *"ab")
    assert 'all under "One" is past: 1 passage' in run("fix", "CLAUDE.md:4", "--with", "keep-as-history").err
    assert [finding["ref"] for finding in warnings(run)] == ["read_b"]


def test_only_a_rename_that_needs_no_judgement_is_sure(write, ws, root):
    body = "".join(f"print({n})\n" for n in range(20))
    moves = {"a/moved.py": "b/moved.py", "a/shelved.py": "archive/shelved.py", "a/both.py": "b/both.py"}
    lines = "See a/moved.py", "See a/shelved.py", "See a/both.py and b/both.py", "See a/alike.py"
    write({old: body + old * 50 for old in moves} | {"a/alike.py": body, "CLAUDE.md": listed(lines)})
    commit(root)
    git(root, "rm", "-r", "a")
    write({new: body + old * 50 for old, new in moves.items()} | {"b/other.py": body + "x\n"})
    commit(root)
    ws.scanner.scan()
    found = sorted(ws.health.all("missing-path"), key=lambda finding: finding.line)
    assert [(f.usual, f.sure) for f in found] == [("rewrite", True), *[("rewrite", False)] * 3]


@pytest.mark.parametrize(
    "line",
    ["Migrate gate.ts to proxy.ts.", "Replace `web/gate.ts` with `web/proxy.ts`.", "gate.ts → proxy.ts"],
)
def test_a_passage_that_tells_of_a_move_is_not_rewritten_into_nonsense(write, run, root, line):
    write(
        {"web/gate.ts": "check()\n", "CLAUDE.md": f"- {line}\n- Add each route in `web/gate.ts` to `a.ts`.\n"}
    )
    commit(root)
    git(root, "mv", "web/gate.ts", "web/proxy.ts")
    assert [f["line"] for f in run("check", "--json", "--code", "missing-path").json] == [2]


@pytest.mark.parametrize(
    ("body_goes_to", "other", "now"),
    [
        ("db/schema/core.ts", "db/schema/index.ts", "db/schema/"),
        ("db/schema/index.ts", "db/schema/core.ts", "db/schema/index.ts"),
        ("db/schema/core.ts", "db/schema/more.ts", "db/schema/core.ts"),
        ("db/tables.ts", "db/schema/index.ts", "db/tables.ts"),
        (None, "db/schema/index.ts", "db/schema/"),
    ],
)
def test_a_module_that_was_split_into_a_folder_is_followed_to_that_folder(
    write, run, root, body_goes_to, other, now
):
    body = "".join(f"table({n})\n" for n in range(20))
    write({"db/schema.ts": body, "CLAUDE.md": "- Tables are in `db/schema.ts`.\n"})
    commit(root)
    git(root, "rm", "db/schema.ts")
    write({other: "export {}\n"} | ({body_goes_to: body} if body_goes_to else {}))
    commit(root, "2026-02-03T10:00:00Z")
    assert run("fix", "missing-path").code == 0
    assert (root / "CLAUDE.md").read_text() == f"- Tables are in `{now}`.\n"


@pytest.mark.parametrize(
    ("source", "level"), [("watch('srv/fns/db.ts')", "hint"), ("// watch('srv/fns/db.ts')", "warning")]
)
def test_a_removed_path_that_the_program_still_spells_gets_only_a_hint(write, run, root, source, level):
    write({"srv/fns/db.ts": "open()\n", "kit/watch.ts": source, "CLAUDE.md": "- It watches `srv/fns/`.\n"})
    commit(root)
    git(root, "rm", "srv/fns/db.ts")
    assert [f["level"] for f in run("check", "--json").json if "ref" in f] == [level]


def test_a_skill_from_elsewhere_is_checked_only_against_its_own_folder(write, run, root):
    body = "Run `npm run verify`, and read [more](references/more.md).\n"
    foreign = "See `app/auth.py`, `app/models/user.py` and `app/api/deps.py`.\n"
    skills = {"own": ("", ""), "licensed": ("license: MIT\n", ""), "copied": ("", foreign)}
    for name, (field, more) in skills.items():
        header = f"---\nname: {name}\ndescription: D\n{field}---\n"
        write({f".claude/skills/{name}/SKILL.md": header + body + more})
    write(CODE)
    commit(root)
    found = (f for f in run("check", "--json").json if f["code"].startswith("unknown-"))
    assert sorted((f["path"].split("/")[2], f["code"], f["level"]) for f in found) == [
        ("copied", "unknown-path", "hint"),
        ("licensed", "unknown-path", "hint"),
        ("own", "unknown-path", "hint"),
        ("own", "unknown-script", "warning"),
    ]


def test_a_dead_folder_leaves_a_drawing_with_its_files_and_a_dead_command_with_its_comment(write, run, root):
    folder, command = "├── old/  # Jobs\n│   ├── a.py\n│   └── b.py\n", "# Seed it\n./seed.sh\n"
    page = f"```\nsrc/\n{folder}└── c.py\n```\n\n```sh\n{command}\n# List it\nls\n```\n"
    write(
        {"src/old/a.py": "a\n", "src/old/b.py": "b\n", "src/c.py": "c\n", "seed.sh": "d\n", "CLAUDE.md": page}
    )
    commit(root)
    git(root, "rm", "-r", "src/old", "seed.sh")
    run("fix", "missing-path", "--with", "trim")
    assert text(root, "CLAUDE.md") == page.replace(folder, "").replace(command, "")


MARKED = """# P

Lock it with `db.read_a(1)` before `read_b()`{0}. See [jobs/](mdc:jobs/) and [it](no/guide.md){1}.

| Step | Call |
|---|---|
| One | then `read_a()` twice, as `read_a()` says{2} |

```ts
import {{ Foo }} from '@/lib/bar'{3}
```

```
src/
└── moved.py{4}
```
"""


def test_what_cannot_leave_its_sentence_is_named_in_one_remark_that_settles_it(write, run, root):
    write({"src/lib/bar.ts": "Bar\n", "jobs/a.sh": "a\n", "src/moved.py": "m = 1\n"})
    lose(write, root, {"CLAUDE.md": MARKED.format(*[""] * 5)}, *"ab")
    git(root, "rm", "-r", "jobs")
    git(root, "mv", "src/moved.py", "moved.py")
    codes = {finding["code"] for finding in warnings(run)}
    assert run("fix", *codes, "unknown-name", "--with", "trim").err == ""
    gone = (f" (not in the code: {names})" for names in ("read_a, read_b", "jobs/, no/guide.md", "read_a"))
    remarks = *gone, "  // not in the code: Foo", "  # moved to moved.py"
    assert text(root, "CLAUDE.md") == MARKED.format(*remarks)
    assert warnings(run) == []


def test_a_timeline_entry_is_checked_and_corrected_in_a_new_version(write, run, ws, root):
    write(CODE | {"CLAUDE.md": "- Be brief\n"})
    commit(root)
    summary = "All rows pass through app/core/rows.py.\n\nIt needs Node 16."
    run("timeline", "add", "rows", "--title", "One reader", "--summary", summary)
    run("timeline", "add", "old", "--title", "Old", "--summary", summary, "--status", "reverted")
    write({"docs/adr/0001-rows.md": f"# 1. Rows\n\n## Status\n\nAccepted\n\n## Decision\n\n{summary}\n"})
    assert run("timeline", "adopt", "--under", "docs", "--occurred", "2026-01-01").code == 0
    git(root, "mv", "app/core/rows.py", "app/rows.py")
    assert sorted((f["code"], f["id"]) for f in warnings(run)) == [
        ("missing-path", "rows"),
        ("wrong-version", "rows"),
    ]
    assert run("fix", "missing-path", "wrong-version").err == ""
    head = ws.ledger.head("rows")
    assert (head.number, head.entry.summary) == (
        2,
        "All rows pass through app/rows.py.\n\nIt needs Node 20.11.0.",
    )
    assert warnings(run) == []


def test_a_library_that_left_the_manifest_is_unknown_whatever_its_name(write, run, root):
    write(
        {
            "package.json": '{"dependencies": {\n"wombat": "^2.1.0"\n}}\n',
            "CLAUDE.md": "- Use `wombat` and `rg`\n",
        }
    )
    commit(root)
    write({"package.json": '{"dependencies": {\n}}\n'})
    commit(root)
    assert [(finding["code"], finding["ref"]) for finding in warnings(run)] == [("unknown-library", "wombat")]


def test_a_dead_name_stays_in_a_denial_and_later_ones_join_its_remark(write, run, root):
    denial = "No test calls `read_a()`, `read_b()` or `keep()` from `old/x.py`{}.\n"
    write({"old/x.py": "x = 1\n"})
    lose(write, root, {"CLAUDE.md": denial.format("")}, "a")
    run("fix", "missing-name", "--with", "trim")
    git(root, "rm", "old/x.py")
    run("fix", "missing-path", "--with", "trim")
    assert text(root, "CLAUDE.md") == denial.format(" (not in the code: read_a, old/x.py)")


@pytest.mark.parametrize(
    ("file", "page", "level"),
    [
        ("layout", "# Layout\n\nSee `old/x.py`.\n", "warning"),
        ("layout", "# Recommended layout\n\nSee `old/x.py`.\n", "hint"),
        ("layout", "# Layout\n\n```python\n# old/x.py\n```\n", "hint"),
        ("layout", "# Layout\n\n```ts\nimport { Foo } from '@/lib/bar'\n```\n", "hint"),
        ("layout", "# Layout\n\n- [x] Write `old/x.py`\n", "hint"),
        ("layout", "# Layout\n\n- `old/x.py`: the models (when applicable)\n", "hint"),
        ("layout", "# News (apps/news/)\n\nSee `old/x.py`.\n", "hint"),
        ("layout", "# Library (src/lib/)\n\nSee `old/x.py`.\n", "warning"),
        ("restructure_2025", "# Layout\n\nSee `old/x.py`.\n", "hint"),
        ("phase2_details", "# Layout\n\nSee `old/x.py`.\n", "hint"),
        ("ui_migration", "# Layout\n\nSee `old/x.py`.\n", "hint"),
        ("web42_login", "# Layout\n\nSee `old/x.py`.\n", "hint"),
        ("login_review", "# Layout\n\nSee `old/x.py`.\n", "hint"),
        ("layout", "# Slow starts (found 2026-03-18 in staging)\n\nSee `old/x.py`.\n", "hint"),
        ("layout", "# Layout (as of 2026-03-18)\n\nSee `old/x.py`.\n", "warning"),
        ("layout", "# Layout\n\n- Modules are in snake_case (`old/x.py`)\n", "hint"),
        ("layout", "# Correct file names\n\n- `old/x.py`\n", "hint"),
        ("layout", "# Layout\n\n- `old/x.py` is deprecated\n", "hint"),
        ("layout", "# Layout\n\n- Search works like `old/x.py`\n", "hint"),
        ("layout", "# Layout\n\n- Views need no `old/x.py`\n", "hint"),
        ("layout", "# Layout\n\n- On an empty key, `old/x.py` asks for one\n", "warning"),
        ("layout", "# Layout\n\n- Read `old/x.py` if it exists\n", "hint"),
        ("layout", "# Layout (Nov 2025)\n\n## Models\n\nSee `old/x.py`.\n", "hint"),
        ("layout", "Added the models.\n\nSee `old/x.py`.\n", "hint"),
        ("layout", "# Layout\n\n- Models must not import `old/x.py`\n", "hint"),
        ("layout", "# Layout\n\n- Read [it](docs/guide.md), which is optional\n", "hint"),
        ("layout", "# Layout\n\n- Each package has its `old/`\n", "hint"),
        ("layout", "# Layout\n\n- `old/`: the models\n", "warning"),
        ("layout", "# Layout\n\n- `old/x.py` (in the ops repo) files it\n", "hint"),
        ("layout", "# Layout\n\n- Parsing is in `parser/lib.rs`\n", "hint"),
    ],
)
def test_examples_advice_and_notes_on_one_job_get_only_hints(write, run, root, file, page, level):
    code = {"old/x.py": "x = 1\n", "src/lib/bar.ts": "Bar\n", "parser/src/lib.rs": "parse\n"}
    write(code | {f".serena/memories/{file}.md": page})
    commit(root)
    git(root, "rm", "old/x.py")
    assert [f["level"] for f in run("check", "--json").json if "ref" in f] == [level]


@pytest.mark.parametrize(
    ("path", "old", "left", "gone"),
    [
        ("a.js", 'get("IT_LOCALE")\n', {}, True),
        ("a.js", '// such as "IT_LOCALE"\n', {}, False),
        ("a.js", 'get("IT_LOCALE")\n', {".env.example": "# IT_LOCALE=x\n"}, False),
        ("venv/Lib/site-packages/a.py", 'IT_LOCALE = "x"\n', {}, False),
    ],
)
def test_a_variable_is_gone_only_if_the_projects_own_code_had_it(write, run, root, path, old, left, gone):
    write({path: old + "keep()\n", "CLAUDE.md": "- Set `IT_LOCALE` first.\n"} | left)
    commit(root)
    write({path: "keep()\n"})
    commit(root)
    assert len(warnings(run)) == gone


@pytest.mark.parametrize(("file", "level"), [("CLAUDE.md", "warning"), (".claude/rules/stock.md", "hint")])
def test_a_long_rule_that_names_little_of_this_project_gets_only_hints(write, run, root, file, level):
    write({"old/x.py": "x = 1\n", file: "- See `old/x.py`.\n" + "".join(f"- Tip {n}\n" for n in range(70))})
    commit(root)
    git(root, "rm", "old/x.py")
    assert [f["level"] for f in run("check", "--json").json if "ref" in f] == [level]


@pytest.mark.parametrize(
    "page",
    [
        "```sh\ntouch a.md \\\n  old/x.py\n```\n",
        "- Export `DOCKER_BUILDKIT` first.\n",
        "- We force `ajv@8`, and one plugin wants `ajv@6`.\n",
        "- Each feature has a `<feature>x.py`.\n",
        "```sh\nBASE_REF=$(git describe)\n```\n",
        "- Run `pnpm ajv`.\n",
        "**Files modified**:\n- `old/x.py`\n",
        "- See [old/x.py](./package.json), and [`x.py`](https://example.com/x.py).\n",
        "```sh\ngit add old/x.py\n```\n",
    ],
)
def test_what_is_made_or_belongs_to_a_tool_is_no_claim(write, run, root, page):
    manifest = '{"dependencies": {"ajv": "8.12.0"}, "scripts": {\n%s}}'
    source = 'get("DOCKER_BUILDKIT", "BASE_REF")\n'
    write({"old/x.py": source, "package.json": manifest % '"ajv": "ajv"', "CLAUDE.md": page})
    commit(root)
    write({"package.json": manifest % ""})
    git(root, "rm", "old/x.py")
    assert warnings(run) == []


@pytest.mark.parametrize(
    ("folder", "subject", "sure"),
    [
        ("web", "Tidy", True),
        ("web", "Keep the legacy page", False),
        ("ui-old", "Tidy", False),
        ("completed-work", "Tidy", False),
        ("temp", "Tidy", False),
        ("ui.bk", "Tidy", False),
    ],
)
def test_a_move_that_retires_a_file_is_not_followed_unasked(write, run, root, folder, subject, sure):
    write({"ui/page.js": "draw()\n", "CLAUDE.md": "- Match `ui/page.js`.\n"})
    commit(root)
    git(root, "mv", "ui", folder)
    commit(root, "2026-02-03T10:00:00Z", subject)
    (item,) = run("inbox", "--json").json
    assert (item["actions"][0]["name"], item["actions"][0]["sure"]) == ("rewrite", sure)


@pytest.mark.parametrize(("old", "more"), [(".kit", ""), ("ui", "- They will go to `web/page.js`.\n")])
def test_a_move_out_of_a_tools_folder_or_one_that_is_told_of_is_not_sure(write, run, root, old, more):
    write({f"{old}/page.js": "draw()\n", "CLAUDE.md": f"- Match `{old}/page.js`.\n{more}"})
    commit(root)
    git(root, "mv", old, "web")
    commit(root, "2026-02-03T10:00:00Z")
    (item,) = run("inbox", "--json").json
    assert (item["actions"][0]["name"], item["actions"][0]["sure"]) == ("rewrite", False)


@pytest.mark.parametrize(("source", "level"), [('open("tables/" + name)\n', "hint"), ("pass\n", "warning")])
def test_data_that_the_program_still_makes_gets_only_a_hint(write, run, root, source, level):
    write({"tables/sales.db": "rows", "app.py": source, "CLAUDE.md": "- `tables/`: all rows\n"})
    commit(root)
    git(root, "rm", "tables/sales.db")
    assert [f["level"] for f in run("check", "--json").json if "ref" in f] == [level]


@pytest.mark.parametrize(("old", "level"), [("web/server.js", "warning"), ("stub/server.js", "hint")])
def test_a_name_that_the_build_still_makes_is_not_taken_for_a_removed_namesake(write, run, root, old, level):
    start = 'CMD ["node", "server.js"]\n'
    write({old: "listen()\n", "web/Dockerfile": start, "web/CLAUDE.md": "- The image starts `server.js`.\n"})
    commit(root)
    git(root, "rm", old)
    assert [f["level"] for f in run("check", "--json").json if "ref" in f] == [level]


@pytest.mark.parametrize(("new", "sure"), [("hono/lib/mark.ts", True), ("http/src/mark.ts", False)])
def test_a_file_that_left_the_folder_of_its_text_is_not_followed_unasked(write, ws, root, new, sure):
    write({"hono/src/mark.ts": "mark()\n", "hono/src/a.ts": "", new + ".map": ""})
    write({"hono/CLAUDE.md": "- `src/mark.ts` marks a class.\n"})
    commit(root)
    git(root, "mv", "hono/src/mark.ts", new)
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("missing-path")] == [sure]


@pytest.mark.parametrize(("file", "level"), [("CLAUDE.md", "warning"), (".serena/memories/a.md", "hint")])
def test_a_note_may_name_a_library_that_is_only_thought_of(write, run, root, file, level):
    write({"package.json": json.dumps(PACKAGE), file: "- Use `swr` for data.\n"})
    commit(root)
    assert [f["level"] for f in run("check", "--json").json if "ref" in f] == [level]


@pytest.mark.parametrize(
    ("new", "source", "sure"),
    [
        ("web", "pass\n", True),
        ("ui-v2", "pass\n", False),
        ("alpha", "pass\n", False),
        ("web", 'copy("ui/page.js")\n', False),
    ],
)
def test_a_move_beside_another_version_or_one_that_the_code_ignores_is_not_sure(
    write, run, root, new, source, sure
):
    write({"ui/page.js": "draw()\n", "install.py": source, "CLAUDE.md": "- Match `ui/page.js`.\n"})
    commit(root)
    git(root, "mv", "ui", new)
    commit(root, "2026-02-03T10:00:00Z")
    (item,) = run("inbox", "--json").json
    assert (item["actions"][0]["name"], item["actions"][0]["sure"]) == ("rewrite", sure)


@pytest.mark.parametrize(
    ("new", "sure"), [("ui/view.js", True), ("web/page.js", True), ("web/view.js", False)]
)
def test_a_file_with_both_a_new_place_and_a_new_name_is_not_followed_unasked(write, run, root, new, sure):
    write({"ui/page.js": "draw()\n", "web/a.js": "a()\n", "CLAUDE.md": "- Match `ui/page.js`.\n"})
    commit(root)
    git(root, "mv", "ui/page.js", new)
    (item,) = run("inbox", "--json").json
    assert (item["actions"][0]["name"], item["actions"][0]["sure"]) == ("rewrite", sure)


def test_a_skill_is_warned_of_a_rename_and_only_hinted_at_a_removal(write, run, root):
    skill = "---\nname: s\ndescription: D\n---\n- Read `src/a.py`.\n- Read `src/b.py`.\n"
    write({"src/a.py": "a = 1\n", "src/b.py": "print(2)\n", ".claude/skills/s/SKILL.md": skill})
    commit(root)
    git(root, "mv", "src/a.py", "src/c.py")
    git(root, "rm", "src/b.py")
    found = {f["ref"]: f["level"] for f in run("check", "--json").json if "ref" in f}
    assert found == {"src/a.py": "warning", "src/b.py": "hint"}


SKILL = ".claude/skills/s/SKILL.md"


@pytest.mark.parametrize(
    ("file", "page", "sure", "after"),
    [
        ("a/b/CLAUDE.md", "See [it](../../ui/page.js).", True, "See [it](../../web/ui/page.js)."),
        ("a/b/CLAUDE.md", "See [it](../ui/page.js).", True, "See [it](../../web/ui/page.js)."),
        ("a/b/CLAUDE.md", "See [it](ui/page.js).", False, "See [it](web/ui/page.js)."),
        ("a/b/CLAUDE.md", "Styles are in `ui/all.css`.", False, "Styles are in `web/ui/all.css`."),
        ("CLAUDE.md", "Never touch `ui/page.js`.", False, "Never touch `web/ui/page.js`."),
        ("CLAUDE.md", "Run `node ui/page.js`.", False, "Run `node web/ui/page.js`."),
        ("CLAUDE.md", "See `ui/page.js:12`.", False, "See `web/ui/page.js:12`."),
        ("CLAUDE.md", "Added tests.\n\n- `ui/page.js`", False, "Added tests.\n\n- `web/ui/page.js`"),
        (SKILL, "Work in `web/`.\n\nRead `ui/page.js`.", False, "Work in `web/`.\n\nRead `web/ui/page.js`."),
        (SKILL, "Read `ui/page.js`.", True, "Read `web/ui/page.js`."),
        (SKILL, "```\nui/page.js:34 is slow\n```", False, "```\nweb/ui/page.js:34 is slow\n```"),
    ],
)
def test_a_rewrite_is_sure_only_where_one_reading_is_possible(write, ws, run, root, file, page, sure, after):
    header = "---\nname: s\ndescription: D\n---\n" * (file == SKILL)
    write(
        {"ui/page.js": "draw()\n", "ui/all.css": "a {}\n", "admin/ui/all.css": "", file: f"{header}{page}\n"}
    )
    commit(root)
    (root / "web").mkdir()
    git(root, "mv", "ui", "web/ui")
    commit(root, "2026-02-03T10:00:00Z")
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("missing-path")] == [sure]
    run("fix", "missing-path")
    assert text(root, file) == f"{header}{after}\n"


def test_a_rewrite_below_a_notice_of_generated_text_is_left_to_its_tool(write, run, root):
    page = "- See `ui/page.js`.\n\n<!-- AUTO-GENERATED BELOW — do not edit -->\n\n# Uses\n\n- {}/page.js\n"
    write({"ui/page.js": "draw()\n", "CLAUDE.md": page.format("ui")})
    commit(root)
    git(root, "mv", "ui", "web")
    assert run("inbox", "apply", "--sure").code == 0
    assert text(root, "CLAUDE.md") == page.replace("ui/", "web/").format("ui")
    assert "is generated" in run("fix", "missing-path").err


@pytest.mark.parametrize(("folder", "sure"), [("web", True), ("_archive", False)])
def test_a_rules_glob_does_not_follow_its_files_into_an_archive_unasked(write, run, root, folder, sure):
    write({"ui/page.js": "draw()\n", ".claude/rules/ui.md": '---\npaths: ["ui/**"]\n---\n- Be brief.\n'})
    commit(root)
    git(root, "mv", "ui", folder)
    commit(root, "2026-02-03T10:00:00Z")
    (item,) = run("inbox", "--json").json
    assert (item["findings"][0]["code"], item["actions"][0]["sure"]) == ("never-loads", sure)


@pytest.mark.parametrize(("ignore", "count"), [("/src/made/client\n", 0), ("", 1)])
def test_a_folder_whose_contents_git_now_ignores_is_not_missing(write, run, root, ignore, count):
    write({"src/made/client/a.ts": "a()\n", "src/b.ts": "b()\n", "CLAUDE.md": "- Import from `src/made/`.\n"})
    commit(root)
    git(root, "rm", "-r", "src/made")
    write({".gitignore": ignore or "x\n"})
    assert len(warnings(run)) == count


@pytest.mark.parametrize(
    ("old", "new", "cited", "sure"),
    [
        ("docs/plan.md", "web/docs/plan.md", "docs/plan.md", True),
        ("docs/plan.md", "docs/spring/plan.md", "docs/plan.md", False),
        ("effects/mod.rs", "src/signals/mod.rs", "effects/mod.rs", False),
        ("kit/.agent/go.sh", "kit/.claude/go.sh", ".agent/go.sh", False),
    ],
)
def test_a_document_in_a_new_folder_or_a_file_of_another_tool_is_not_sure(
    write, ws, root, old, new, cited, sure
):
    write({old: "Some words.\n", "CLAUDE.md": f"- Read `{cited}`.\n"})
    commit(root)
    git(root, "rm", old)
    write({new: "Some words.\n"})
    commit(root, "2026-02-03T10:00:00Z")
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("missing-path")] == [sure]


@pytest.mark.parametrize(("name", "count"), [("CartView", 1), ("MyComponent", 0), ("my_handler", 0)])
def test_a_placeholder_is_not_the_name_that_the_code_once_had(write, run, root, name, count):
    write({"a.py": f"def {name}(): ...\nkeep()\n", "CLAUDE.md": f"- Pass `{name}` to the page.\n"})
    commit(root)
    write({"a.py": "keep()\n"})
    commit(root)
    assert len(warnings(run)) == count


@pytest.mark.parametrize(("words", "refs"), [("--filter cli test", []), ("--filter web cli", ["cli"])])
def test_the_value_of_an_option_is_not_taken_for_a_script(write, run, root, words, refs):
    scripts = '{\n  "scripts": {\n%s    "test": "vitest"\n  }\n}\n'
    write({"package.json": scripts % '    "cli": "node cli.js",\n', "CLAUDE.md": f"- Run `pnpm {words}`.\n"})
    commit(root)
    write({"package.json": scripts % ""})
    commit(root)
    assert [finding["ref"] for finding in warnings(run)] == refs


def test_a_package_keeps_its_name_when_its_folder_moves(write, run, root):
    page = "- Buttons come from `@shop/ui`.\n- Colours are in `packages/shop/ui/`.\n"
    write({"packages/shop/ui/package.json": '{"name": "@shop/ui"}\n', "CLAUDE.md": page})
    commit(root)
    git(root, "mv", "packages/shop/ui", "packages/ui")
    assert [f["ref"] for f in run("check", "--json").json if "ref" in f] == ["packages/shop/ui/"]


@pytest.mark.parametrize(("new", "sure"), [("src/views", True), ("kit/views", False)])
def test_an_alias_does_not_follow_a_file_out_of_its_folder_unasked(write, ws, root, new, sure):
    write({"src/ui/page.js": "draw()\n", "CLAUDE.md": "- See `@/ui/page.js`.\n"})
    commit(root)
    git(root, "rm", "src/ui/page.js")
    write({f"{new}/page.js": "draw()\n"})
    commit(root, "2026-02-03T10:00:00Z")
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("missing-path")] == [sure]


@pytest.mark.parametrize("refilled", [False, True])
def test_a_folder_that_now_holds_other_files_is_not_followed_unasked(write, ws, root, refilled):
    write({"cmd/api/list.go": "list()\n", "CLAUDE.md": "- The lists are served by `cmd/api/`.\n"})
    write({"cmd/api/item.go": "item()\n"})
    commit(root)
    git(root, "mv", "cmd", "internal")
    commit(root, "2026-02-03T10:00:00Z")
    write({"internal/api/users.go": "ban(user)\n"})
    if refilled:
        git(root, "rm", "internal/api/list.go", "internal/api/item.go")
    commit(root, "2026-03-03T10:00:00Z")
    ws.scanner.scan()
    assert [finding.sure for finding in ws.health.all("missing-path")] == [not refilled]


def test_a_folder_with_one_file_left_in_it_is_not_followed_unasked(write, ws, root):
    write({"src/parts/left.tsx": "left()\n", "CLAUDE.md": "- Components are in `src/parts/`.\n"})
    commit(root)
    git(root, "mv", "src", "app")
    ws.scanner.scan()
    assert [(f.suggestion, f.sure) for f in ws.health.all("missing-path")] == [("app/parts/", False)]


@pytest.mark.parametrize(("folder", "other"), [("src", "docs/main.ts"), ("src/core", "src/core/main.ts")])
def test_a_rules_glob_is_not_widened_unasked(write, ws, root, folder, other):
    rule = '---\npaths: ["src/lib/**"]\n---\n- Be brief.\n'
    write({"src/lib/a.ts": "a()\n", "src/lib/b.ts": "b()\n", other: "", ".claude/rules/lib.md": rule})
    commit(root)
    git(root, "mv", "src/lib/a.ts", "src/lib/b.ts", folder)
    commit(root, "2026-02-03T10:00:00Z")
    ws.scanner.scan()
    assert [(f.usual, f.sure) for f in ws.health.all("never-loads")] == [("follow-rename", False)]


def test_one_stray_file_does_not_widen_a_glob_that_follows_the_others(write, run, root):
    rule = '---\npaths: ["src/ui/**"]\n---\n- Be brief.\n'
    write({f"src/ui/lib/{name}.ts": f"{name}()\n" for name in "abcdef"} | {".claude/rules/ui.md": rule})
    write({"src/shared/types.ts": "types()\n"})
    commit(root)
    git(root, "mv", "src/ui/lib/a.ts", "src/shared")
    commit(root, "2026-02-03T10:00:00Z")
    (root / "app").mkdir()
    git(root, "mv", "src", "app")
    commit(root, "2026-03-03T10:00:00Z")
    assert run("fix", "never-loads").code == 0
    assert (root / ".claude/rules/ui.md").read_text() == rule.replace("src/", "app/src/")


def test_a_folder_that_was_split_is_not_followed_unasked(write, ws, root):
    write({f"old/util/{name}.go": f"{name}()\n" for name in "abc"} | {"CLAUDE.md": "- See `old/util/`.\n"})
    write({"cli/main.go": "main()\n"})
    commit(root)
    git(root, "mv", "old/util/c.go", "cli")
    git(root, "mv", "old", "core")
    commit(root, "2026-02-03T10:00:00Z")
    ws.scanner.scan()
    assert [(f.suggestion, f.sure) for f in ws.health.all("missing-path")] == [("core/util/", False)]


@pytest.mark.parametrize(
    ("page", "sure"),
    [
        ("- Serve `ui/app/page.js`.", True),
        ("- Serve `ui/app/page.js` with `serve ./ui`.", False),
        ("## Files in `ui/app/`\n\n- `ui/app/page.js`", False),
        ("- It is the app's own, in `ui/app/page.js`.", False),
        ("- `draw()` is in `ui/app/page.js`, beside `ui/app/a.js`.", True),
        ("- Vai para `web` na T-9 (`ui/app/page.js`).", False),
        ("- `Effect` is in `ui/app/page.js`.", False),
        ("- See `ui/app/page.js::Effect`.", False),
        ("## Before the rewrite\n\n- See `ui/app/page.js`.", False),
        ("- See `ui/app/page.js`.\n- Run `node ui/app/page.js`.", False),
        ("- It generates the page as `ui/app/page.js`.", False),
        ("- See [ui/app/page.js](ui/app/page.js#L3).", False),
        ("- See [app/page.js](ui/app/page.js#L3).", False),
    ],
)
def test_a_rewrite_is_not_sure_if_the_words_around_it_would_then_mislead(write, ws, root, page, sure):
    write({"ui/app/page.js": "draw()\n", "ui/app/a.js": "a()\n", "web/b.js": "", "CLAUDE.md": f"{page}\n"})
    commit(root)
    git(root, "mv", "ui/app/page.js", "web")
    ws.scanner.scan()
    assert {finding.sure for finding in ws.health.all("missing-path")} == {sure}


@pytest.mark.parametrize(("new", "count"), [("BuildSkills", 0), ("makeTools", 1)])
def test_a_go_function_that_is_now_exported_is_not_gone(write, run, root, new, count):
    write({"a.go": "func buildSkills() {}\n", "CLAUDE.md": "- `buildSkills()` lists the tools.\n"})
    commit(root)
    write({"a.go": f"func {new}() {{}}\n"})
    commit(root)
    assert len(warnings(run)) == count


@pytest.mark.parametrize("start", ["", "packages/ui/"])
def test_a_corrected_path_starts_where_the_wrong_one_did(write, run, root, start):
    page = f"- See `{start}tests/%sGroup.test.ts`.\n"
    write({"packages/ui/tests/group/Group.test.ts": "test()\n", "packages/ui/CLAUDE.md": page % ""})
    commit(root)
    run("fix", "unknown-path")
    assert text(root, "packages/ui/CLAUDE.md") == page % "group/"


def test_a_remark_names_nothing_that_went_with_its_file(write, run, root):
    page = "See `ui/page.ts` (`savePage`) and `ui/sheet.ts` (`saveSheet`) for the pattern.\n"
    code = {"ui/page.ts": "function savePage() {}\nkeep()\n", "ui/sheet.ts": "function saveSheet() {}\n"}
    write(code | {"CLAUDE.md": page})
    commit(root)
    git(root, "rm", "ui/sheet.ts")
    write({"ui/page.ts": "keep()\n"})
    commit(root)
    run("fix", "missing-path", "missing-name", "--with", "trim")
    assert text(root, "CLAUDE.md") == (
        "See `ui/page.ts` (`savePage`) for the pattern (not in the code: savePage).\n"
    )


def test_a_name_between_chinese_words_is_mended_and_part_of_a_longer_name_is_none(write, run, root):
    page = "- 先调用load_rows再保存。\n- 由 `check_位分配` 锁死。\n"
    write({"a.py": "def load_rows(): ...\ndef check_位分配(): ...\nkeep()\n", "CLAUDE.md": page})
    commit(root)
    write({"a.py": "keep()\n", "tests/test_a.py": "def check_位分配(): ...\n"})
    commit(root)
    assert [finding["ref"] for finding in warnings(run)] == ["load_rows"]
    assert run("fix", "missing-name", "--with", "trim").code == 0
    assert text(root, "CLAUDE.md") == page.replace("保存", "保存 (not in the code: load_rows)")


def test_a_name_with_its_words_in_another_order_is_corrected_and_not_taken_out(write, run, root):
    page = "```\nsrc/cmds/\n  cmd.canvas.ts\n  %s\n```\n"
    write({"src/cmds/cmd.canvas.ts": "a()\n", "src/cmds/cmd.canvas.list.ts": "b()\n"})
    write({"CLAUDE.md": page % "cmd.list.canvas.ts"})
    commit(root)
    run("fix", "unknown-path")
    assert text(root, "CLAUDE.md") == page % "cmd.canvas.list.ts"


def test_the_last_item_under_a_lead_in_stays_and_is_marked(write, run, root):
    page = "# Code\n\nRelevant files:\n- src/a.h%s\nMore follows.\n"
    write({"src/a.h": "a\n", "src/b.h": "b\n", "src/c.h": "c\n", "CLAUDE.md": page % "\n- src/b.h\n"})
    commit(root)
    git(root, "rm", "src/a.h", "src/b.h")
    assert run("fix", "missing-path", "--with", "trim").code == 0
    assert text(root, "CLAUDE.md") == page % " (not in the code: src/a.h)\n"


@pytest.mark.parametrize(("line", "count"), [("It serves the app at /console/.", 0), ("Edit /console/.", 1)])
def test_a_url_that_is_served_does_not_follow_the_folder_of_its_name(write, run, root, line, count):
    write({"console/a.js": "a()\n", "apps/b.js": "", "CLAUDE.md": f"- {line}\n"})
    commit(root)
    git(root, "mv", "console", "apps")
    assert len(warnings(run)) == count


PAPERS = "plan", "tasks", "design", "risks"


@pytest.mark.parametrize(("folder", "count"), [("[area]", 0), ("<area>", 0), ("{area}", 0), ("login", 4)])
def test_files_drawn_under_a_placeholder_are_not_claimed_to_exist(write, run, root, folder, count):
    drawn = f"specs/\n├── about.md\n└── {folder}/\n" + "".join(f"    ├── {name}.md\n" for name in PAPERS)
    write(CODE | {"specs/about.md": "Why.\n", "CLAUDE.md": f"## Layout\n\n```\n{drawn}```\n"})
    commit(root)
    assert len(warnings(run)) == count


@pytest.mark.parametrize(("file", "count"), [("CLAUDE.md", 1), ("tests/CLAUDE.md", 0)])
def test_a_name_that_only_tests_have_is_there_for_the_text_about_them(write, run, root, file, count):
    source = "LOCAL_MODEL_NAME = 'small'\n"
    write({"app/models.py": source, file: "- `LOCAL_MODEL_NAME` chooses the model.\n"})
    commit(root)
    write({"app/models.py": "pass\n", "tests/settings.py": source})
    commit(root, "2026-02-03T10:00:00Z")
    assert len(warnings(run)) == count


@pytest.mark.parametrize(("comment", "stays"), [("# Verify\n", False), ("# CI has:\n# - few logs\n", True)])
def test_a_dead_command_takes_with_it_only_a_comment_of_one_line(write, run, root, comment, stays):
    write(CODE | {"CLAUDE.md": f"```sh\nnpm run dev\n\n{comment}npm run verify\n```\n"})
    commit(root)
    assert run("fix", "unknown-script", "--with", "trim").code == 0
    after = (root / "CLAUDE.md").read_text()
    assert "verify" not in after and (comment in after) == stays


def test_a_folder_that_loses_its_ending_keeps_the_form_of_its_citation(write, run, root):
    text = "- See `conf.d/`.\n- Edit [it](conf.d).\n"
    write({"conf.d/a.py": "a = 1\n", "conf.d/b.py": "b = 2\n", "CLAUDE.md": text})
    commit(root)
    git(root, "mv", "conf.d", "conf")
    assert run("fix", "missing-path").code == 0
    assert (root / "CLAUDE.md").read_text() == text.replace("conf.d", "conf")
