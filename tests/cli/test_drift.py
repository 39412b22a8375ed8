"""Memory against the code."""

import re

import pytest

from tests.layers import fact, found, layer, text
from tests.support import commit, git, tree

SOURCE = "".join(f"print({n})\n" for n in range(20))


def note(body):
    return {"MEMORY.md": "- [Note](memory/note.md)\n", "memory/note.md": body}


def flags(run, code="missing-path", fields=("line", "ref", "now")):
    return [tuple(f[field] for field in fields) for f in run("check", "--json", "--code", code).json]


def rename(root, old, new):
    (root / new).parent.mkdir(parents=True, exist_ok=True)
    git(root, "mv", old, new)
    return commit(root, "2026-02-03T10:00:00Z", f"Move {old}")


def test_a_renamed_script_is_reported_with_its_proof(write, run, root):
    write({"bin/check.sh": SOURCE} | note("# Checks\n\nRun `bin/check.sh --all`, not bin/never.sh.\n"))
    commit(root)
    assert flags(run) == []
    sha = rename(root, "bin/check.sh", "tools/verify.sh")
    assert flags(run, fields=("line", "ref", "commit", "now")) == [
        (3, "bin/check.sh", sha, "tools/verify.sh")
    ]
    assert f'renamed by commit {sha[:7]} (2026-02-03, "Move bin/check.sh")' in run("check").out


def test_a_removal_counts_before_it_is_committed(write, run, root):
    write(
        {"a.py": SOURCE, "b.py": "def parse_row(): ...\n"} | layer(fact("a-a", "See a.py, b.py: parse_row."))
    )
    commit(root)
    git(root, "mv", "a.py", "c.py")
    (root / "b.py").unlink()
    assert flags(run, fields=("ref", "commit", "now")) == [("a.py", None, "c.py"), ("b.py", None, None)]
    assert flags(run, "missing-name", ("id", "ref", "commit")) == [("a-a", "parse_row", None)]


def test_every_form_of_a_path_is_rewritten_in_that_form_through_a_chain(write, run, root):
    forms = (
        "Top: `src/cmj/{0}:12`.\r\nTail: cmj/{0}, bare: {0}.\r\n[Link](../src/cmj/{0}#L3)\r\n\r\n"
        "```sh\r\npython ./src/cmj/{0}\r\n```\r\n\r\n```\r\nsrc/\r\n└── cmj/\r\n    └── {0}\r\n```\r\n"
        f"Windows: src\\cmj\\{{0}} and {root}/src/cmj/{{0}}\r\n\r\nNot https://x.test/src/cmj/old.py\r\n"
    )
    write({"src/cmj/old.py": SOURCE} | note(forms.format("old.py")))
    write({"MEMORY.md": "- [Note](memory/note.md) — on old.py\n- Lint src/cmj/old.py first\n"})
    commit(root)
    rename(root, "src/cmj/old.py", "src/cmj/mid.py")
    rename(root, "src/cmj/mid.py", "src/cmj/new.py")
    before = tree(root)
    assert run("fix", "missing-path").out == "Rewrite 10 citations\n"
    assert text(root, "memory/note.md") == forms.format("new.py")
    assert text(root, "MEMORY.md") == "- [Note](memory/note.md) — on new.py\n- Lint src/cmj/new.py first\n"
    run("undo")
    assert tree(root) == before


def test_a_folder_follows_its_files_and_a_name_with_spaces_stays_whole(write, run, root):
    body = "Code is in `lib/jobs/`.\n\nRead `my docs/a b.txt` or [this](../my%20docs/a%20b.txt).\n"
    write({".gitignore": "*.log\r\n\r\n"})
    write({"lib/jobs/a.py": SOURCE, "my docs/a b.txt": "Words\n"} | note(body))
    commit(root)
    rename(root, "lib/jobs", "app/tasks")
    rename(root, "my docs/a b.txt", "my docs/c d.txt")
    run("fix", "missing-path")
    expected = "Code is in `app/tasks/`.\n\nRead `my docs/c d.txt` or [this](../my%20docs/c%20d.txt).\n"
    assert text(root, "memory/note.md") == expected


def test_a_chain_does_not_follow_a_name_that_was_used_again(write, run, root):
    write({"a.py": SOURCE} | note("See a.py.\n"))
    commit(root)
    rename(root, "a.py", "b.py")
    rename(root, "b.py", "c.py")
    write({"b.py": "other = 1\n"})
    commit(root)
    assert flags(run) == [(1, "a.py", "c.py")]


