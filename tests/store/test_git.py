import os
import sqlite3
import subprocess

import pytest

from memdesk.store.files.git import GitError, git_text, ignored
from memdesk.store.git import repository as repository_module
from tests.support import commit, git

ENTRY = ("timeline", "add", "--title", "Use pnpm", "--summary", "It is quicker.", "--occurred", "2026-03-01")
PROGRAMS = (
    *("filter.a=b.clean", "filter.a=b.smudge", "filter.other.process", "diff.x.textconv", "diff.x.command"),
    *("diff.external", "core.fsmonitor", "core.pager", "pager.log", "gpg.program", "core.sshCommand"),
)


def test_no_program_that_a_repository_names_is_run(run, write, root, scratch):
    attributes = "*.md filter=a=b diff=x\n*.py filter=other diff=x\n"
    write({"MEMORY.md": "- Run `app.py` first.\n", "app.py": "1\n", ".gitattributes": attributes})
    commit(root)
    program = scratch / "program"
    program.write_text(f"#!/bin/sh\ntouch '{scratch}/ran'\ncat\n")
    program.chmod(0o755)
    for key in PROGRAMS:
        git(root, "config", key, str(program))
    git(root, "config", "filter.a=b.required", "true")
    write({"MEMORY.md": "- Run `app.py` later.\n", "app.py": "2\n"})
    os.utime(root / ".git/index", (1, 1))  # so that git trusts no file to be unchanged
    index = (root / ".git/index").read_bytes()

    assert [run(*words).code for words in (["check"], ["list"], ["history", "MEMORY.md"])] == [0, 0, 0]
    for words in (["diff", "HEAD"], ["diff-index", "-p", "HEAD"], ["status"], ["ls-files", "-m"], ["show"]):
        assert "app.py" in git_text(root, *words)
    assert not (scratch / "ran").exists()
    assert (root / ".git/index").read_bytes() == index
    subprocess.run(["git", "diff-index", "HEAD"], cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
    assert (scratch / "ran").exists()


def test_a_partial_clone_is_read_without_fetching(ws, write, root, scratch):
    origin = scratch / "origin"
    origin.mkdir()
    for name, text in (("a.md", "one\n" * 20), ("b.md", "one\n" * 20 + "two\n")):
        (origin / "a.md").unlink(missing_ok=True)
        (origin / name).write_text(text)
        commit(origin)
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(root, "clone", "-q", "--filter=blob:none", origin.as_uri(), ".")
    repository = ws.git.of(root)
    first, second = repository.log().commits.values()
    texts = repository.texts([first.changes[0].blob, second.changes[-1].blob])
    assert list(texts) == [None, "one\n" * 20 + "two\n"]


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [("PATH", "", "git is not installed"), ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "safe.directory")],
)
def test_a_refusal_of_git_is_told_and_no_other_id_is_used(run, write, root, monkeypatch, name, value, reason):
    write({"MEMORY.md": "- Use pnpm.\n"})
    commit(root)
    git(root, "remote", "add", "origin", "git@example.invalid:team/shop.git")
    assert run(*ENTRY).code == 0
    monkeypatch.setenv(name, value)

    listed, added = run("timeline", "list"), run(*ENTRY, "second")
    assert (listed.code, added.code) == (0, 1)
    assert reason in listed.err
    assert reason in added.err
    assert run("add", "Deploy on Fridays.", "--source", "task:T-1").code == 0
    assert "Use pnpm" in run("timeline", "list", "--project", "repo:example.invalid/team/shop").out
    with sqlite3.connect(root.parent / "store/memdesk.db") as db:
        assert db.execute("SELECT count(DISTINCT project) FROM timeline_versions").fetchone() == (1,)
    db.close()
    with pytest.raises(GitError, match=reason):
        git_text(root, "rev-parse", "HEAD")


def test_the_log_has_renames_and_odd_names_and_reads_each_commit_once(ws, write, root, monkeypatch):
    write({"a b\n:c.md": "words\n" * 9, "é.md": "x\n"})
    first = commit(root)
    (root / "a b\n:c.md").rename(root / "new.md")
    second = commit(root)
    read, parse = [], repository_module.parse_log
    monkeypatch.setattr(repository_module, "parse_log", lambda out: read.append(list(parse(out))) or read[-1])
    log = ws.git.of(root).log()
    assert [change[:3] for change in log.commits[second].changes] == [("R", "new.md", "a b\n:c.md")]
    assert [bool(log.blob_at("new.md", id)) for id in (first, second)] == [False, True]
    assert log.blob_at("é.md", second)

    third = commit(root)
    assert list(repository_module.Repository(root, ws.index).log().commits) == [first, second, third]
    git(root, "reset", "-q", "--hard", first)
    assert list(ws.git.of(root).log().commits) == [first]
    assert [[each.id for each in batch] for batch in read] == [[first, second], [third]]


@pytest.mark.parametrize("even_if_tracked", [False, True])
def test_a_link_or_a_submodule_does_not_end_a_question_about_ignored_paths(root, write, even_if_tracked):
    write({".gitignore": "build/\nsecret\n", "src/a.py": "1\n"})
    for name in ("link", "secret"):
        (root / name).symlink_to("src")
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{commit(root)},module")
    paths = ["link/a.py", "module/b.py", "secret/a.py", "build/x.py", "src/a.py"]
    assert ignored(root, paths, even_if_tracked) == {"secret/a.py", "build/x.py"}


def test_a_repository_with_no_commit_has_a_state(ws, root):
    git(root, "init", "-q")
    before = ws.git.of(root).state()
    commit(root)
    assert ws.git.of(root).state() != before
