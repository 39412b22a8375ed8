"""The forms of `check` for pull requests and hooks."""

import shlex
from pathlib import Path

import pytest
import yaml

from memdesk.cli.sarif import line_hashes
from tests.support import commit, git, tree

FILES = {
    "notes/MEMORY.md": "- [A](a.md)\n- [Gone](gone.md)\n- Old code is kept apart\n- Start at first.py\n",
    "notes/a.md": "A\n\nThen run second.py.\n",
    "notes/b, 100%.md": "B\n",
    "first.py": "first = 1\n",
    "second.py": "second = 2\n",
}


def places(outcome):
    return [(finding["code"], finding["path"]) for finding in outcome.json if finding["level"] != "hint"]


def test_naming_files_keeps_only_their_findings(write, run, root, monkeypatch):
    write(FILES)
    monkeypatch.chdir(root / "notes")
    assert places(run("check", "--json", "MEMORY.md", "../first.py", "no.md")) == [
        ("dangling", "notes/MEMORY.md")
    ]
    assert run("check", "--strict", root / "notes/MEMORY.md").code == 1
    assert run("check", "--strict", "notes/a.md", "first.py").code == 0
    assert len(places(run("check", "--json", "."))) == 2


def test_fail_on_fails_only_while_such_a_finding_stands(write, run):
    write(FILES)
    assert run("check", "--fail-on", "overdue").code == 0
    assert run("check", "--fail-on", "overdue", "--fail-on", "orphan").code == 1
    assert run("check", "--fail-on", "orfan").code == 2
    run("fix", "orphan", "--with", "dismiss")
    assert run("check", "--fail-on", "orphan").code == 0


@pytest.mark.parametrize("folder", [".", "notes"])
def test_since_names_just_what_a_change_broke(folder, write, run, root):
    write(FILES | {"notes/latin.md": b"Caf\xe9\n"})
    commit(root, "2025-01-01T00:00:00Z")
    git(root, "rm", "first.py")
    base = commit(root)
    git(root, "rm", "second.py")
    commit(root)
    before, lead = tree(root), "notes/" * (folder == ".")
    found = run("check", "--since", base, "--json", at=root / folder).json
    assert [(f["code"], f["path"], f["line"]) for f in found] == [("missing-path", f"{lead}a.md", 3)]
    assert run("check", "--since", "HEAD", "--strict", "--json", at=root / folder).json == []
    assert tree(root) == before
    write({"notes/c.md": "C\n"})
    assert places(run("check", "--since", "HEAD", "--json", at=root / folder)) == [("orphan", f"{lead}c.md")]


def test_since_needs_a_commit_that_git_knows(write, run, root):
    write(FILES)
    assert "no git repository" in run("check", "--since", "main").err
    commit(root)
    outcome = run("check", "--since=--output=x")
    assert (outcome.code, "knows no commit" in outcome.err) == (1, True)


def test_annotations_and_sarif_name_files_from_the_top_of_the_repository(write, run, root):
    write(FILES)
    commit(root)
    words = "check", "--code", "orphan", "--code", "dangling", "--format"
    assert run(*words, "github", at=root / "notes").out.splitlines() == [
        "::warning file=notes/MEMORY.md,line=2,title=dangling::there is no gone.md",
        "::warning file=notes/b%2C 100%25.md,line=1,title=orphan::no line of MEMORY.md leads to it",
    ]
    (scan,) = run(*words, "sarif", at=root / "notes").json["runs"]
    assert [rule["id"] for rule in scan["tool"]["driver"]["rules"]] == ["dangling", "orphan"]
    assert [result["locations"][0]["physicalLocation"]["artifactLocation"] for result in scan["results"]] == [
        {"uri": "notes/MEMORY.md"},
        {"uri": "notes/b%2C%20100%25.md"},
    ]


def test_sarif_has_what_github_requires_and_doubles_braces(write, run):
    write({"notes/MEMORY.md": "# 😀\r\n- [😀](a{0}.md)\r\n"})
    (scan,) = run("check", "--code", "dangling", "--format", "sarif").json["runs"]
    (rule,), (result,) = scan["tool"]["driver"]["rules"], scan["results"]
    assert rule["shortDescription"]["text"] and rule["fullDescription"]["text"] in rule["help"]["text"]
    region = {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 16}
    assert result["locations"][0]["physicalLocation"]["region"] == region
    assert "a{{0}}.md" in result["message"]["text"]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == line_hashes(["-[😀](a{0}.md)", ""])[0]


def test_fingerprints_are_those_of_githubs_upload_action():
    assert line_hashes([""]) == ["c129715d7a2bc9a3:1"]
    assert line_hashes([" a", "b", "  \t\tc", " d"])[::3] == ["271789c17abda88f:1", "a23a3dc5e078b07b:1"]
    assert line_hashes(["same" * 30] * 2)[1].endswith(":2")


@pytest.fixture
def clone(write, root, scratch):
    """Its last commit only rewords notes; an earlier one removed a file that they cite."""
    write(FILES)
    commit(root, "2025-01-01T00:00:00Z")
    git(root, "rm", "first.py")
    commit(root)
    write({"notes/MEMORY.md": "# Notes\n\n" + FILES["notes/MEMORY.md"]})
    commit(root)
    git(root, "config", "uploadpack.allowFilter", "true")

    def make(option):
        git(scratch, "clone", "-q", option, root.as_uri(), "clone")
        return scratch / "clone"

    return make