def test_a_file_that_moved_is_missed_in_a_tree_drawing_but_not_by_its_bare_name(write, run, root):
    write(
        {"src/a.py": SOURCE, "src/b.py": ""} | note("See a.py.\n\n```\napp/\n└── src/\n    ├── a.py\n```\n")
    )
    commit(root)
    rename(root, "src/a.py", "lib/a.py")
    assert flags(run, fields=("line", "now", "fixes")) == [
        (6, "lib/a.py", ["trim", "edit-passage", "remove-passage", "keep-as-history"])
    ]


@pytest.mark.parametrize("still_there", [True, False])
def test_a_file_that_git_now_ignores_is_not_missing(still_there, write, run, root):
    write({".env": "A=1\n", "dist/app.js": ""} | note("Keys are in `.env`, and builds in `dist/`.\n"))
    commit(root)
    git(root, "rm", "-r", *["--cached"] * still_there, ".env", "dist")
    write({".gitignore": ".env\ndist/\n"})
    commit(root)
    assert flags(run) == []


@pytest.mark.parametrize(
    "past",
    [
        {"memory/note.md": "The script a.py was slow.\n"},
        {"memory/note.md": "## Session 4 (2026-01-01)\n\nSee a.py.\n"},
        {"memory/note.md": "- PR #12: see a.py.\n"},
        {"memory/note.md": "---\nstatus: archived\n---\nSee a.py.\n"},
        {"memory/2026-01-01.md": "See a.py.\n"},
        {"docs/adr/0001-use-a.md": "# 1. Use a\n\n## Status\n\nAccepted\n\n## Decision\n\nSee a.py.\n"},
    ],
)
def test_a_record_of_the_past_is_neither_flagged_nor_rewritten(past, write, run, root):
    write({"a.py": SOURCE, "MEMORY.md": "- Legacy jobs run a.py\n"} | past)
    commit(root)
    rename(root, "a.py", "b.py")
    assert run("fix", "missing-path", "--json").json["files"] == ["MEMORY.md"]


def test_only_what_was_written_before_the_removal_is_flagged(write, run, root):
    old = "The importer starts in a.py and reads its settings from b.py on each run.\n"
    write({"a.py": SOURCE, "b.py": "b = 1\n"} | note(old))
    commit(root)
    (root / "b.py").unlink()
    rename(root, "a.py", "c.py")
    write(note(f"Do not bring b.py back.\n\n{old.replace('a.py', 'c.py')}"))
    commit(root)
    rename(root, "memory/note.md", "memory/moved.md")
    assert flags(run) == [(3, "b.py", None)]


@pytest.mark.parametrize(("others", "committed", "refs"), [(0, True, "z"), (0, False, "za"), (5, True, "za")])
def test_memory_of_unknown_age_is_flagged_but_ranked_lower(others, committed, refs, write, run, root):
    write({"a.py": "a = 1\n", "z.py": SOURCE, "MEMORY.md": "- See z.py\n"})
    commit(root)
    git(root, "rm", "a.py", "z.py")
    commit(root)
    write({"memory/a.md": "See a.py.\n"} | {f"memory/{n}.md": f"Note {n}\n" for n in range(others)})
    if committed:
        commit(root)
    assert flags(run, fields=["ref"]) == [(f"{name}.py",) for name in refs]


@pytest.mark.parametrize(
    ("path", "source", "words", "ref"),
    [
        ("a.py", "async def fetch(url):\n", "Call `fetch(url)`.", "fetch"),
        ("a.py", "MAX_ROWS: int = 5\n", "Up to MAX_ROWS rows.", "MAX_ROWS"),
        ("a.py", 'os.environ["API_HOST"]\n', "Set `API_HOST`.", "API_HOST"),
        ("a.ts", "export default class Cart {\n", "See `Cart`.", "Cart"),
        ("a.ts", "  async loadRows(id: string): Promise<Row> {\n", "Use `db.loadRows()`.", "loadRows"),
        ("a.ts", "const cartSlice = createSlice({\n", "See `cartSlice`.", "cartSlice"),
        ("a.m", "function rows = readRows(name)\n", "Use readRows.", "readRows"),
        ("a.go", "func (s *Server) ServeAll() error {\n", "ServeAll starts it.", "ServeAll"),
        ("a.rs", "pub(crate) const fn read_row() {}\n", "Use read_row.", "read_row"),
        ("A.java", "  public static List<Row> findAll(int n)\n", "Use findAll.", "findAll"),
        ("package.json", '{"scripts": {\n"lint:fix": "x"}}\n', "Run npm run lint:fix.", "lint:fix"),
        ("Makefile", "deploy: build\n", "Run `make deploy`.", "deploy"),
        ("justfile", "seed rows:\n", "Run `just seed 5`.", "seed"),
    ],
)
def test_a_name_that_the_code_lost_is_missing(path, source, words, ref, write, run, root):
    write({path: source, "CHANGELOG.md": words, "b.py": "deploy = seed = 1\n"} | note(words))
    commit(root)
    write({path: "\n"})
    sha = commit(root)
    assert flags(run, "missing-name", ("ref", "commit", "now")) == [(ref, sha, None)]


