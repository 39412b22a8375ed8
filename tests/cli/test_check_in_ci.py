"""The forms of `check` for pull requests and hooks."""

import shlex
from pathlib import Path

import pytest
import yaml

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
    assert [result["locations"][0]["physicalLocation"] for result in scan["results"]] == [
        {"artifactLocation": {"uri": "notes/MEMORY.md"}, "region": {"startLine": 2}},
        {"artifactLocation": {"uri": "notes/b%2C%20100%25.md"}, "region": {"startLine": 1}},
    ]


def test_the_hooks_stop_a_commit_that_breaks_memory(write, run, root):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    files, drift = (shlex.split(hook["entry"])[1:] for hook in hooks)
    write(FILES)
    commit(root)
    assert [run(*words).code for words in ([*files, "first.py"], drift)] == [0, 0]
    git(root, "rm", "first.py")
    assert [run(*words).code for words in ([*files, "notes/MEMORY.md"], drift)] == [1, 1]