@pytest.mark.parametrize("option", ["--depth=1", "--filter=tree:0"])
def test_a_gate_that_lacks_the_history_fails_and_says_why(option, clone, run):
    folder = clone(option)
    outcome = run("check", "--fail-on", "missing-path", at=folder)
    assert (outcome.code, "the check fails" in outcome.err) == (1, True)
    assert run("check", "--strict", "notes/a.md", at=folder).code == 1
    assert [run("check", *words, at=folder).code for words in ([], ["--fail-on", "overdue"])] == [0, 0]


def test_old_findings_never_count_as_new_for_want_of_their_blobs(clone, run):
    folder, words = clone("--filter=blob:none"), ("check", "--strict", "--since", "HEAD~1", "--json")
    outcome = run(*words, at=folder)
    assert (outcome.code, outcome.out, "partial clone lacks notes/MEMORY.md" in outcome.err) == (1, "", True)
    git(folder, "log", "-p")  # fetches the blobs
    outcome = run(*words, at=folder)
    assert (outcome.code, outcome.json) == (0, [])


def test_outside_git_only_a_gate_that_asks_for_the_code_fails(write, run):
    write({"notes/MEMORY.md": "- Rye.\n"})
    assert [run("check", *words).code for words in (["--strict"], ["--fail-on", "missing-path"])] == [0, 1]


def test_a_gate_fails_on_a_file_that_is_not_there_unless_the_change_removed_it(write, run, root):
    write({"notes/MEMORY.md": "- Rye.\n", "old.txt": "Old.\n"})
    commit(root)
    git(root, "rm", "old.txt")
    outcome = run("check", "--strict", "typo.md")
    assert (outcome.code, "there is no typo.md" in outcome.err) == (1, True)
    assert run("check", "--strict", "old.txt").code == 0


def test_a_gate_for_one_code_fails_on_a_file_that_it_could_not_read(write, run):
    write({"notes/MEMORY.md": "- [A](a.md)\n", "notes/a.md": b"Caf\xe9 [[gone]]\n"})
    assert run("check", "--strict", "--code", "dangling").code == 1


def test_a_gate_fails_on_a_fork_or_a_damaged_shared_file(write, run, root):
    write({"notes/MEMORY.md": "- Rye.\n"})
    run("timeline", "add", "e", "--title", "Rye", "--summary", "It rises.")
    run("share")
    base = commit(root)
    run("timeline", "edit", "e", "--title", "Spelt")
    theirs = commit(root)
    assert run("check", "--strict").code == 0
    git(root, "checkout", "-q", base)
    run("timeline", "edit", "e", "--title", "Wheat")
    commit(root)
    git(root, "merge", "-q", "--no-edit", theirs)
    assert [run("check", "--strict", *words).code for words in ([], ["--since", base])] == [1, 1]
    git(root, "checkout", "-q", base)
    damaged = next((root / ".memdesk/sources").iterdir())
    damaged.write_text("<<<<<<<")
    for flags in (["--strict"], ["--pre-commit"], ["--fail-on", "orphan"]):
        outcome = run("check", *flags)
        assert (outcome.code, damaged.name in outcome.out) == (1, True)


HOOKS = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())


@pytest.fixture
def hooks(run):
    return lambda: [run(*shlex.split(hook["entry"])[1:]).code for hook in HOOKS]


def test_the_hooks_run_once_at_one_stage_and_pass_without_memory(hooks, write, root):
    assert all(hook["stages"] == ["pre-commit"] and not hook["pass_filenames"] for hook in HOOKS)
    write({"first.py": ""})
    commit(root)
    assert hooks() == [0, 0]


def test_the_hooks_stop_only_what_the_commit_broke(hooks, write, run, root):
    write(FILES)
    commit(root, "2025-01-01T00:00:00Z")
    git(root, "rm", "first.py")
    assert hooks() == [1, 1]
    commit(root)
    write(
        {
            "notes/MEMORY.md": FILES["notes/MEMORY.md"].replace("Start at", "Begin at"),
            "notes/unadded.md": "U\n",
        }
    )
    git(root, "mv", "notes/b, 100%.md", "notes/b.md")
    run("propose", "notes/a.md", "--old", "Then", "--new", "Next", "--reason", "Mine alone")
    assert hooks() == [0, 0]
    git(root, "rm", "-f", "notes/a.md")
    assert hooks() == [1, 0]


def test_a_shared_entrys_old_citation_blocks_no_later_commit(hooks, write, run, root):
    write(FILES)
    commit(root, "2025-01-01T00:00:00Z")
    run("timeline", "add", "e", "--title", "Order", "--summary", "All begins in `second.py`.")
    run("share")
    commit(root)
    git(root, "rm", "second.py")
    write({"notes/a.md": "A\n"})
    assert hooks() == [1, 1]
    commit(root)
    assert hooks() == [0, 0]


def test_the_hooks_judge_the_range_that_pre_commit_is_given(hooks, write, root, monkeypatch):
    write(FILES)
    base = commit(root, "2025-01-01T00:00:00Z")
    git(root, "rm", "first.py")
    commit(root)
    assert hooks() == [0, 0]
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", base)
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    assert hooks() == [1, 1]


def test_a_merge_is_not_blamed_for_what_its_branch_had(hooks, write, root):
    write(FILES)
    base = commit(root, "2025-01-01T00:00:00Z")
    git(root, "rm", "first.py", "notes/a.md")
    theirs = commit(root)
    git(root, "checkout", "-q", base)
    commit(root, message="Ours")
    git(root, "merge", "-q", "--no-commit", theirs)
    assert hooks() == [0, 0]