def test_a_name_that_moved_or_was_never_defined_here_is_not_missing(write, run, root):
    source = "from x import ThirdParty\ndef moved_on(): ...\ndef cart(): ...\n"
    write(
        {"a.py": source, "Makefile": "sure:\n"} | note("`ThirdParty`, `moved_on`; make sure of the cart.\n")
    )
    commit(root)
    write({"a.py": "", "Makefile": "", "b.py": "def moved_on(): ...\n"})
    commit(root)
    assert flags(run, "missing-name") == []


def test_words_are_removed_only_when_that_is_asked_for(write, run, root):
    write({"a.py": SOURCE, "b.py": "b = 1\n", "MEMORY.md": "- See a.py\n- See b.py\n"})
    write({"memory/n.md": "Be brief. Start at b.py. Be kind.\n"})
    commit(root)
    (root / "b.py").unlink()
    rename(root, "a.py", "c.py")
    assert "MEMORY.md:2 is left to you" in run("fix", "missing-path").err
    assert text(root, "MEMORY.md") == "- See c.py\n- See b.py\n"
    run("fix", "missing-path", "b.py", "--with", "remove-passage")
    assert (text(root, "MEMORY.md"), text(root, "memory/n.md")) == ("- See c.py\n", "Be brief. Be kind.\n")


def test_what_cannot_be_checked_is_said_once(write, run, root, tmp_path, monkeypatch):
    write(note("See a.py.\n"))
    assert run("check").err.count("no git repository") == 1
    commit(root)
    commit(root)
    assert run("check").err == ""
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    assert run("check", at=tmp_path / "shallow").err.count("shallow, so") == 1
    monkeypatch.setenv("PATH", "")
    outcome = run("check")
    assert (outcome.code, outcome.err.count("against the code: git is not installed")) == (0, 1)


def test_a_commit_whose_contents_the_clone_lacks_hides_no_other(write, run, root):
    write({"a.py": "def read_row(): ...\n", "big.c": SOURCE} | note("Use read_row.\n"))
    commit(root)
    blob = git(root, "rev-parse", "HEAD:big.c")
    for path in ("big.c", "a.py"):
        write({path: "\n"})
        commit(root)
    (root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert found(run, "missing-name", "ref") == ["read_row"]


def test_one_passage_takes_a_new_wording(write, run, root):
    write({"a.py": SOURCE} | note("Be brief. Start at a.py. Be kind.\n\nSee a.py.\n"))
    commit(root)
    (root / "a.py").unlink()
    words = "--with", "edit-passage", "--to", "Start anywhere."
    assert "one at a time" in run("fix", "missing-path", *words).err
    run("fix", "missing-path", "memory/note.md:1", *words)
    assert text(root, "memory/note.md") == "Be brief. Start anywhere. Be kind.\n\nSee a.py.\n"


def test_memories_are_ranked_by_how_much_their_files_changed_until_confirmed(write, run, root):
    names = "abcd"
    write({f"{name}.py": SOURCE + name for name in names})
    write({"MEMORY.md": "".join(f"- Start at {name}.py\n" for name in names)})
    commit(root)
    added = {"a": 2, "b": 15, "c": 40, "d": 40}
    write({f"{n}.py": "".join(f"x{i}\n" for i in range(added[n])) + SOURCE + n for n in names})
    write({"MEMORY.md": text(root, "MEMORY.md").replace("at d.py", "with d.py")})
    commit(root, "2026-02-01T00:00:00Z")
    assert found(run, "code-changed", "line") == [3, 2]
    run("fix", "code-changed", "MEMORY.md:3", "--with", "confirm")
    assert found(run, "code-changed", "message") == [
        "15 lines of the files it cites changed after it was worded: b.py (15)"
    ]


def test_a_bare_name_is_not_taken_for_a_fixture_that_had_it(write, run, root):
    write({"tests/fixtures/app.ini": "x\n"} | note("Reads app.ini.\n\nSee tests/fixtures/app.ini.\n"))
    commit(root)
    git(root, "rm", "-r", "tests")
    assert flags(run, fields=["line"]) == [(3,)]


def test_a_dismissal_covers_a_memorys_citations_of_one_thing(write, run, root):
    write({"a.py": SOURCE, "b.py": ""} | note("See a.py.\n\nRun ./a.py.\n\nSee b.py.\n"))
    commit(root)
    git(root, "rm", "a.py", "b.py")
    run("fix", "memory/note.md:3", "--with", "dismiss")
    assert found(run, "missing-path", "line") == [5]
    run("fix", "missing-path", "--with", "unhide")
    assert found(run, "missing-path", "line") == [1, 3, 5]


def test_serenas_memory_instructions_and_memory_outside_are_checked_alike(write, run, root, tmp_path):
    files = {".serena/memories/checks.md": "Run bin/a.sh.\n", "CLAUDE.md": "- Run bin/a.sh\n"}
    write({"bin/a.sh": SOURCE} | files)
    outside = tmp_path / "claude/projects" / re.sub(r"\W|_", "-", str(root)) / "memory/MEMORY.md"
    write({outside: "- Run bin/a.sh\n", tmp_path / "claude/CLAUDE.md": "- In any project, run bin/a.sh\n"})
    commit(root)
    rename(root, "bin/a.sh", "bin/b.sh")
    assert dict(flags(run, fields=("path", "now"))) == dict.fromkeys([*files, str(outside)], "bin/b.sh")


def test_a_source_file_whose_name_is_no_utf8_hides_nothing(write, run, root):
    write({"\udcff/a.py": "a = 1\n", "b.py": SOURCE} | note("See a.py and b.py.\n"))
    commit(root)
    git(root, "rm", "-qr", "\udcff", "b.py")
    assert flags(run) == [(1, "b.py", None)]


def test_code_changed_points_at_the_citation_of_the_file_that_changed_most(write, run, root):
    write({"src/a.py": SOURCE} | note("Be brief.\n\nStart at `a.py`.\n"))
    commit(root)
    write({"src/a.py": "".join(f"x{i}\n" for i in range(40))})
    commit(root, "2026-02-01T00:00:00Z")
    (finding,) = run("check", "--code", "code-changed", "--json").json
    assert [finding[key] for key in ("line", "ref", "commit", "now")] == [3, "a.py", None, None]


def test_a_script_run_from_here_is_missing_once_it_moves_to_another_folder(write, run, root):
    write({"check.sh": SOURCE} | note("Run `./check.sh`.\n\nEdit check.sh with care.\n"))
    commit(root)
    rename(root, "check.sh", "bin/check.sh")
    assert flags(run) == [(1, "./check.sh", "bin/check.sh")]
    run("fix", "missing-path")
    assert text(root, "memory/note.md").startswith("Run `./bin/check.sh`.")


@pytest.mark.parametrize(("place", "now"), [("tools/sync", "tools/sync"), ("tools/misc", None)])
def test_a_folder_that_keeps_its_name_is_followed_though_its_files_are_renamed(write, run, root, place, now):
    names = ("Api", "Config", "Setup")
    write({f"jobs/sync/{name}.gs": name + SOURCE * len(name) for name in names} | note("See `jobs/sync/`.\n"))
    commit(root)
    (root / place).mkdir(parents=True)
    for name in names:
        git(root, "mv", f"jobs/sync/{name}.gs", f"{place}/{name.lower()}.gs")
    (root / "jobs/sync").rmdir()
    commit(root, "2026-02-03T10:00:00Z")
    assert flags(run, fields=("now",)) == [(now,)]


BODY = "(row):\n    cells = row.split(',')\n    return [cell.strip() for cell in cells]\n"


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize("path", ["rows.py", "lib/rows.py"])
def test_a_renamed_function_gets_its_new_name_but_not_unasked(write, run, root, committed, path):
    write({"rows.py": f"{SOURCE}def parse_row{BODY}"} | note("Helpers: `parse_row()`, `print()`.\n"))
    commit(root)
    if path != "rows.py":
        (root / "lib").mkdir()
        git(root, "mv", "rows.py", path)
    write({path: f"{SOURCE}def split_row{BODY}"})
    if committed:
        commit(root)
    (item,) = run("inbox", "--json").json
    assert "it is now split_row" in item["findings"][0]["message"]
    assert (item["actions"][0]["name"], item["actions"][0]["sure"]) == ("rewrite", False)
    assert run("fix", "missing-name", "--with", "trim").code == 0
    assert (root / "memory/note.md").read_text() == "Helpers: `split_row()`, `print()`.\n"


@pytest.mark.parametrize(
    "versions",
    [
        ["def count_row(row):\n    return len(row)\n"],
        [f"def split_row{BODY}", "pass\n"],
        ["".join(f"def {name}{BODY}" + "pass\n" * 9 for name in ("split_row", "cut_row"))],
    ],
    ids=["another body", "gone since", "two alike"],
)
def test_no_new_name_is_guessed(write, run, root, versions):
    write({"rows.py": f"def parse_row{BODY}" + "pass\n" * 9} | note("Rows go through `parse_row()`.\n"))
    for version in versions:
        commit(root)
        write({"rows.py": version + "pass\n" * 9})
    commit(root)
    (finding,) = run("check", "--json", "--code", "missing-name").json
    assert "removed by" in finding["message"]
